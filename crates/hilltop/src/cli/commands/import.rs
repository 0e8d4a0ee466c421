use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use hilltop_import::{Accepted, Action, Outcome, Settings, Url};
use serde_json::{Value, json};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag};
use crate::cli::output::table::{Cell, Table};
use crate::cli::output::{counted, json, terminal};

/// Write entries from a URL, a paste, or the answers to a Stack Exchange question
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop import https://codegolf.stackexchange.com/q/37308 entries/ --game codebots
  hilltop import https://example.org/bots/Moth.py entries/
  hilltop import pastebin:ZRV1vYGY entries/ --game workerwars

Exit status: 0 done, 1 an edited file was kept, 2 bad input or a failed request.")]
pub(crate) struct Arguments {
    /// The URL of a file or of a question, or pastebin:ID
    source: String,
    /// The folder to write to, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Take only what this game plays, and give files its extensions
    #[arg(long)]
    game: Option<String>,
    /// Replace imported files that were edited here
    #[arg(long)]
    overwrite: bool,
    /// The base of the Stack Exchange API
    #[arg(long, value_name = "URL", value_parser = parse_base, default_value = hilltop_import::STACK_EXCHANGE_API)]
    api_url: Url,
    /// The base of Pastebin
    #[arg(long, value_name = "URL", value_parser = parse_base, default_value = hilltop_import::PASTEBIN)]
    pastebin_url: Url,
    /// The longest that one request may take
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=3600), default_value_t = Settings::default().timeout.as_secs())]
    timeout: u64,
    #[command(flatten)]
    output: FormatFlag,
}

fn parse_base(text: &str) -> Result<Url> {
    let url = Url::parse(text)?;
    ensure!(matches!(url.scheme(), "http" | "https"), "it must begin with http:// or https://");
    Ok(url)
}

impl Arguments {
    fn settings(&self, arena: &Arena) -> Result<Settings> {
        let mut settings = Settings::default();
        (settings.api, settings.pastebin) = (self.api_url.clone(), self.pastebin_url.clone());
        settings.timeout = Duration::from_secs(self.timeout);
        settings.overwrite = self.overwrite;
        if let Some(game) = &self.game {
            settings.accepted = Accepted::by(arena.registry().find(game)?.info());
        }
        Ok(settings)
    }
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let settings = arguments.settings(arena)?;
    let on_wait = &mut |pause| terminal::note(&format!("waiting {pause:?} for the API"));
    let outcomes =
        hilltop_import::import(&arguments.source, &arguments.folder, &settings, on_wait)?;

    if arguments.output.format == Format::Json {
        let entries: Vec<_> = outcomes.iter().map(to_json).collect();
        json::print_line(&json!({"entries": entries}), out)?;
    } else {
        let mut table = Table::new(["File", "Result", "Author", "Link", "Notes"]);
        outcomes.iter().for_each(|outcome| table.add(to_row(outcome)));
        table.print(arguments.output.format, out)?;
    }
    let kept = outcomes.iter().filter(|outcome| outcome.action == Action::Kept).count();
    if kept > 0 {
        let files = counted(kept, "edited file", "edited files");
        terminal::warning(&format!("kept {files}; --overwrite discards the edits"));
    }
    Ok(Status::passed_if(kept == 0))
}

fn to_json(Outcome { action, file, credit, notes, .. }: &Outcome) -> Value {
    json!({
        "file": file,
        "result": action.name(),
        "author": credit.author,
        "author_link": credit.author_link,
        "link": credit.link,
        "licence": credit.licence,
        "notes": notes,
    })
}

fn to_row(Outcome { action, file, credit, notes, .. }: &Outcome) -> [Cell; 5] {
    let [file, author] = [file, &credit.author].map(|text| text.as_deref().unwrap_or_default());
    [file, action.name(), author, &credit.link, &notes.join("; ")].map(Cell::text)
}
