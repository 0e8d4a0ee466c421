//! Writes the static results site.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hilltop_contest::{Contest, Report, StoredMatch};
use hilltop_engine::MatchId;
use hilltop_replay::{GENERATOR, Sources};
use hilltop_runner::{MatchOptions, Referee};
use hilltop_site::Highlight;

use super::file::{OutputFile, begins_with};
use super::progress::Progress;
use super::{listed, terminal};
use crate::cli::interrupt::Interrupt;

const INDEX: &str = "index.html";
const REPLAYS: [&str; 3] = ["replay-1.html", "replay-2.html", "replay-3.html"];

/// Past this, no further entry gets replays of its own.
const MAX_REPLAY_BYTES: usize = 200 << 20;

pub(crate) struct Site {
    folder: PathBuf,
    index: OutputFile,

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
        REPLAYS.into_iter().try_for_each(|name| reserve(name).map(drop))?;
        Ok(Self { folder: folder.into(), index: reserve(INDEX)?, sources, is_folder_new })
    }

    pub(crate) fn write(
        &self,
        contest: &Contest,
        report: &Report,
        referee: &Referee,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let (game, mut pages) = (
            contest.game()?,
            Pages {
                site: self,
                contest,
                referee,
                interrupt,
                replays: HashMap::new(),
                written: HashSet::new(),
                bytes: 0,
            },
        );
        let mut shown = Vec::new();
        for highlight in hilltop_site::highlights(report)?.into_iter().take(REPLAYS.len()) {
            shown.extend(
                pages
                    .replay(REPLAYS[shown.len()], &highlight, &highlight.caption)?
                    .map(|address| (address, highlight)),
            );
        }
        let highlights = hilltop_site::entry_highlights(report)?;
        let (mut left_out, mut captions) = (0, HashMap::<_, Vec<_>>::new());
        for highlight in highlights.iter().flatten() {
            captions.entry(highlight.played.id).or_default().push(highlight.caption.clone());
        }
        for (entry, highlights) in report.standings.iter().zip(highlights) {
            let mut own = Vec::new();
            for highlight in highlights {
                let id = highlight.played.id;
                if pages.bytes > MAX_REPLAY_BYTES && !pages.replays.contains_key(&id) {
                    left_out += 1;
                    continue;
                }
                let caption = listed(captions[&id].iter().cloned(), 3);
                own.extend(
                    pages
                        .replay(&format!("match-{id}.html"), &highlight, &caption)?
                        .map(|address| (address, highlight)),
                );
            }
            pages.write(
                &hilltop_site::entry_address(&entry.name),
                &hilltop_site::entry_page(game.info(), report, entry, &own),
            )?;
        }
        self.index.write(hilltop_site::linked_index(game, report, &shown))?;
        self.remove_stale(&pages.written)
            .with_context(|| format!("cannot tidy {}", self.folder.display()))?;
        if left_out > 0 {
            terminal::warning(&format!(
                "the site's replays have passed {} MiB, so {left_out} of the lower entries' are left out",
                MAX_REPLAY_BYTES >> 20
            ));
        }
        terminal::note(&format!("the site is at {}", self.folder.join(INDEX).display()));
        Ok(())
    }

    /// Removes the pages of an earlier site that this one does not have.
    fn remove_stale(&self, written: &HashSet<String>) -> std::io::Result<()> {
        for file in std::fs::read_dir(&self.folder)? {
            let (name, path) =
                file.map(|file| (file.file_name().to_string_lossy().into_owned(), file.path()))?;
            let ends_in_digits = |count| {
                name.rsplit_once('-')
                    .and_then(|(_, end)| end.strip_suffix(".html"))
                    .is_some_and(|end| end.len() == count)
            };
            let is_of_a_site = REPLAYS.contains(&&*name)
                || name.starts_with("entry-") && ends_in_digits(8)
                || name.starts_with("match-") && ends_in_digits(32);
            if is_of_a_site && !written.contains(&name) && begins_with(&path, GENERATOR) {
                std::fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

/// A site while it is written.
struct Pages<'a> {
    site: &'a Site,
    contest: &'a Contest,
    referee: &'a Referee,
    interrupt: &'a Interrupt,
    /// The address of each match that has been tried, if it could be replayed.
    replays: HashMap<MatchId, Option<String>>,
    written: HashSet<String>,
    bytes: usize,
}

impl Pages<'_> {
    fn write(&mut self, name: &str, page: &str) -> Result<()> {
        self.written.insert(name.into());
        self.bytes += page.len();
        OutputFile::reserve(&self.site.folder.join(name), GENERATOR)?.write(page)
    }

    /// Gives the match's address, which is `name` unless it has one. One that cannot be replayed has none, and a warning.
    fn replay(
        &mut self,
        name: &str,
        highlight: &Highlight,
        caption: &str,
    ) -> Result<Option<String>> {
        let id = highlight.played.id;
        if let Some(address) = self.replays.get(&id) {
            return Ok(address.clone());
        }
        let stored = StoredMatch::find(self.contest.store(), &id.to_string())?;
        let progress = Progress::new(&stored.spec.seed);
        let replay = stored.record_replay(self.referee, MatchOptions::default(), |turn| {
            progress.show(turn.share);
            self.interrupt.flow()
        });
        drop(progress);
        let (game, is_private) = (
            self.contest.game()?,
            self.contest.is_private() && self.site.sources == Sources::Omitted,
        );
        let replay = match replay {
            Ok(replay) if is_private => Ok(replay.censored(game, |_| false)?),
            replay => replay,
        };
        match &replay {
            Ok(replay) => {
                self.write(name, &replay.site_page(game.info(), self.site.sources, caption))?
            }
            Err(cause) => {
                terminal::warning(&format!("the site has no replay of {caption}: {cause}"))
            }
        }
        Ok(self.replays.entry(id).or_insert(replay.ok().map(|_| name.into())).clone())
    }
}
