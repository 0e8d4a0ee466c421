//! Bundles CodeMirror into `OUT_DIR`. Without npm the bundle is empty, and the editor is a text area.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: [&str; 3] = ["package.json", "package-lock.json", "codemirror.js"];
const BUNDLE: &str = "bundle.js";

fn main() -> io::Result<()> {
    // Setting the variable to anything new makes the next build try again.
    println!("cargo::rerun-if-env-changed=HILLTOP_EDITOR");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for name in SOURCES {
        println!("cargo::rerun-if-changed=editor/{name}");
        fs::copy(Path::new("editor").join(name), folder.join(name))?;
    }
    let install =
        "ci --ignore-scripts --no-audit --no-fund --fetch-retries=0 --fetch-timeout=30000";
    let bundle = format!(
        "exec --no -- esbuild codemirror.js --bundle --minify --format=esm --outfile={BUNDLE}"
    );
    if let Err(cause) = npm(&folder, install).and_then(|()| npm(&folder, &bundle)) {
        println!(
            "cargo::warning=the editor will be a plain text area, as npm did not work: {cause}"
        );
        fs::write(folder.join(BUNDLE), "")?;
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &str) -> io::Result<()> {
    let output = Command::new("npm").args(arguments.split(' ')).current_dir(folder).output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint.lines().next().unwrap_or("it failed");
    output.status.success().then_some(()).ok_or_else(|| io::Error::other(complaint))
}
