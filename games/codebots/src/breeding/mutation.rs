//! The changes that make a child of a program.

use hilltop_engine::Rng;

use super::genome::{Genome, Line};
use super::grammar::Grammar;
use super::node::{Node, Sort};
use crate::language::tree::Part;
use crate::language::vocabulary::Meaning;
use crate::reduce;

/// A line of more nodes is not worth reading.
const MAX_NODES: usize = 60;

/// Makes one change or more. `None` if that leaves a line too long.
pub(super) fn mutate(mut genome: Genome, mate: &Genome, rng: &mut Rng) -> Option<Genome> {
    let lines = genome.0.iter().chain(&mate.0).filter(|line| **line != Line::FLAG);
    let parts = lines.flat_map(Line::nodes).map(|(node, sort)| (node.clone(), sort)).collect();
    let grammar = &mut Grammar { rng, parts };
    let longest = |genome: &Genome| genome.0.iter().map(|line| line.nodes().len()).max();
    let most = longest(&genome).max(Some(MAX_NODES));
    loop {
        change(&mut genome, mate, grammar);
        if grammar.below(5) >= 2 {
            genome.tidy();
            return (longest(&genome) <= most).then_some(genome);
        }
    }
}

fn change(genome: &mut Genome, mate: &Genome, grammar: &mut Grammar) {
    let length = genome.length();
    let (line, gap) = (grammar.below(length), grammar.below(length + 1));
    match grammar.below(28) {
        0..=2 if genome.make_room(gap) => genome.0[gap] = grammar.line(),
        3 if !genome.0[line].is_start() => genome.remove(line),
        4 | 5 => genome.move_line(line, gap.min(length - 1)),
        6 if genome.make_room(gap) => {
            duplicate(genome, line + usize::from(gap <= line), gap, grammar)
        }
        7 | 8 => import(genome, mate, gap, grammar),
        9 if !genome.0[line].is_start() => {
            let condition = &mut genome.0[line].condition;
            *condition =
                (condition.is_none() || !grammar.one_in(3)).then(|| grammar.draw(Sort::Condition));
        }
        10 if !genome.0[line].is_start() => genome.0[line].condition = None,
        11..=13 => shift_variable(&mut genome.0[line], grammar),
        _ => change_node(genome, line, grammar),
    }
}

/// Has the whole line read a variable as a little more or less, so that it runs ahead of the other lines or behind them.
fn shift_variable(line: &mut Line, grammar: &mut Grammar) {
    let is_read = |(node, sort): &(&Node, Sort)| {
        *sort == Sort::Number && matches!(node, Node::Call(Meaning::Variable(_), _))
    };
    let variables = Vec::from_iter(line.nodes().into_iter().filter(is_read));
    if variables.is_empty() {
        return;
    }
    let variable = grammar.pick(&variables).0.clone();
    let shifted = Node::sum([variable.clone(), Node::Literal(grammar.step())]);
    line.replace(|node, sort| (sort == Sort::Number && *node == variable).then(|| shifted.clone()));
}

/// The copy may work on conditions where the line works on actions, or the other way round.
fn duplicate(genome: &mut Genome, from: usize, to: usize, grammar: &mut Grammar) {
    let mut copy = genome.0[from].clone();
    copy.relocate(from, to, |line| line);
    copy.condition.take_if(|condition| *condition == Node::START);
    if grammar.one_in(2) && !copy.action.has(&|meaning| meaning == Meaning::If) {
        copy.replace(|node, sort| match (node, sort) {
            (Node::Call(Meaning::Code(whose, part), line), Sort::Code(_)) => {
                let other = if *part == Part::Action { Part::Condition } else { Part::Action };
                Some(Node::Call(Meaning::Code(*whose, other), line.clone()))
            }
            _ => None,
        });
    }
    genome.0[to] = copy;
    if grammar.one_in(2) {
        change_node(genome, to, grammar);
    }
}

/// Takes a few lines of the mate. Their references to each other are kept, and the others name the same line numbers as before.
fn import(genome: &mut Genome, mate: &Genome, to: usize, grammar: &mut Grammar) {
    let first = grammar.below(mate.length());
    let wanted = grammar.pick(&[1, 1, 2, 3]).min(mate.length() - first);
    let count = (0..wanted)
        .take_while(|_| genome.make_room(to) && genome.length() + wanted < genome.0.len())
        .count();
    let block = first..first + count;
    let moved =
        |line: usize| if block.contains(&line) && line > 0 { line - first + to } else { line };
    for (from, to) in block.clone().zip(to..) {
        let mut line = mate.0[from].clone();
        line.condition.take_if(|condition| *condition == Node::START);
        line.relocate(from, to, moved);
        genome.0[to] = line;
    }
}

/// A test and the action that it guards often share a part, which is then best changed in both.
fn change_node(genome: &mut Genome, line: usize, grammar: &mut Grammar) {
    let nodes = genome.0[line].nodes();
    let place = grammar.below(nodes.len());
    let (old, sort) = (nodes[place].0.clone(), nodes[place].1);
    let new = variant(&old, sort, grammar);
    let is_variable = |sort| matches!(sort, Sort::Number | Sort::Place);
    let fits = |other: Sort| other == sort || (is_variable(other) && sort == Sort::Place);
    let everywhere = |line: &mut Line| {
        line.replace(|node, sort| (*node == old && fits(sort)).then(|| new.clone()))
    };
    match grammar.below(8) {
        0 if sort != Sort::Action => genome.0.iter_mut().for_each(everywhere),
        1..=4 => everywhere(&mut genome.0[line]),
        _ => genome.0[line].replace_at(place, &new),
    }
}

fn variant(node: &Node, sort: Sort, grammar: &mut Grammar) -> Node {
    let smaller = simpler(node, sort);
    match (node, sort, grammar.below(8)) {
        (&Node::Literal(literal), _, 0..=3) => {
            Node::Literal(reduce(i64::from(literal) + i64::from(grammar.step())).into())
        }
        (Node::Literal(_), _, 4 | 5) => grammar.literal(),
        (_, _, 0 | 1) if !smaller.is_empty() => grammar.pick(&smaller),
        (_, Sort::Number, 2 | 6) => Node::sum([node.clone(), grammar.draw(Sort::Number)]),
        (_, Sort::Number, 3..=5) => grammar.variable(),
        (_, Sort::Condition, 2) => Node::call(Meaning::Not, [node.clone()]),
        (_, Sort::Condition, 3..=5) => {
            let mut operands = [node.clone(), grammar.draw(Sort::Condition)];
            grammar.rng.shuffle(&mut operands);
            Node::call(grammar.pick(&[Meaning::All, Meaning::All, Meaning::Any]), operands)
        }
        _ => grammar.draw(sort),
    }
}

/// What could stand in a node's place: an operand of its sort, or itself with one operand fewer.
pub(super) fn simpler(node: &Node, sort: Sort) -> Vec<Node> {
    let Node::Call(
        meaning @ (Meaning::All | Meaning::Any | Meaning::Not | Meaning::Arithmetic(_)),
        operands,
    ) = node
    else {
        return Vec::from_iter((sort == Sort::Action && *node != Node::FLAG).then_some(Node::FLAG));
    };
    let without =
        |place: usize| Node::Call(*meaning, [&operands[..place], &operands[place + 1..]].concat());
    if operands.len() > 2 { (0..operands.len()).map(without).collect() } else { operands.clone() }
}
