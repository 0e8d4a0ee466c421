//! One bot, to be asked questions.

use std::time::Duration;

use hilltop_engine::{Bot, Entry, Hosting, JsEngine, Protocol, Reply, Request, Seed};
use hilltop_runtimes::{BotOptions, Runtimes, Settings};

pub(crate) static HOSTING: Hosting =
    Hosting { protocol: Protocol::Messages, declarations: &[], python_helper: "" };

pub(crate) fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.program = Some(env!("CARGO_BIN_EXE_hilltop-child").into());
    settings
}

pub(crate) fn on_jit() -> BotOptions {
    let mut options = BotOptions::default();
    options.js = JsEngine::Jit;
    options
}

/// It must be there in CI.
pub(crate) fn has_jit() -> bool {
    static HAS_JIT: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *HAS_JIT.get_or_init(|| {
        let found = Runtimes::new(settings()).ensure_jit();
        assert!(found.is_ok() || std::env::var_os("CI").is_none(), "{found:?}");
        found.is_ok()
    })
}

pub(crate) struct Tested {
    pub(crate) bot: Box<dyn Bot>,
    pub(crate) allowance: Duration,
    /// The same entry on the JIT, which must reply alike.
    twin: Option<Box<dyn Bot>>,
    runtimes: Runtimes,
}

impl Tested {
    pub(crate) fn new(entry: &Entry) -> Self {
        Self::with(settings(), entry, "1")
    }

    #[track_caller]
    pub(crate) fn with(settings: Settings, entry: &Entry, seed: &str) -> Self {
        Self::start(settings, entry, seed, BotOptions::default())
    }

    #[track_caller]
    pub(crate) fn with_options(entry: &Entry, change: impl FnOnce(&mut BotOptions)) -> Self {
        let mut options = BotOptions::default();
        change(&mut options);
        Self::start(settings(), entry, "1", options)
    }

    #[track_caller]
    fn start(settings: Settings, entry: &Entry, seed: &str, options: BotOptions) -> Self {
        let runtimes = Runtimes::new(settings);
        assert_eq!(runtimes.inspect(&HOSTING, entry).unwrap().diagnostics, []);
        let bot = runtimes.start_with(&HOSTING, entry, &Seed::new(seed), 0, options).unwrap();
        Self { bot, twin: None, allowance: Duration::from_secs(2), runtimes }
    }

    #[track_caller]
    pub(crate) fn on_both_engines(entry: &Entry, seed: &str) -> Self {
        let mut tested = Self::with(settings(), entry, seed);
        let start = || tested.runtimes.start_with(&HOSTING, entry, &Seed::new(seed), 0, on_jit());
        tested.twin = has_jit().then(|| start().unwrap());
        tested
    }

    #[track_caller]
    pub(crate) fn ask(&mut self, question: &str) -> Reply {
        self.ask_after(&[], question)
    }

    #[track_caller]
    pub(crate) fn ask_after(&mut self, notices: &[&str], question: &str) -> Reply {
        let notices = Vec::from_iter(notices.iter().map(|&notice| notice.into()));
        let request = Request::new(Some(question.as_bytes()), 1 << 16, self.allowance);
        let reply = self.bot.ask(&request.after(&notices)).unwrap();
        if let Some(twin) = &mut self.twin {
            let other = twin.ask(&request.after(&notices)).unwrap();
            assert_eq!((summary(&other), &other.log), (summary(&reply), &reply.log), "{other:?}");
        }
        reply
    }
}

/// The answer, and then the kind of each fault, as in "7" or "none, timeout".
pub(crate) fn summary(reply: &Reply) -> String {
    let answer = reply.answer.as_deref().map_or("none".into(), String::from_utf8_lossy);
    let kinds = reply.faults.iter().chain(&reply.failure).map(|fault| format!(", {}", fault.kind));
    format!("{answer}{}", String::from_iter(kinds))
}

pub(crate) fn folder(files: &[(&str, &str)]) -> Entry {
    let files = files.iter().map(|&(name, text)| (name.into(), text.into()));
    Entry::folder("bot", files.collect(), None)
}

/// A program that runs `setup` once, and `turn` for each `line` before it answers with that line.
pub(crate) fn python_program(setup: &str, turn: &str) -> Entry {
    let source = format!(
        "import os, sys, time\n{setup}\nprint('ready', flush=True)\nfor line in sys.stdin:\n  {turn}\n  print(line.strip(), flush=True)\n"
    );
    folder(&[("bot.toml", "run = ['python3', 'bot.py']"), ("bot.py", &source)])
}
