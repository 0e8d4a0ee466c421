//! A match's frames as the bytes that the viewer reads.

use hilltop_engine::{Frames, Remark, Score};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::ReplayError;
use crate::section::{FRAMES, put_counted, take_counted};

pub(crate) fn encode(recorded: &Frames) -> Vec<u8> {
    #[derive(Serialize)]
    struct Index<'a> {
        lengths: Vec<usize>,
        remarks: Vec<&'a [Remark]>,
        scene: &'a serde_json::Value,
        scores: Vec<&'a [Score]>,
        turns: Vec<u32>,
    }

    let columns = recorded
        .frames
        .iter()
        .map(|frame| (frame.bytes.len(), &frame.remarks[..], &frame.scores[..], frame.turn));
    let (lengths, remarks, scores, turns) = columns.collect();
    let index =
        serde_json::to_vec(&Index { lengths, remarks, scene: &recorded.scene, scores, turns });
    let mut bytes = Vec::new();
    put_counted(&mut bytes, &index.expect("an index holds only text and numbers"));
    recorded.frames.iter().for_each(|frame| bytes.extend(&frame.bytes));
    bytes
}

/// Whether the frames fit their index. What they mean is for the game's renderer to judge.
pub(crate) fn check(mut bytes: &[u8]) -> Result<(), ReplayError> {
    #[derive(Deserialize)]
    struct Index {
        turns: Vec<IgnoredAny>,
        lengths: Vec<u32>,
        scores: Vec<IgnoredAny>,
        remarks: Vec<IgnoredAny>,
    }
    let index = take_counted(&mut bytes).ok_or_else(|| FRAMES.damaged("it has no index"))?;
    let Index { turns, lengths, scores, remarks } =
        serde_json::from_slice(index).map_err(|cause| FRAMES.damaged(cause))?;
    let is_whole = !lengths.is_empty()
        && [turns, scores, remarks].iter().all(|column| column.len() == lengths.len())
        && lengths.into_iter().map(u64::from).sum::<u64>() == bytes.len() as u64;
    is_whole.then_some(()).ok_or_else(|| FRAMES.damaged("its frames do not fit its index"))
}

/// Each frame's turn and bytes.
pub(crate) fn split(mut bytes: &[u8]) -> Result<Vec<(u32, &[u8])>, ReplayError> {
    #[derive(Deserialize)]
    struct Index {
        turns: Vec<u32>,
        lengths: Vec<usize>,
    }
    let index = take_counted(&mut bytes).ok_or_else(|| FRAMES.damaged("it has no index"))?;
    let Index { turns, lengths } =
        serde_json::from_slice(index).map_err(|cause| FRAMES.damaged(cause))?;
    Ok(turns
        .into_iter()
        .zip(lengths.into_iter().map_while(|length| bytes.split_off(..length)))
        .collect())
}

/// The same frames, with `edit` applied to their scene, and with only the logs and faults of the seats that `is_shown`.
pub(crate) fn censor(
    mut bytes: &[u8],
    edit: impl FnOnce(&mut serde_json::Value),
    is_shown: impl Fn(usize) -> bool,
) -> Result<Vec<u8>, ReplayError> {
    #[derive(Serialize, Deserialize)]
    struct Index {
        lengths: Vec<usize>,
        remarks: Vec<Vec<Written>>,
        scene: serde_json::Value,
        scores: Vec<Vec<Score>>,
        turns: Vec<u32>,
    }
    #[derive(Serialize, Deserialize)]
    struct Written {
        turn: u32,
        seat: Option<usize>,
        kind: String,
        text: String,
    }
    let index = take_counted(&mut bytes).ok_or_else(|| FRAMES.damaged("it has no index"))?;
    let mut index: Index = serde_json::from_slice(index).map_err(|cause| FRAMES.damaged(cause))?;
    edit(&mut index.scene);
    for remarks in &mut index.remarks {
        remarks.retain_mut(|remark| match &*remark.kind {
            kind if kind == "event" || remark.seat.is_some_and(&is_shown) => true,
            "fault" => {
                // Its kind comes before the first colon, and the bot's own words after it.
                remark.text.truncate(remark.text.find(':').unwrap_or(remark.text.len()));
                true
            }
            _ => false,
        });
    }
    let mut censored = Vec::new();
    put_counted(&mut censored, &serde_json::to_vec(&index).map_err(|cause| FRAMES.damaged(cause))?);
    censored.extend(bytes);
    Ok(censored)
}
