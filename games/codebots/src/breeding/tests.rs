use hilltop_engine::{MatchSpec, Players, Progress, Seed};

use super::*;
use crate::language::load;

fn genome(source: &str) -> Genome {
    Genome::read(source.as_bytes(), Edition::Standard).unwrap()
}

fn rules() -> Rules {
    Rules::new(GAME.info(), None, &[("turns", "300"), ("copies", "10")]).unwrap()
}

#[test]
fn references_follow_the_lines_that_move() {
    let mut moved = genome(
        "Start: Move
         BotAt(D): If(Equals(Cond(3), OCond(3)), Line(Add(This, 1)), Line(Sub(This, 1)))
         Copy(Line(Add(This, 22, A)), OLine(A))
         Equals(Line(E), Line(20)): Copy(1, C)",
    );
    assert!(moved.make_room(2));
    moved.0[2].action = Node::call(Meaning::Move, []);
    moved.move_line(1, 4);
    let expected = genome(
        "Start: Move
         Move
         Copy(Line(Add(This, 22, A)), OLine(A))
         Equals(Line(E), Line(20)): Copy(1, C)
         BotAt(D): If(Equals(Cond(3), OCond(3)), Line(Sub(This, 2)), Line(Sub(This, 4)))",
    );
    assert_eq!(moved.to_string(), expected.to_string());

    moved.remove(1);
    let expected = "Start: Move  // 0
Copy(Line(Add(This, 23, A)), OLine(A))  // 1
Equals(Line(E), Line(20)): Copy(0, C)  // 2
BotAt(D): If(Equals(Cond(2), OCond(3)), Line(Sub(This, 2)), Line(Sub(This, 3)))  // 3
";
    assert_eq!(moved.to_string(), expected);
}

#[test]
fn tidying_keeps_the_meaning() {
    for (messy, plain) in [
        ("Not(Not(All(BotAt(Add(1,Add(D,2))))))", "BotAt(Add(D, 3))"),
        (
            "All(All(Equals(Mult(5,5),A),BotAt(D)),Any(BotAt(Add(A,This,20,4))))",
            "All(Equals(1, A), BotAt(D), BotAt(Add(This, A)))",
        ),
        ("Equals(Add(This,21),Sub(Sub(B,2),22))", "Equals(Sub(This, 3), B)"),
    ] {
        let mut node = Node::parse(messy).unwrap();
        node.tidy();
        assert_eq!(node.to_string(), plain);
    }
}

#[test]
fn the_examples_play_as_they_did_once_they_are_printed() {
    let examples = GAME.example_entries();
    let printed = examples
        .iter()
        .map(|entry| Entry::new(entry.name(), "bot", read(entry, &rules()).unwrap().to_string()));
    let [before, after] = [examples.clone(), printed.collect()].map(|seats| {
        let players = &mut Players::new(seats.len(), Vec::new());
        let mut state = GAME.start(&MatchSpec::new(rules(), Seed::new("1"), seats), &[]).unwrap();
        while let Progress::Playing { .. } = state.step(players).unwrap() {}
        state.digest()
    });
    assert_eq!(before, after);
}

#[test]
fn children_are_well_typed_and_of_many_kinds() {
    let (mut bots, rng) = (GAME.example_entries(), &mut Seed::new("1").engine_stream());
    let (mut broken, mut niches) = (0, std::collections::BTreeSet::new());
    for _ in 0..3000 {
        let [parent, mate] = [(); 2].map(|()| rng.below(bots.len() as u64) as usize);
        let Some(source) = Mutator.mutate(&bots[parent], &bots[mate], &rules(), rng) else {
            continue;
        };
        match load(source.as_bytes(), Edition::Standard).program {
            Some(_) => bots[parent] = Entry::new("child", "bot", source),
            None => broken += 1,
        }
        niches.insert(Mutator.niche(&bots[parent], &rules()));
    }
    assert_eq!(broken, 0);
    assert!(niches.len() > 20, "{niches:?}");
    for source in bots.iter().flat_map(|bot| Mutator.simplifications(bot, &rules())) {
        assert!(load(source.as_bytes(), Edition::Standard).program.is_some(), "{source}");
    }
}

#[test]
fn a_result_names_the_line_that_its_edition_runs() {
    let entry = Entry::new("Mine", "bot", "start:if(botat(d),oline(a),line(2))");
    for (edition, branch) in [("standard", "OLine(A)"), ("classic", "Line(A)")] {
        let plain = Mutator.reformat(&entry, &Rules::new(GAME.info(), Some(edition), &[]).unwrap());
        assert_eq!(plain.unwrap(), format!("Start: If(BotAt(D), {branch}, Line(2))  // 0\n"));
    }
}

#[test]
fn a_variable_is_often_shifted_in_a_whole_line_at_once() {
    let bot = |source| Entry::new("Mine", "bot", source);
    let parent = bot("Start: Move\nNot(Equals(OLine(A), Line(A))): Copy(Line(A), OLine(A))");
    let shifted = "Start: Move  // 0
Not(Equals(OLine(Add(A, 1)), Line(Add(A, 1)))): Copy(Line(Add(A, 1)), OLine(Add(A, 1)))  // 1
";
    let rng = &mut Seed::new("1").engine_stream();
    let children = (0..2000).filter_map(|_| Mutator.mutate(&parent, &parent, &rules(), rng));
    assert!(children.filter(|child| child == shifted).count() >= 8);
}

#[test]
fn an_if_can_be_simplified_to_the_action_of_either_branch() {
    let source =
        "Start: Move\nIf(Equals(22, 0), Line(Add(This, 1)), Line(0))\nCopy(Line(This), OLine(3))";
    let simpler = Mutator.simplifications(&Entry::new("Mine", "bot", source), &rules());
    for action in ["Move", "Copy(Line(Add(This, 1)), OLine(3))"] {
        let wanted =
            format!("Start: Move  // 0\n{action}  // 1\nCopy(Line(This), OLine(3))  // 2\n");
        assert!(simpler.contains(&wanted), "{simpler:#?}");
    }
}
