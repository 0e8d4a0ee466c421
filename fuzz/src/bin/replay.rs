//! A replay file is refused, or else it makes a page and is written out again whole.
#![no_main]

use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use hilltop_engine::Request;
use hilltop_replay::{Replay, Sources};

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// Takes the lines for a header, an index, frames and a tape, so that mutations get past the checksums.
fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut lines = bytes.splitn(4, |&byte| byte == b'\n');
    let [header, index, frames, tape] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    let sections =
        [header.into(), [tape, &[0]].concat(), [&counted(index), frames].concat()].map(|section| {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
            encoder.write_all(&section).unwrap();
            counted(&encoder.finish().unwrap())
        });
    [Replay::MAGIC.as_bytes(), &[1, 0], &sections.concat()].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(replay) = Replay::from_bytes(bytes).or_else(|_| Replay::from_bytes(&packed(bytes)))
    else {
        return;
    };
    let page = replay.page(hilltop_workerwars::GAME.info(), Sources::Included);
    assert_eq!(page.matches("<script").count(), 4);
    assert_eq!(
        Replay::from_bytes(&replay.to_bytes().unwrap()).unwrap().outcome(),
        replay.outcome()
    );
    if let Some(mut bot) = replay.recorded_answers().playback(0) {
        while bot.ask(&Request::new(None, 0, Duration::ZERO)).is_ok() {}
    }
});
