//! Generates legal programs that use the whole language.

use proptest::prelude::*;
use proptest::sample::select;

type Text = BoxedStrategy<String>;

fn one_of(words: &'static [&'static str]) -> Text {
    select(words).prop_map(String::from).boxed()
}

fn call(
    names: &'static [&'static str],
    operands: impl Strategy<Value = Vec<String>> + 'static,
) -> Text {
    (select(names), operands)
        .prop_map(|(name, operands)| format!("{name}({})", operands.join(",")))
        .boxed()
}

fn variable() -> Text {
    let own = one_of(&["A", "B", "C", "D", "E"]);
    prop_oneof![3 => own.clone(), 1 => call(&["OVar"], vec![own])].boxed()
}

fn number() -> Text {
    let leaf = prop_oneof![
        4 => (0..4).prop_map(|small: i32| small.to_string()),
        2 => (0..24).prop_map(|line: i32| line.to_string()),
        1 => one_of(&["-1", "-7", "24", "29", "2147483647", "-2147483648"]),
        1 => one_of(&["This"]),
        5 => variable(),
    ];
    let calls = leaf.clone().prop_recursive(2, 5, 3, |inner| {
        prop_oneof![
            call(&["Add", "Mult"], prop::collection::vec(inner.clone(), 1..4)),
            call(&["Sub", "Div", "Mod"], vec![inner.clone(), inner]),
        ]
    });
    prop_oneof![leaf, calls].boxed()
}

fn line() -> Text {
    call(&["Line", "Line", "OLine"], vec![number()])
}

fn cond() -> Text {
    call(&["Cond", "OCond"], vec![number()])
}

/// Comparisons of consecutive lines, which the engine fuses, with now and then a gap or
/// a way round one of them.
fn run() -> Text {
    let names =
        select(&[("Line", "OLine"), ("OCond", "Cond"), ("Line", "Line"), ("OLine", "OLine")]);
    (names, 0..24, 0..24, 2..20, 0..40)
        .prop_map(|((left, right), first, second, length, gap)| {
            let steps = (0..length).filter(|&step| step != gap);
            let tests: Vec<_> = steps
                .map(|step| {
                    format!("Equals({left}({}),{right}(Add(This,{})))", first + step, second + step)
                })
                .collect();
            match gap % 3 {
                0 => {
                    format!("All({},Any({},Equals(A,0)))", tests[0], tests[tests.len().min(2) - 1])
                }
                _ => format!("All({})", tests.join(",")),
            }
        })
        .boxed()
}

fn condition() -> Text {
    let kind = || call(&["Type", "OType", "CondType", "OCondType"], vec![number()]);
    let value = || prop_oneof![number(), line(), cond(), kind()].boxed();
    let rarely = call(&["Mod"], vec![variable(), one_of(&["2", "3", "5"])]);
    let leaf = prop_oneof![
        1 => one_of(&["Not(Start)", "Any(Start)"]),
        4 => call(&["BotAt"], vec![prop_oneof![number(), one_of(&["D", "Add(D,1)"])].boxed()]),
        3 => call(&["Equals"], vec![number(), number()]),
        3 => call(&["Equals"], vec![rarely, one_of(&["0", "1"])]),
        3 => call(&["Equals"], vec![line(), line()]),
        1 => call(&["Equals"], vec![cond(), cond()]),
        1 => call(&["Equals"], vec![kind(), kind()]),
        1 => call(&["Equals"], vec![value(), value()]),
        3 => call(&["Modified"], vec![prop_oneof![variable(), line(), cond()].boxed()]),
        2 => cond(),
    ];
    let nested = leaf.prop_recursive(2, 5, 3, |inner| {
        prop_oneof![
            3 => call(&["All", "All", "Any", "None"], prop::collection::vec(inner.clone(), 1..4)),
            1 => call(&["Not"], vec![inner]),
        ]
    });
    prop_oneof![12 => nested, 1 => run()].boxed()
}

fn action() -> Text {
    prop_oneof![
        3 => one_of(&["Move"]),
        1 => one_of(&["Flag", "flag"]),
        4 => call(&["Copy"], vec![number(), variable()]),
        2 => call(&["Copy"], vec![line(), line()]),
        2 => call(&["Copy"], vec![cond(), cond()]),
        3 => call(&["If"], vec![condition(), line(), line()]),
    ]
    .boxed()
}

pub(super) fn program() -> Text {
    // Most conditions are made rare, or the first would hide all the others.
    let rare =
        (condition(), 0..3).prop_map(|(test, turn)| format!("All({test},Equals(Mod(E,3),{turn}))"));
    let trigger = prop::option::of(prop_oneof![condition(), rare]);
    (prop::collection::vec((trigger, action()), 1..=24), any::<prop::sample::Index>())
        .prop_map(|(mut lines, start)| {
            start.get_mut(&mut lines).0 = Some("Start".into());
            let text = |(trigger, action): (Option<String>, String)| match trigger {
                Some(trigger) => format!("{trigger}:{action}\n"),
                None => format!("{action}\n"),
            };
            lines.into_iter().map(text).collect()
        })
        .boxed()
}
