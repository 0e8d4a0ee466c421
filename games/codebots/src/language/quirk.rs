//! The warnings about constructs on which the editions differ.

use hilltop_engine::Diagnostic;

#[derive(Clone, Copy, Debug)]
pub(super) enum Quirk {
    None,
    Types,
    ModifiedOpponentLine,
    ModifiedInIf,
    ReferenceInIf,
    IfToOpponent,
    FlagSpelling,
}

impl Quirk {
    pub(super) fn lint(self) -> Diagnostic {
        let (construct, difference) = match self {
            Self::None => ("`None`", "it is never true; `Not(Any(...))` works in both"),
            Self::Types => {
                ("types", "all but `Type` give the whole text, and each entry's flags are a type")
            }
            Self::ModifiedOpponentLine => {
                ("`Modified(OLine(n))`", "it tells whether that line's condition has been replaced")
            }
            Self::ModifiedInIf => {
                ("`Modified` inside `If`", "it is false for the bot's own places")
            }
            Self::ReferenceInIf => (
                "`Modified` reached from an `If`",
                "it is false for the bot's own places, through a reference too",
            ),
            Self::IfToOpponent => ("`OLine` as a branch of `If`", "it runs the bot's own line"),
            Self::FlagSpelling => {
                ("flags not spelled `Flag`", "they are unequal to `Flag` and to padding")
            }
        };
        Diagnostic::lint(format!("the editions differ on {construct}"))
            .with_help(format!("in `classic`, {difference}"))
    }
}
