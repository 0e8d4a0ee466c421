use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use hilltop_contest::{Submissions, read_file};
use hilltop_engine::GameDescription;
use serde::Deserialize;
use serde_json::Value;
use ureq::http::Method;

use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag};
use crate::cli::hill_client::{HillClient, TokenFlag, Unreachable, show_report};
use crate::cli::output::{fields, terminal};

const MIN_PAUSE: Duration = Duration::from_millis(50);
const MAX_PAUSE: Duration = Duration::from_secs(2);
/// A hill that restarts is waited for so long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Submit an entry to a hill, or a new version of one
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop submit https://hill.example Mine.js --wait
  hilltop submit https://hill.example Mine.js --try
  hilltop submit https://hill.example mybot/ --name Moth

Exit status: 0 the hill has stored it, 2 it is refused.")]
pub(crate) struct Arguments {
    /// The hill's address
    url: String,
    /// A file, a folder with bot.toml, a .zip or .tar.gz of one, LANGUAGE:FILE or example:NAME
    entry: PathBuf,
    /// What it is called on the hill [default: as its file or its folder is]
    #[arg(long)]
    name: Option<String>,
    /// Return only when it has had its rounds, and print where it stands
    #[arg(long)]
    wait: bool,
    /// Only find where it would stand; nothing changes, and nothing is published
    #[arg(long = "try")]
    only_try: bool,
    #[command(flatten)]
    token: TokenFlag,
    #[command(flatten)]
    output: FormatFlag,
}

/// What it takes to read an entry of the hill's game.
#[derive(Deserialize)]
struct Accepted {
    game: String,
    extensions: Vec<String>,
    largest_entry: u64,
}

impl Accepted {
    /// The name of the file to send, and its content.
    fn read(&self, path: &Path) -> Result<(String, Vec<u8>)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let limit @ 1.. = hilltop_hill::upload_limit(&name, 0)
            && !path.is_dir()
        {
            return Ok((
                name,
                read_file(path, limit)
                    .with_context(|| format!("cannot read {}", path.display()))?,
            ));
        }
        let game = GameDescription::new(&self.game).hosted("").extensions(&self.extensions);
        let mut found = Submissions::default();
        found.add_argument(game.max_entry_bytes(self.largest_entry).intern(), path)?;
        let [only] = &found.submissions[..] else {
            bail!("{} holds several entries; submit them one at a time", path.display())
        };
        let entry = only.entry().with_context(|| {
            only.diagnostics.iter().map(|error| error.summary(&only.file)).collect::<String>()
        })?;
        only.left_out().iter().for_each(|warning| terminal::diagnostic(warning, &only.file));
        Ok(match entry.files().is_empty() {
            true => (entry.file_name().into(), entry.bytes().into()),
            false => (format!("{}.tar.gz", entry.name()), hilltop_hill::pack(&entry)?),
        })
    }
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let (hill, path) =
        (HillClient::new(&arguments.url)?.with_token(&arguments.token)?, &arguments.entry);
    let example =
        path.to_str().and_then(|text| text.strip_prefix("example:")).filter(|_| !path.exists());
    let (key, (value, bytes)) = match example {
        Some(example) => ("example", (example.into(), Vec::new())),
        None => {
            let about = hill.json(Method::GET, &hill.address(&["api", "hill"], &[]), None)?;
            (
                "file",
                Accepted::deserialize(about)
                    .context("the hill does not say what it takes")?
                    .read(path)?,
            )
        }
    };
    let query = Vec::from_iter(
        [(key, value.as_str())]
            .into_iter()
            .chain(arguments.name.as_deref().map(|name| ("name", name))),
    );
    let address =
        hill.address(&["api", if arguments.only_try { "tries" } else { "entries" }], &query);
    let mut answer =
        hill.json(Method::POST, &address, Some(("application/octet-stream", bytes)))?;
    show_report(&answer);
    answer.as_object_mut().map(|fields| fields.remove("report"));

    let name = answer["name"].as_str().unwrap_or_default().to_owned();
    if arguments.wait && !arguments.only_try {
        answer = wait(&hill, &name, answer)?;
    }
    let shown = match (arguments.only_try, arguments.wait) {
        (true, _) => &["name", "place", "entries", "score", "low", "high", "faults", "matches"][..],
        (_, true) => {
            &["name", "version", "status", "place", "entries", "score", "low", "high", "faults"]
        }
        _ => &["name", "version", "status"],
    };
    fields::print(&answer, shown, arguments.output.format, out)?;
    out.flush()?;
    if answer["status"] == "unopposed" || (arguments.only_try && answer["place"].is_null()) {
        terminal::note("it has no place, as there is no match for it to play yet");
    } else if arguments.output.format == Format::Table && !arguments.only_try {
        terminal::note(&format!(
            "its losses and its rivals are at {}",
            hill.address(&["entries", &name], &[])
        ));
    }
    Ok(Status::Done)
}

fn wait(hill: &HillClient, name: &str, mut answer: Value) -> Result<Value> {
    let address =
        hill.address(&["api", "entries", name, "versions", &answer["version"].to_string()], &[]);
    let (started, mut heard) = (Instant::now(), Instant::now());
    while answer["status"] == "playing" {
        std::thread::sleep((started.elapsed() / 10).clamp(MIN_PAUSE, MAX_PAUSE));
        match hill.json(Method::GET, &address, None) {
            Ok(latest) => (answer, heard) = (latest, Instant::now()),
            Err(cause) if cause.is::<Unreachable>() && heard.elapsed() < PATIENCE => {}
            Err(cause) => {
                return Err(
                    cause.context("the hill has stored the entry, but its place is not known")
                );
            }
        }
    }
    Ok(answer)
}
