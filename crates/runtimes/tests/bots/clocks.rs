//! A bot that trusts its virtual clock.

use std::time::Duration;

use hilltop_engine::{Entry, Reply, RuntimeVersion};

use crate::support::{Tested, summary};

const DATA: &str = "const state = Array.from({ length: 200 }, (_, x) => ({ x, y: x * 7919 % 200, name: 'cell' }));
    const numbers = Array.from({ length: 5000 }, (_, i) => i * 7919 % 5003), typed = Float64Array.from(numbers), text = JSON.stringify(state);";

/// Repeats `step` for so many `milliseconds`, and answers with the count.
fn search(step: &str, milliseconds: u32, allowance: Duration) -> Reply {
    let source = format!(
        "{DATA} onmessage = () => {{ let steps = 0; for (const end = Date.now() + {milliseconds}; Date.now() < end; steps++) {{ {step}; }} postMessage(steps); }}"
    );
    let mut bot = Tested::new(&Entry::new("bot", "js", source));
    bot.allowance = allowance;
    bot.ask("")
}

/// These figures decide stored matches, so a new QuickJS must give the same.
#[test]
fn the_clock_runs_on_work_and_at_a_fixed_rate() {
    let source = "onmessage = () => { for (let i = 0; i < 1e6; i++); const time = performance.now();
        let steps = 0; for (const end = Date.now() + 50; Date.now() < end; steps++) JSON.stringify([steps]); postMessage([time, steps]); }";
    let answers = [RuntimeVersion::V1, RuntimeVersion::V2].map(|version| {
        summary(
            &Tested::with_options(&Entry::new("bot", "js", source), |options| {
                options.version = version
            })
            .ask(""),
        )
    });
    assert_eq!(answers, ["[199,99989]", "[199,13540]"]);
}

#[test]
fn a_search_on_built_in_functions_stops_at_the_same_point_each_time() {
    for step in [
        "JSON.parse(JSON.stringify(state))",
        "structuredClone(state)",
        "numbers.slice().sort()",
        "typed.slice().sort()",
        "numbers.indexOf(-1)",
        "numbers.fill(1).join()",
        "text.split(',')",
        "text.replaceAll('cell', 'room')",
        "new Array(100000).fill(0)",
        "Object.entries(numbers)",
        "[...numbers]",
    ] {
        let replies = [(); 2].map(|()| search(step, 30, Duration::from_secs(2)));
        assert!(replies[0].failure.is_none() && !replies[0].saw_real_clock, "{step}: {replies:?}");
        assert_eq!(replies[0].answer, replies[1].answer, "{step}");
    }
}

#[test]
fn half_the_allowance_is_safe_whatever_it_is_spent_on() {
    for step in [
        "JSON.parse(text)",
        "String(7n ** 9000n)",
        "/(a+)+b/.test('a'.repeat(14))",
        "Array(200000).reverse().flat()",
        "new Set(numbers)",
    ] {
        let reply = search(step, 500, Duration::from_secs(1));
        assert!(reply.failure.is_none(), "{step}: {reply:?}");
    }
}

#[test]
fn a_clock_that_had_to_follow_real_time_is_reported() {
    let reply = search("7n ** 60000n", 500, Duration::from_secs(1));
    assert!(reply.failure.is_none() && reply.saw_real_clock, "{reply:?}");
}
