//! The likely cause of a fault, where its own words point elsewhere.

use hilltop_engine::{Entry, Fault, FaultKind, Language};

/// What a line of advice in a fault's message begins with.
pub(crate) const HELP: &str = "help: ";

const ONE_SCRIPT: &str = "a .js entry is one script, and sees no other file or module; bundle them \
    into one file, or put them in a folder whose bot.toml says `main = \"bot.js\"`";
const ONE_PYTHON_FILE: &str = "a .py entry is one file, and sees none beside it; for several, use a \
    folder whose bot.toml says `main = \"bot.py\"`. A package must be installed for `python3`";
const READS_INPUT: &str = "this file is called with each message, and has no standard input; a \
    program that reads that needs a folder whose bot.toml says `run = [\"python3\", \"bot.py\"]`";
const NOT_NODE: &str = "this runs on QuickJS, with no Node modules but `fs` for the folder's own \
    files; to run on Node, write `run = [\"node\", \"bot.js\"]` in bot.toml";

fn has_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

/// From the entry's own files. `code` is the line at which the fault came, if that is known.
pub(crate) fn for_entry(fault: &Fault, entry: &Entry, code: &str) -> Option<&'static str> {
    let (message, is_lone) = (fault.message.as_str(), entry.files().is_empty());
    let source = || String::from_utf8_lossy(entry.main_file().1);
    match entry.language() {
        Language::JavaScript => {
            let is_import =
                message.contains("SyntaxError") && code.trim_start().starts_with("import");
            let is_export =
                message.contains("SyntaxError") && code.trim_start().starts_with("export");
            let reaches_out = has_any(
                message,
                &[
                    "require is not",
                    "importScripts is not",
                    "module is not",
                    "could not load module",
                    "Error resolving module",
                ],
            );
            match fault.kind {
                _ if is_lone && (is_import || reaches_out) => Some(ONE_SCRIPT),
                _ if is_lone && is_export && message.contains("export") => Some(ONE_SCRIPT),
                _ if message.contains("folder has no file") => {
                    Some(NOT_NODE).filter(|_| !message.contains("`."))
                }
                _ if has_any(message, &["process is not", "Buffer is not", "__dirname is not"]) => {
                    Some(NOT_NODE)
                }
                FaultKind::NoReply => Some(
                    "it must set `onmessage`, and call `postMessage` from there; what that returns is ignored",
                ),
                _ => None,
            }
        }
        Language::Python if message.contains("EOFError") => Some(READS_INPUT),
        Language::Python
            if fault.kind == FaultKind::NoReply && has_any(&source(), &["stdin", "input("]) =>
        {
            Some(READS_INPUT)
        }
        Language::Python
            if is_lone
                && has_any(
                    message,
                    &["ModuleNotFoundError", "FileNotFoundError", "relative import"],
                ) =>
        {
            Some(ONE_PYTHON_FILE)
        }
        Language::Program if matches!(fault.kind, FaultKind::Crash | FaultKind::Timeout) => {
            let has_crlf = |(path, bytes): (&String, &Vec<u8>)| {
                let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
                let is_started =
                    String::from_utf8_lossy(entry.bytes()).contains(&format!("./{path}"));
                (path.ends_with(".sh") && bytes.contains(&b'\r'))
                    || (is_started && first_line.starts_with(b"#!") && first_line.ends_with(b"\r"))
            };
            entry.files().iter().any(has_crlf).then_some(
                "a script with CRLF line endings cannot be run by a shell or by its #! line; save it with LF",
            )
        }
        _ => None,
    }
}

/// Whether an error is about a file or a module that is not there.
pub(crate) fn lacks_a_file(error: &str) -> bool {
    has_any(error, &["FileNotFoundError", "ModuleNotFoundError", "folder has no file"])
}

/// Whether a program's error says that it ran out of memory.
pub(crate) fn is_out_of_memory(error: &str) -> bool {
    has_any(
        error,
        &[
            "MemoryError",
            "bad_alloc",
            "out of memory",
            "insufficient memory",
            "memory allocation of",
        ],
    )
}

