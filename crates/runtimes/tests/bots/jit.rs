//! What is particular to JavaScript on Node. `worker_scope` and `folders` hold it to what QuickJS does.

use std::time::Duration;

use hilltop_engine::Entry;
use hilltop_runtimes::locate;

use crate::support::{Tested, folder, has_jit, on_jit, summary};

fn start(entry: &Entry) -> Option<Tested> {
    has_jit().then(|| Tested::with_options(entry, |options| *options = on_jit()))
}

fn worker(source: &str) -> Option<Tested> {
    start(&Entry::new("bot", "js", source))
}

#[test]
fn the_clock_is_processor_time_and_a_look_at_it_is_noted() {
    let source = "onmessage = ({ data }) => {
      if (!data) return setTimeout(postMessage, 500, 'waited');
      const start = Date.now();
      while (Date.now() < start + 50);
      postMessage(new Date().getFullYear() + ' ' + (performance.now() >= 550));
    };";
    let Some(mut bot) = worker(source) else { return };
    let replies = ["", "think"].map(|question| bot.ask(question));
    assert_eq!(replies.each_ref().map(summary), ["waited", "2020 true"]);
    assert_eq!(replies.map(|reply| reply.saw_real_clock), [false, true]);
}

#[test]
fn the_clock_runs_while_nobody_looks() {
    let source = "onmessage = () => { postMessage(performance.now() > 5); for (let i = 0; i < 3e7; i++) Math.random(); };";
    let Some(mut bot) = worker(source) else { return };
    bot.ask("");
    assert_eq!(summary(&bot.ask("")), "true");
}

#[test]
fn a_bot_that_overruns_is_started_afresh() {
    for trouble in ["for (;;);", "for (const end = Date.now() + 200; Date.now() < end;);"] {
        let source = format!(
            "let asked = 0; onmessage = ({{ data }}) => {{ asked++; if (data) {trouble} postMessage(asked); }};"
        );
        let Some(mut bot) = worker(&source) else { return };
        bot.allowance = Duration::from_millis(100);
        let replies = ["", "", "hang", ""].map(|question| bot.ask(question));
        assert_eq!(replies.each_ref().map(summary), ["1", "2", "none, timeout", "1"]);
        assert!(!replies[2].failure.as_ref().unwrap().reproducible);
    }
}

#[test]
fn a_fault_points_at_its_line() {
    let entry = Entry::new("bot", "js", "const f = (x) => x.y.z;\nonmessage = () => f({});");
    let Some(mut bot) = start(&entry) else { return };
    let error = locate(&bot.ask("").failure.unwrap(), &entry);
    assert!(
        error.message.starts_with("TypeError")
            && error.render("bot.js", false).contains("bot.js:1:22"),
        "{error:?}"
    );
    assert_eq!(error.help.unwrap().lines().filter(|line| line.starts_with("at ")).count(), 2);
}

/// Whatever a bot can get hold of, no chain of constructors gives it `process`.
#[test]
fn nothing_leads_to_nodes_own_objects() {
    let source = "const caught = (work) => { try { return work(); } catch (error) { return error; } };
    const found = [globalThis, console.log, Math.random, performance.now, postMessage, require, require('fs').readdirSync('.'),
      new TextEncoder().encode('a'), ...[() => require('./absent'), () => require('./broken.js'), () => atob('*')].map(caught)];
    // An overflow of the stack may happen inside the host's own function.
    (function dive() { found.push(caught(() => require('fs').existsSync('a'))); caught(dive); })();
    onmessage = async (event) => {
      found.push(event, await import('node:child_process').catch((error) => error), await eval('import(`os`)').catch((error) => error));
      const reached = found.map((item) => caught(() => item.constructor.constructor('return typeof process')()));
      const altered = found.filter((item) => item instanceof Object === false && Object(item) === item && Reflect.set(item.__proto__, 'mark', 1));
      postMessage([reached.includes('undefined'), reached.includes('object'), altered.length, typeof WebAssembly, typeof Atomics.wait]);
    };";
    let entry =
        folder(&[("bot.toml", "main = 'bot.js'"), ("bot.js", source), ("broken.js", "let = = 1")]);
    let Some(mut bot) = start(&entry) else { return };
    assert_eq!(summary(&bot.ask("")), r#"[true,false,0,"undefined","undefined"]"#);
}
