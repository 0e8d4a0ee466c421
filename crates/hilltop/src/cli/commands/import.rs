use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hilltop_engine::Game;
use hilltop_import::{Accepted, Action, ApiKey, Outcome, Pin, Settings, Url};
use hilltop_site::text::{Cell, Table};
use serde_json::{Value, json};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag};
use crate::cli::output::{counted, json, terminal};

/// Write entries from a URL, a paste, or the answers to a Stack Exchange question
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop import https://codegolf.stackexchange.com/q/37308 entries/ --game codebots
  hilltop import https://example.org/bots/Moth.py entries/
  hilltop import pastebin:ZRV1vYGY entries/ --game workerwars --pin name=Moth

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
    /// Fix an answer's block, name or language, for this import and later ones
    ///
    /// Write 1234:block=2, 1234:name=Moth or 1234:language=python, where 1234 is the answer's
    /// number. A file or a paste needs no number. An empty value removes the pin.
    #[arg(long = "pin", value_name = "ANSWER:KEY=VALUE")]
    pins: Vec<String>,
    #[command(flatten)]
    fetch: FetchFlags,
    #[command(flatten)]
    output: FormatFlag,
}

#[derive(Debug, clap::Args)]
pub(crate) struct FetchFlags {
    /// A key to the Stack Exchange API, for a larger daily quota
    #[arg(long, value_name = "KEY", env = "STACK_EXCHANGE_KEY", hide_env_values = true)]
    api_key: Option<String>,
    /// The base of the Stack Exchange API
    #[arg(long, value_name = "URL", default_value = hilltop_import::STACK_EXCHANGE_API)]
    api_url: String,
    /// The base of Pastebin
    #[arg(long, value_name = "URL", default_value = hilltop_import::PASTEBIN)]
    pastebin_url: String,
    /// The longest that one request may take
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=3600), default_value_t = Settings::default().timeout.as_secs())]
    timeout: u64,
}

/// Not left to clap, whose error would repeat a secret in the URL.
fn parse_base(text: &str) -> Result<Url> {
    let url = Url::parse(text)?;
    ensure!(matches!(url.scheme(), "http" | "https"), "it must begin with http:// or https://");
    Ok(url)
}

impl FetchFlags {
    pub(crate) fn settings(&self, game: Option<&dyn Game>) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.api = parse_base(&self.api_url).context("invalid value for --api-url")?;
        settings.pastebin =
            parse_base(&self.pastebin_url).context("invalid value for --pastebin-url")?;
        settings.api_key = self.api_key.as_deref().and_then(ApiKey::new);
        settings.timeout = Duration::from_secs(self.timeout);
        settings.accepted = game.map(|game| Accepted::by(game.info())).unwrap_or_default();
        Ok(settings)
    }
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let game = arguments.game.as_ref().map(|game| arena.game(game)).transpose()?;
    let mut settings = arguments.fetch.settings(game)?;
    settings.pins =
        arguments.pins.iter().map(|pin| pin.parse()).collect::<Result<Vec<Pin>, _>>()?;
    settings.overwrite = arguments.overwrite;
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
