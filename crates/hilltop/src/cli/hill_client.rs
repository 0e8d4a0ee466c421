//! A hill's API, as its entrants' commands use it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use hilltop_engine::text::{printable, shorten};
use hilltop_import::Url;
use serde_json::Value;
use ureq::http::{Method, Request};

use crate::cli::output::{program_name, terminal};

/// A build and a try may each take minutes.
const TIMEOUT: Duration = Duration::from_secs(900);
const MAX_ANSWER_BYTES: u64 = 64 << 20;
/// A larger body waits for the hill's word, so that a refusal is heard.
const SMALL_BODY_BYTES: usize = 32 << 10;

#[derive(Debug, Args)]
pub(crate) struct TokenFlag {
    /// An API token [default: the one that `join` or `login` saved]
    #[arg(long, value_name = "TEXT", env = "HILLTOP_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

/// The hill could not be reached, as while it restarts.
#[derive(Debug)]
pub(crate) struct Unreachable(String);

impl std::fmt::Display for Unreachable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unreachable {}

pub(crate) struct HillClient {
    /// With no path, as a hill has a site to itself.
    origin: Url,
    agent: ureq::Agent,
    token: Option<String>,
}

pub(crate) fn is_address(text: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| text.to_ascii_lowercase().starts_with(scheme))
}

impl HillClient {
    /// `address` is that of any of the hill's pages.
    pub(crate) fn new(address: &str) -> Result<Self> {
        ensure!(is_address(address), "a hill's address begins with http:// or https://");
        let url = Url::parse(address).context("the hill's address is malformed")?;
        let origin = Url::parse(&url.origin().ascii_serialization())?;
        let agent = hilltop_import::agent_for(&origin, TIMEOUT).map_err(anyhow::Error::msg)?;
        Ok(Self { origin, agent, token: None })
    }

    pub(crate) fn with_token(mut self, flag: &TokenFlag) -> Result<Self> {
        let saved = || fs::read_to_string(self.token_file().ok()?).ok();
        let token = flag.token.clone().filter(|token| !token.is_empty()).or_else(saved).with_context(|| {
            let (program, hill) = (program_name(), self.name());
            format!("there is no token for {hill}; `{program} join {hill} NAME` or `{program} login {hill} NAME` saves one")
        })?;
        ensure!(
            token.trim().bytes().all(|byte| byte.is_ascii_graphic()),
            "a token has no spaces or special letters; copy it again"
        );
        self.token = Some(token.trim().into());
        Ok(self)
    }

    fn name(&self) -> &str {
        self.origin.as_str().trim_end_matches('/')
    }

    fn token_file(&self) -> Result<PathBuf> {
        let folder = dirs::config_dir().context("there is no home folder")?.join("hilltop/tokens");
        Ok(folder.join(self.name().replace("://", "_").replace(':', "_")))
    }

    /// Gives the file, which only its owner can read.
    pub(crate) fn save_token(&self, token: &str) -> Result<PathBuf> {
        let file = self.token_file()?;
        let save = || {
            let folder = file.with_file_name("");
            fs::create_dir_all(&folder)?;
            let mut new = tempfile::NamedTempFile::new_in(folder)?;
            writeln!(new, "{token}")?;
            anyhow::Ok(new.persist(&file)?)
        };
        save().with_context(|| format!("cannot write {}", file.display())).map(|_| file)
    }

    pub(crate) fn warn_if_unencrypted(&self) {
        if self.origin.scheme() == "http" && !hilltop_import::is_loopback(&self.origin) {
            terminal::warning("this address is not https, so your password is sent unencrypted");
        }
    }

    /// Each part of `path` may be any text.
    pub(crate) fn address(&self, path: &[&str], query: &[(&str, &str)]) -> Url {
        let mut url = self.origin.clone();
        url.path_segments_mut().into_iter().for_each(|mut parts| _ = parts.clear().extend(path));
        query.iter().for_each(|(name, value)| _ = url.query_pairs_mut().append_pair(name, value));
        url
    }

    pub(crate) fn json(
        &self,
        method: Method,
        url: &Url,
        body: Option<(&str, Vec<u8>)>,
    ) -> Result<Value> {
        let answer =
            serde_json::from_str(&self.text(method, url, body)?).ok().filter(Value::is_object);
        answer.with_context(|| format!("{} does not answer as a hill does", self.name()))
    }

    /// `body` has its media type. A refusal is an error, and the checker's diagnostics are shown before it.
    pub(crate) fn text(
        &self,
        method: Method,
        url: &Url,
        body: Option<(&str, Vec<u8>)>,
    ) -> Result<String> {
        let (kind, bytes) = body.unzip();
        let headers = [
            ("authorization", self.token.as_ref().map(|token| format!("Bearer {token}"))),
            ("content-type", kind.map(Into::into)),
            (
                "expect",
                bytes
                    .as_ref()
                    .filter(|bytes| bytes.len() > SMALL_BODY_BYTES)
                    .map(|_| "100-continue".into()),
            ),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let request = headers
            .fold(Request::builder().method(method).uri(url.as_str()), |request, (name, value)| {
                request.header(name, value)
            });
        let unreachable = |cause: ureq::Error| {
            Unreachable(format!("cannot reach {}: {}", self.name(), cause.into_io()))
        };
        let response = match bytes {
            Some(bytes) => self.agent.run(request.body(bytes)?),
            None => self.agent.run(request.body(())?),
        };
        let mut response = response.map_err(unreachable)?;
        let text = response
            .body_mut()
            .with_config()
            .limit(MAX_ANSWER_BYTES)
            .lossy_utf8(true)
            .read_to_string();
        let (text, status) = (text.map_err(unreachable)?, response.status());
        if status.is_success() {
            return Ok(text);
        } else if let Some(Ok(elsewhere)) =
            response.headers().get("location").map(|value| value.to_str())
        {
            bail!(
                "{} redirects to {}; give the hill's own address",
                self.name(),
                shorten(elsewhere, 200)
            );
        }
        let refusal: Value = serde_json::from_str(&text).unwrap_or_default();
        show_report(&refusal);
        Err(match refusal["error"].as_str() {
            Some(message) => anyhow!("{message}"),
            None if status.is_server_error() => {
                Unreachable(format!("{} answers {status}", self.name())).into()
            }
            None => anyhow!("{} answers {status}; is it a hill?", self.name()),
        })
    }
}

/// What a hill has sent, made safe for a terminal line by line.
pub(crate) fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}

/// Shows the checker's diagnostics, if an `answer` has any.
pub(crate) fn show_report(answer: &Value) {
    if let Some(report) = answer["report"].as_str().filter(|report| !report.is_empty()) {
        terminal::say(&printable_lines(report));
    }
}

/// From `HILLTOP_PASSWORD`, or else from the terminal. One that `is_new` is typed twice.
pub(crate) fn read_password(is_new: bool) -> Result<String> {
    if let Some(password) = std::env::var_os("HILLTOP_PASSWORD") {
        return password.into_string().map_err(|_| anyhow!("HILLTOP_PASSWORD is not UTF-8"));
    }
    let ask = |prompt| {
        rpassword::prompt_password(prompt).map_err(|_| {
            anyhow!("there is no terminal to ask for a password on; set HILLTOP_PASSWORD")
        })
    };
    let password = ask(if is_new { "Choose a password: " } else { "Password: " })?;
    ensure!(!is_new || ask("Type it again: ")? == password, "the two passwords differ");
    Ok(password)
}
