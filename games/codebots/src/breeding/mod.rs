//! The mutations with which `hilltop evolve` breeds programs.

mod genome;
mod grammar;
mod mutation;
mod node;

use std::cell::RefCell;
use std::rc::Rc;

use hilltop_engine::{Breeder, Entry, Rng, Rules};

use self::genome::{Genome, Line};
use self::node::Node;
use crate::GAME;
use crate::cache::Cache;
use crate::edition::Edition;
use crate::language::tree::{Part, Whose};
use crate::language::vocabulary::Meaning;

/// The most copies and turns of the two kinds of short match. They end while the bots are still spreading, since a
/// match that one entry has taken whole says less about how fast it spreads.
const SCREENINGS: [[u32; 2]; 2] = [[5, 500], [10, 800]];

pub(crate) struct Mutator;

/// A few parents have most of the children.
fn read(entry: &Entry, rules: &Rules) -> Option<Rc<Genome>> {
    type Genomes = Cache<([u8; 32], Edition), Option<Rc<Genome>>>;
    thread_local!(static READ: RefCell<Genomes> = Cache::new(100_000).into());
    let edition = Edition::named(rules.edition()).ok()?;
    let make = || Genome::read(entry.bytes(), edition).map(Rc::new);
    READ.with_borrow_mut(|read| {
        read.get_or_make((*entry.content_hash(), edition), entry.size(), make)
    })
}

impl Breeder for Mutator {
    fn mutate(&self, parent: &Entry, mate: &Entry, rules: &Rules, rng: &mut Rng) -> Option<String> {
        let (parent, mate) = (read(parent, rules)?, read(mate, rules)?);
        Some(mutation::mutate(Rc::unwrap_or_clone(parent), &mate, rng)?.to_string())
    }

    /// By the kinds of place that it writes to, and by how many conditions it has.
    fn niche(&self, entry: &Entry, rules: &Rules) -> u32 {
        let Some(genome) = read(entry, rules) else { return 0 };
        let lines = &genome.0;
        let writes = |is_wanted: fn(Meaning) -> bool| {
            lines.iter().any(|line| match (&line.action, line.action.operands()) {
                (Node::Call(Meaning::Copy, _), [_, Node::Call(place, _)]) => is_wanted(*place),
                _ => false,
            })
        };
        let kinds = [
            writes(|place| place == Meaning::Code(Whose::Opponent, Part::Condition)),
            writes(|place| place == Meaning::Code(Whose::Opponent, Part::Action)),
            writes(|place| matches!(place, Meaning::Code(Whose::Own, _))),
            writes(|place| place == Meaning::OVar),
        ];
        let size = lines.iter().filter(|line| line.condition.is_some()).count().min(13) as u32 / 2;
        kinds.iter().fold(size, |niche, &has| 2 * niche + u32::from(has))
    }

    fn screening_rules(&self, rules: &Rules) -> [Rules; 2] {
        SCREENINGS.map(|[copies, turns]| {
            let at_most =
                |name, most: u32| rules.number(name).unwrap_or(most).min(most).to_string();
            let options =
                [("copies", &*at_most("copies", copies)), ("turns", &*at_most("turns", turns))];
            Rules::new(GAME.info(), Some(rules.edition()), &options)
                .unwrap_or_else(|_| rules.clone())
        })
    }

    fn simplifications(&self, entry: &Entry, rules: &Rules) -> Vec<String> {
        let Some(genome) = read(entry, rules) else { return Vec::new() };
        let mut sources = Vec::new();
        let mut add = |change: &dyn Fn(&mut Genome)| {
            let mut simpler = Genome::clone(&genome);
            change(&mut simpler);
            simpler.tidy();
            sources.push(simpler.to_string());
        };
        for (number, line) in genome.0[..genome.length()].iter().enumerate() {
            if !line.is_start() {
                add(&|genome| genome.remove(number));
                add(&|genome| genome.0[number] = Line::FLAG);
                add(&|genome| genome.0[number].condition = None);
            }
            for action in genome.branches(number) {
                add(&|genome| genome.0[number].action = action.clone());
            }
            for (place, (node, sort)) in line.nodes().into_iter().enumerate() {
                for new in mutation::simpler(node, sort) {
                    add(&|genome| genome.0[number].replace_at(place, &new));
                }
            }
        }
        let length = genome.to_string().len();
        sources.retain(|source| source.len() < length);
        sources.sort();
        sources.dedup();
        sources
    }

    /// In `classic` an `If` runs the bot's own line even where it names the opponent's, so it had better say so.
    fn reformat(&self, entry: &Entry, rules: &Rules) -> Option<String> {
        let mut genome = Rc::unwrap_or_clone(read(entry, rules)?);
        for line in genome.0.iter_mut().filter(|_| rules.edition() == Edition::Classic.name()) {
            let Node::Call(Meaning::If, operands) = &mut line.action else { continue };
            for branch in &mut operands[1..] {
                *branch =
                    Node::Call(Meaning::Code(Whose::Own, Part::Action), branch.operands().into());
            }
        }
        Some(genome.to_string())
    }
}

#[cfg(test)]
mod tests;
