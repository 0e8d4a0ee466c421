//! Sends a bot each kind of message, so that its faults show before it plays.

use hilltop_engine::{
    Diagnostic, Entry, FaultKind, Game, HostError, Language, Players, Remark, RemarkKind, Rules,
    Seed,
};
use hilltop_runtimes::locate;

use crate::Referee;

impl Referee {
    /// Walks a checked entry through the game's protocol. Its faults come back as errors.
    pub fn rehearse(
        &self,
        game: &dyn Game,
        rules: &Rules,
        entry: &Entry,
    ) -> Result<Vec<Diagnostic>, HostError> {
        let (bots, declared) =
            self.seat(game, std::slice::from_ref(entry), &Seed::new("check"), None)?;
        let mut players = Players::new(1, bots);
        players.log().keep_remarks();
        game.rehearse(rules, &declared[0], &mut players)?;
        let mut errors: Vec<Diagnostic> = Vec::new();
        let remarks = players.log().take_remarks();
        for (index, remark) in remarks.iter().enumerate() {
            let Some(mut fault) = remark.fault.clone() else { continue };
            fault.message = format!("{}: {}", fault.kind, fault.message);
            let mut error = locate(&fault, entry);
            error.help = error.help.or_else(|| advice(fault.kind, entry, &remarks[..index]));
            let is_alike = |told: &Diagnostic| {
                told.position() == error.position()
                    && told.message.split(':').take(2).eq(error.message.split(':').take(2))
            };
            if !errors.iter().any(is_alike) {
                errors.push(error);
            }
        }
        Ok(errors)
    }
}

/// What may lie behind a fault that came after the `earlier` remarks.
fn advice(kind: FaultKind, entry: &Entry, earlier: &[Remark]) -> Option<String> {
    let log = earlier.last().filter(|remark| remark.kind == RemarkKind::Log);
    let has_crlf =
        |(path, bytes): (&String, &Vec<u8>)| path.ends_with(".sh") && bytes.contains(&b'\r');
    match kind {
        FaultKind::Crash if entry.files().iter().any(has_crlf) => {
            Some("a shell cannot read a script with CRLF line endings; save it with LF".into())
        }
        FaultKind::Crash => log.map(|log| format!("the last line that it logged is: {}", log.text)),
        FaultKind::NoReply if entry.language() == Language::JavaScript => {
            Some("it must set `onmessage`, and call `postMessage` from there".into())
        }
        _ => None,
    }
}
