//! Whose match is next. Accounts take turns by the time that their matches take (start-time fair queueing).

use std::collections::{BTreeMap, VecDeque};

use hilltop_contest::GroupId;

/// A new version's first round is charged this share of its time, so that it soon has a place.
const FIRST_ROUND_SHARE: f64 = 0.25;
const MIN_SECONDS: f64 = 0.001;

/// An account's number, or 0 for the followed source and for matches that are everyone's.
pub(super) type Payer = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// A group is to have had so many rounds.
    Group(GroupId, u32),
    Try(u64),
}

#[derive(Default)]
struct Line {
    tasks: VecDeque<Task>,
    /// The time that it has been charged.
    clock: f64,
    in_play: usize,
    /// What its last match was charged.
    estimate: f64,
}

#[derive(Default)]
pub(super) struct Queue {
    lines: BTreeMap<Payer, Line>,
    /// The clock of the line that was last served. One that has been idle starts here, and so saves up nothing.
    clock: f64,
}

impl Queue {
    fn line(&mut self, payer: Payer) -> &mut Line {
        let line = self.lines.entry(payer).or_default();
        line.clock = line.clock.max(self.clock);
        line
    }

    pub(super) fn push(&mut self, payer: Payer, task: Task) {
        match task {
            Task::Group(..) => self.line(payer).tasks.push_back(task),
            // Someone is waiting for it.
            Task::Try(_) => self.line(payer).tasks.push_front(task),
        }
    }

    pub(super) fn clear_groups(&mut self) {
        self.lines
            .values_mut()
            .for_each(|line| line.tasks.retain(|task| matches!(task, Task::Try(_))));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines.values().all(|line| line.tasks.is_empty())
    }

    /// The task whose turn it is. It stays until it is [removed](Self::remove_first).
    pub(super) fn next(&mut self) -> Option<(Payer, Task)> {
        let due = |line: &Line| line.clock + line.in_play as f64 * line.estimate.max(MIN_SECONDS);
        let waiting = self.lines.iter().filter(|(_, line)| !line.tasks.is_empty());
        let (&payer, line) = waiting.min_by(|(_, a), (_, b)| due(a).total_cmp(&due(b)))?;
        self.clock = self.clock.max(line.clock);
        Some((payer, *line.tasks.front()?))
    }

    pub(super) fn remove_first(&mut self, payer: Payer) {
        self.line(payer).tasks.pop_front();
    }

    pub(super) fn began(&mut self, payer: Payer) {
        self.line(payer).in_play += 1;
    }

    pub(super) fn ended(&mut self, payer: Payer, seconds: f64, is_first_round: bool) {
        let line = self.lines.entry(payer).or_default();
        line.estimate =
            seconds.max(MIN_SECONDS) * if is_first_round { FIRST_ROUND_SHARE } else { 1.0 };
        (line.clock, line.in_play) = (line.clock + line.estimate, line.in_play.saturating_sub(1));
    }

    pub(super) fn forget_matches(&mut self) {
        self.lines.values_mut().for_each(|line| line.in_play = 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays so many matches one at a time, and counts them by payer. Each takes its payer's number in seconds.
    fn play(queue: &mut Queue, matches: usize) -> BTreeMap<Payer, usize> {
        let mut counts = BTreeMap::new();
        for _ in 0..matches {
            let (payer, _) = queue.next().unwrap();
            queue.began(payer);
            queue.ended(payer, payer as f64, false);
            *counts.entry(payer).or_default() += 1;
        }
        counts
    }

    #[test]
    fn accounts_get_equal_time_however_slow_their_bots_and_whenever_they_come() {
        let mut queue = Queue::default();
        (0..50).for_each(|number| queue.push(10, Task::Try(number)));
        play(&mut queue, 100);
        queue.push(1, Task::Try(0));
        assert_eq!(queue.next().unwrap().0, 1);
        assert_eq!(play(&mut queue, 110), BTreeMap::from([(1, 101), (10, 9)]));
    }
}
