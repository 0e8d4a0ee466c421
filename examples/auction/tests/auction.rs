//! Auction passes Hilltop's checks, and its program is a whole Hilltop.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use hilltop::conformance::Suite;

const PROGRAM: &str = env!("CARGO_BIN_EXE_auction");

#[test]
fn it_passes_the_suite() {
    let suite = Suite::new(hilltop_auction::GAME).program(PROGRAM).set("turns", 120);
    suite.uses_chance().playthroughs("tests/playthroughs").assert_passes();
}

#[test]
fn its_contest_is_stored_verified_and_shown_in_the_workbench() {
    let folder = tempfile::tempdir().unwrap();
    let command = |line: &str| {
        let mut command = Command::new(PROGRAM);
        command.args(line.split(' ')).current_dir(&folder);
        command
    };
    for line in ["run auction --rounds 3 --db my.db", "verify my.db"] {
        let output = command(line).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    let mut server = command("serve --port 0 --db my.db").stdout(Stdio::piped()).spawn().unwrap();
    let mut page = String::new();
    let fetched = (|| {
        let mut greeting = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut greeting)?;
        let mut stream = TcpStream::connect(greeting.split('/').nth(2).unwrap_or_default())?;
        stream.write_all(b"GET /auction HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
        stream.read_to_string(&mut page)
    })();
    server.kill().and(server.wait()).and(fetched).unwrap();
    assert!(
        page.contains("Auction, standard edition: 3 rounds") && page.contains("Picker"),
        "{page}"
    );
}
