//! A film as the bytes that the viewer reads.

use hilltop_engine::{Film, Frame};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::ReplayError;
use crate::section::{FILM, put_counted, take_counted};

pub(crate) fn wind(film: &Film) -> Vec<u8> {
    fn each<'a, T>(film: &'a Film, part: impl Fn(&'a Frame) -> T) -> Vec<T> {
        film.frames.iter().map(part).collect()
    }
    let index = json!({
        "scene": film.scene,
        "turns": each(film, |frame| frame.turn),
        "lengths": each(film, |frame| frame.bytes.len()),
        "scores": each(film, |frame| &frame.scores),
        "remarks": each(film, |frame| &frame.remarks),
    });
    let mut reel = Vec::new();
    put_counted(&mut reel, index.to_string().as_bytes());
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
