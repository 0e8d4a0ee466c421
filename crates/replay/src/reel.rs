//! A film as the bytes that the viewer reads.

use hilltop_engine::{Film, Remark, Score};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::ReplayError;
use crate::section::{FILM, put_counted, take_counted};

pub(crate) fn wind(film: &Film) -> Vec<u8> {
    #[derive(Serialize)]
    struct Index<'a> {
        lengths: Vec<usize>,
        remarks: Vec<&'a [Remark]>,
        scene: &'a serde_json::Value,
        scores: Vec<&'a [Score]>,
        turns: Vec<u32>,
    }
    let frames = film.frames.iter();
    let columns =
        frames.map(|frame| (frame.bytes.len(), &frame.remarks[..], &frame.scores[..], frame.turn));
    let (lengths, remarks, scores, turns) = columns.collect();
    let index = serde_json::to_vec(&Index { lengths, remarks, scene: &film.scene, scores, turns });
    let mut reel = Vec::new();
    put_counted(&mut reel, &index.expect("an index holds only text and numbers"));
    film.frames.iter().for_each(|frame| reel.extend(&frame.bytes));
    reel
}

/// Whether the frames fit their index. What they mean is for the game's renderer to judge.
pub(crate) fn check(mut reel: &[u8]) -> Result<(), ReplayError> {
    #[derive(Deserialize)]
    struct Index {
        turns: Vec<IgnoredAny>,
        lengths: Vec<u32>,
        scores: Vec<IgnoredAny>,
        remarks: Vec<IgnoredAny>,
    }
    let index = take_counted(&mut reel).ok_or_else(|| FILM.damaged("it has no index"))?;
    let Index { turns, lengths, scores, remarks } =
        serde_json::from_slice(index).map_err(|cause| FILM.damaged(cause))?;
    let is_whole = !lengths.is_empty()
        && [turns, scores, remarks].iter().all(|column| column.len() == lengths.len())
        && lengths.into_iter().map(u64::from).sum::<u64>() == reel.len() as u64;
    is_whole.then_some(()).ok_or_else(|| FILM.damaged("its frames do not fit its index"))
}
