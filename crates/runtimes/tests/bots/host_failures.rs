//! A process that is killed from outside is no fault of its bot's.
#![cfg(target_os = "linux")]

use hilltop_engine::Request;
use hilltop_runtimes::ForgivenKills;

use crate::support::{Tested, python_program, summary};

#[test]
fn a_program_that_keeps_being_killed_is_blamed_in_the_end() {
    let entry = python_program("", "os.kill(os.getpid(), 9)");
    let mut tested =
        Tested::with_options(&entry, |options| options.forgiven_kills = ForgivenKills::new(2));
    for _ in 0..2 {
        let request = Request::new(Some(b"1"), 99, tested.allowance);
        assert!(tested.bot.ask(&request).unwrap_err().is_transient());
    }
    assert_eq!(summary(&tested.ask("1")), "none, crash");
}

#[test]
fn a_program_that_crashes_is_blamed_at_once() {
    let mut bot = Tested::with_options(&python_program("", "os.abort()"), |options| {
        options.forgiven_kills = ForgivenKills::new(2)
    });
    assert_eq!(summary(&bot.ask("1")), "none, crash");
}
