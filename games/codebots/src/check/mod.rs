//! Every diagnostic for an entry: the loader's, and the lints that need the optimized engine.

use hilltop_engine::Diagnostic;

use crate::LINES;
use crate::edition::Edition;
use crate::language::tree::Condition;
use crate::language::{Loaded, load};
use crate::optimized::is_always_true;

pub(crate) fn check(source: &[u8], edition: Edition) -> Vec<Diagnostic> {
    let mut loaded = load(source, edition);
    note_unreachable_conditions(&mut loaded);
    loaded.diagnostics
}

fn note_unreachable_conditions(loaded: &mut Loaded) {
    let Some(program) = loaded.program.take() else { return };
    let scan = (0..LINES).map(|step| (usize::from(program.start) + step) % LINES);
    let mut scan = scan.map(|line| (line, &program.lines[line].condition.tree));
    let Some((blocker, _)) = scan.find(|&(line, condition)| is_always_true(condition, line as u8))
    else {
        return;
    };
    for (line, _) in scan.filter(|(_, condition)| **condition != Condition::Never) {
        let lint = Diagnostic::lint("this condition is never reached").with_help(format!(
            "the one on program line {blocker} (counting from 0) is tested earlier and is always true; \
             that is fine if this one is only there to be copied"
        ));
        loaded.note_condition(line, lint);
    }
}

#[cfg(test)]
mod tests;
