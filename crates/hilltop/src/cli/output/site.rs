//! Writes the static results site.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hilltop_contest::{Contest, Report, StoredMatch};
use hilltop_replay::{GENERATOR, Sources};
use hilltop_runner::{MatchOptions, Referee};

use super::file::OutputFile;
use super::progress::Progress;
use super::terminal;
use crate::cli::interrupt::Interrupt;

const INDEX: &str = "index.html";
const REPLAYS: [&str; 3] = ["replay-1.html", "replay-2.html", "replay-3.html"];

pub(crate) struct Site {
    folder: PathBuf,
    index: OutputFile,
    replays: Vec<OutputFile>,
    sources: Sources,
    is_folder_new: bool,
}

impl Drop for Site {
    /// A command that failed leaves no empty folder. One with files in it cannot be removed so.
    fn drop(&mut self) {
        if self.is_folder_new {
            let _ = std::fs::remove_dir(&self.folder);
        }
    }
}

impl Site {
    pub(crate) fn reserve(folder: &Path, sources: Sources) -> Result<Self> {
        let is_folder_new = !folder.exists();
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let reserve = |name| OutputFile::reserve(&folder.join(name), GENERATOR);
        let replays = REPLAYS.into_iter().map(reserve).collect::<Result<_>>()?;
        Ok(Self { folder: folder.into(), index: reserve(INDEX)?, replays, sources, is_folder_new })
    }

    /// A match that cannot be replayed is left out, with a warning.
    pub(crate) fn write(
        &self,
        contest: &Contest,
        report: &Report,
        referee: &Referee,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let game = contest.game()?.info();
        let mut shown = Vec::new();
        for highlight in hilltop_site::highlights(report)?.into_iter().take(REPLAYS.len()) {
            let stored = StoredMatch::find(contest.store(), &highlight.played.id.to_string())?;
            let progress = Progress::new(&stored.spec.seed);
            let replay = stored.record_replay(referee, MatchOptions::default(), |turn| {
                progress.show(turn.share);
                interrupt.flow()
            });
            drop(progress);
            match replay {
                Ok(replay) => {
                    self.replays[shown.len()].write(replay.page(game, self.sources))?;
                    shown.push((REPLAYS[shown.len()].into(), highlight));
                }
                Err(cause) => terminal::warning(&format!(
                    "the site has no replay of {}: {cause}",
                    highlight.caption
                )),
            }
        }
        self.index.write(hilltop_site::index_with_rules(contest.game()?, report, &shown))?;
        self.replays[shown.len()..].iter().try_for_each(OutputFile::remove)?;
        terminal::note(&format!("the site is at {}", self.folder.join(INDEX).display()));
        Ok(())
    }
}
