//! Finds interpreters, and what a sandboxed bot must be able to read in order to run them.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// The parts of an installation that hold programs. Its other folders may hold anything.
const PARTS: [&str; 8] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];

#[rustfmt::skip]
const SYSTEM_FILES: &[&str] = &[
    "/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/nsswitch.conf",
    "/etc/passwd", "/dev/zero", "/dev/random", "/dev/urandom", "/proc/self", "/proc/cpuinfo", "/proc/meminfo",
    "/proc/stat", "/sys/devices/system/cpu", "/nix/store", "/etc/os-release", "/etc/php", "/etc/perl", "/etc/R", "/etc/mono", "/var/lib/ghc", "/var/lib/gems",
];

/// Programs whose installations are found from `PATH`, since a shell line may start them too.
const PROGRAMS: [&str; 4] = ["python3", "java", "go", "node"];
/// What marks the folder of a JDK, of Go and of Node, and what they need of it besides [`PARTS`].
const TOOLCHAINS: [(&str, &[&str]); 3] = [
    ("lib/libjli.so", &["conf", "release"]),
    ("src/runtime/proc.go", &["src", "pkg", "VERSION", "go.env"]),
    ("include/node/node.h", &[]),
];

/// The interpreter that `python3` means to the host, past any pyenv shim.
pub(super) static PYTHON: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    // Isolated, so that a stranger's module in the current folder cannot be imported.
    let asking =
        ["-I", "-c", "import os, sys; sys.stdout.buffer.write(os.fsencode(sys.executable))"];
    let ask = || Command::new("python3").args(asking).stdin(Stdio::null()).output().ok();
    // Again and again, as something may kill it.
    let output = std::iter::from_fn(ask).take(30).find(|output| output.status.success())?;
    Some(PathBuf::from(OsString::from_vec(output.stdout))).filter(|path| path.is_absolute())
});

/// The host's `PATH`. A shim is slow and reads the host's settings, so its Python comes before it.
pub(super) fn search_path() -> Vec<PathBuf> {
    let folders = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let resolved = |folder: &PathBuf| {
        PYTHON.as_ref()?.parent().map(Path::to_owned).filter(|_| folder.join("python3").exists())
    };
    let absolute = folders.into_iter().filter(|folder| folder.is_absolute());
    absolute
        .flat_map(|folder| {
            folder
                .ends_with("shims")
                .then(|| resolved(&folder))
                .flatten()
                .into_iter()
                .chain([folder])
        })
        .collect()
}

/// Where rustup keeps its compilers. Its proxies on `PATH` would look in the bot's own home.
pub(super) fn rustup_home() -> Option<PathBuf> {
    let home = env::var_os("RUSTUP_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".rustup")));
    home.filter(|home| home.join("toolchains").is_dir())
}

/// The system's programs and libraries, and the installations of those on `PATH`.
pub(super) fn system(search_path: &[PathBuf]) -> Vec<PathBuf> {
    let mut readable: Vec<PathBuf> = SYSTEM_FILES.iter().map(Into::into).collect();
    readable.extend(
        ["/", "/usr", "/usr/local"]
            .iter()
            .flat_map(|prefix| PARTS.map(|part| Path::new(prefix).join(part))),
    );
    readable.extend(rustup_home());
    let is_settings = |name: &str| ["java-", "python3"].iter().any(|start| name.starts_with(start));
    readable.extend(
        children(Path::new("/etc")).filter(|path| {
            path.file_name().is_some_and(|name| is_settings(&name.to_string_lossy()))
        }),
    );
    for folder in search_path {
        if folder.ends_with("shims") {
            readable.extend(
                ["shims", "libexec", "plugins", "pyenv.d", "versions", "version"]
                    .map(|part| folder.with_file_name(part)),
            );
        } else if folder.ends_with("bin") || folder.ends_with("sbin") {
            readable.push(folder.clone());
            readable
                .extend(PROGRAMS.iter().flat_map(|program| installation_of(&folder.join(program))));
        }
    }
    readable
}

/// The Python, conda, JDK, Go or Node installation that `program` is in, and the one that it was made from.
/// A stranger chooses `program`, so nothing is given for a folder that is not plainly one.
pub(super) fn installation_of(program: &Path) -> Vec<PathBuf> {
    let prefix = |program: &Path| program.parent()?.parent()?.canonicalize().ok();
    let mut prefixes: Vec<_> =
        [prefix(program), program.canonicalize().ok().and_then(|real| prefix(&real))]
            .into_iter()
            .flatten()
            .collect();
    prefixes.extend(prefixes.first().and_then(|environment| base_of(environment)));
    let parts = prefixes.iter().filter(|prefix| is_an_installation(prefix)).flat_map(|prefix| {
        // A home folder can be a prefix too, and keeps private things in `share`.
        let is_shared = |part: &&str| *part != "share" || prefix.join("conda-meta").is_dir();
        let own = toolchain_parts(prefix).unwrap_or_default();
        let own = own.iter().copied().chain(Some("pyvenv.cfg"));
        PARTS.into_iter().filter(is_shared).chain(own).map(|part| prefix.join(part))
    });
    parts.filter(|part| fs::symlink_metadata(part).is_ok_and(|found| !found.is_symlink())).collect()
}

/// What it takes to run `program` and nothing else: itself, and the libraries that it may be linked with.
pub(crate) fn libraries_of(program: &Path) -> Vec<PathBuf> {
    let is_library = |path: &PathBuf| !path.ends_with("bin") && !path.ends_with("sbin");
    let system = ["/", "/usr", "/usr/local"]
        .iter()
        .flat_map(|prefix| PARTS.map(|part| Path::new(prefix).join(part)));
    let settings = ["/etc/ld.so.cache", "/dev/null", "/nix/store"].map(PathBuf::from);
    let libraries = system.chain(installation_of(program)).filter(is_library);
    libraries.chain(settings).chain([program.into()]).collect()
}

/// The environments directly inside a bot's folder.
pub(super) fn environments_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    children(folder)
        .filter(|path| path.join("pyvenv.cfg").is_file() || path.join("conda-meta").is_dir())
}

fn base_of(environment: &Path) -> Option<PathBuf> {
    let path = environment.join("pyvenv.cfg");
    let is_small_file =
        fs::metadata(&path).is_ok_and(|found| found.is_file() && found.len() < 1 << 16);
    let settings = is_small_file.then(|| fs::read_to_string(path).ok())??;
    let (_, home) = settings
        .lines()
        .filter_map(|line| line.split_once('='))
        .find(|(key, _)| key.trim() == "home")?;
    Path::new(home.trim()).parent()?.canonicalize().ok()
}

fn toolchain_parts(prefix: &Path) -> Option<&'static [&'static str]> {
    TOOLCHAINS.iter().find(|(mark, _)| prefix.join(mark).is_file()).map(|&(_, parts)| parts)
}

fn is_an_installation(prefix: &Path) -> bool {
    toolchain_parts(prefix).is_some()
        || prefix.join("pyvenv.cfg").is_file()
        || prefix.join("conda-meta").is_dir()
        || children(&prefix.join("lib")).any(|library| library.join("os.py").is_file())
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|item| item.path())
}
