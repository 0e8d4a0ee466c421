//! The README's commands run, and the manual's links lead somewhere.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::Folder;

pub(crate) fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn the_readmes_commands_run() {
    let (readme, folder) = (fs::read_to_string(root().join("README.md")).unwrap(), Folder::empty());
    let blocks = readme.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let lines: Vec<_> = blocks
        .flat_map(str::lines)
        .map(|line| line.split('#').next().unwrap().trim())
        .filter(|line| !line.is_empty())
        .collect();
    assert!(lines.len() > 5);
    for line in lines {
        match line.strip_prefix("hilltop ").or(line.strip_prefix("cargo run --release -- ")) {
            Some("serve") => {
                let (mut server, mut greeting) = (folder.start("serve --port 0"), String::new());
                BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
                assert!(greeting.contains("http://127.0.0.1:"), "{greeting}");
            }
            Some(arguments) => {
                let mut command = folder.command(arguments);
                let output =
                    command.env("BROWSER", "true").env("TMPDIR", folder.path("")).output().unwrap();
                assert!(
                    output.status.success(),
                    "{line}: {}",
                    String::from_utf8_lossy(&output.stderr)
                );
            }
            // These two would build and test everything again.
            None => match line.strip_prefix("cargo install --locked --path ") {
                Some(path) => assert!(root().join(path).join("src/main.rs").exists()),
                None => assert_eq!(line, "cargo test"),
            },
        }
    }
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let pages = WalkDir::new(root().join("docs")).into_iter().map(|file| file.unwrap().into_path());
    for page in pages
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([root().join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let found = String::from_utf8_lossy(
                &fs::read(&target).unwrap_or_else(|_| panic!("{link} in {page:?}")),
            )
            .to_lowercase();
            let mut headings = found.lines().filter(|line| line.starts_with('#')).map(|line| {
                line.trim_start_matches(['#', ' '])
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
            });
            assert!(
                anchor.is_empty() || headings.any(|heading| heading == anchor),
                "{link} in {page:?}"
            );
        }
    }
}