/// Whether a shell or a library has reported that a signal killed its child.
pub(crate) fn tells_of_a_kill(text: &str) -> bool {
    let is_shells = |line: &str| line == "Killed" || line.contains(" Killed  ");
    text.lines().last().is_some_and(is_shells)
        || has_any(text, &["BrokenProcessPool", "Signals.SIGKILL", "signal: killed"])
}

/// From a sandboxed program's error.
pub(crate) fn for_sandbox(error: &str) -> Option<&'static str> {
    const UNREADABLE: &[&str] = &[
        "cannot open shared object",
        "is not in std",
        "is not in GOROOT",
        "could not find libjava",
        "cannot find GOROOT",
    ];
    const REFUSED: &[&str] = &[
        "Permission",
        "permission denied",
        "EACCES",
        "AccessDenied",
        "not permitted",
        "EPERM",
        "cross-device",
    ];
    Some(match error {
        _ if has_any(error, &["OutOfMemoryError", "for the Java Runtime"]) => {
            "a bot has 512 MiB in all; Java's heap gets 60% of that unless -Xmx says otherwise"
        }
        _ if has_any(error, UNREADABLE) => {
            "the sandbox may hide a file that it needs; the host can allow a folder with --allow-read PATH"
        }
        _ if has_any(error, &["not implemented", "ENOSYS"]) => {
            "the sandbox refused a system call; a bot has no network or sockets, and cannot leave its process group"
        }
        _ if has_any(error, REFUSED) => {
            "the sandbox may have refused this: a bot can write only in $TMPDIR and its own folder, where files past the first 2 MiB are read-only, and the host can let it read more with --allow-read PATH"
        }
        _ if has_any(error, &["File too large", "Too many open files"]) => {
            "the sandbox allows 64 MiB of files, and 256 that are open"
        }
        _ => return None,
    })
}

/// The line of a program's log that says why it ended. Runtimes print a stack trace or a version after it.
pub(crate) fn error_line<'a>(log: impl DoubleEndedIterator<Item = &'a str>) -> Option<String> {
    const MARKS: &[&str] = &[
        "error",
        "exception",
        "panic",
        "fatal",
        "not found",
        "denied",
        "no such",
        "cannot",
        "can't",
        "segmentation fault",
        "assertion",
        "terminate called",
        "what():",
        "insufficient memory",
        "memory allocation of",
        "is not in",
    ];
    const NOISE: &[&str] = &[
        "an error report file",
        "error termination",
        "traceback",
        "during handling of",
        "(use `node",
        "no error",
        "0 errors",
    ];
    let mut next = "";
    for line in log.rev() {
        let lower = line.to_lowercase();
        // Node marks a thrown value that is no Error, and prints it below the mark.
        if line.trim() == "^" && !next.is_empty() {
            return Some(next.trim().into());
        }
        let is_frame = line.starts_with([' ', '\t']) && !lower.contains("what():");
        if !is_frame && has_any(&lower, MARKS) && !has_any(&lower, NOISE) {
            let rest = if line.trim_end().ends_with(':') { next } else { "" };
            return Some(format!("{} {}", line.trim(), rest.trim()).trim_end().into());
        }
        next = line;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::{error_line, tells_of_a_kill};

    #[test]
    fn the_error_is_found_among_other_lines() {
        for (log, error) in [
            (
                "using default depth\nbot: bot.c:3: main: Assertion `c' failed.",
                Some("bot: bot.c:3: main: Assertion `c' failed."),
            ),
            (
                "bot.js:1\nthrow 'stuck'\n^\nstuck\n(Use `node --trace-uncaught ...` to show where the exception was thrown)\n\nNode.js v20",
                Some("stuck"),
            ),
            (
                "out of memory soon\nTraceback (most recent call last):\n  File \"bot.py\"\nKeyError: 1",
                Some("KeyError: 1"),
            ),
            ("using default weights", None),
        ] {
            assert_eq!(error_line(log.lines()).as_deref(), error);
        }
    }

    #[test]
    fn only_a_report_of_a_signal_is_a_kill() {
        assert!(
            tells_of_a_kill("Killed\n") && tells_of_a_kill("run.sh: line 2: 71 Killed     ./bot")
        );
        assert!(!tells_of_a_kill("Killed enemy\n"));
    }
}
