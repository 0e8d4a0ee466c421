//! Numbers every distinct condition and action in a match.
//!
//! `Copy` moves code but never creates it, so a line is two small ids, and comparing by text is
//! comparing ids.

use std::cell::OnceCell;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::LINES;
use crate::code::{Code, Id};
use crate::edition::Edition;
use crate::language::tree::{Action, Condition, Half, Part, Program, Whose};

/// Names an entry, by its seat.
pub(crate) type Seat = u16;

pub(crate) struct CodeTable {
    pub(crate) conditions: Vec<Rc<Half<Condition>>>,
    pub(crate) actions: Vec<Rc<Half<Action>>>,
    /// For each action, the entry that owns it, if it is a flag.
    pub(crate) flag_owners: Vec<Option<Seat>>,
    /// Each entry's program as it was loaded, and its `Start` line.
    pub(crate) programs: Vec<(Code, u8)>,
    /// The bot's own marks that an `If` can see: all of them or, in `classic`, none.
    pub(crate) marks_visible_to_if: u64,
    /// By whose, part and id: a number that is the same for equal types. Few matches ask for it.
    types: OnceCell<[[Vec<u32>; 2]; 2]>,
    edition: Edition,
}

impl CodeTable {
    pub(crate) fn new(programs: &[Program], edition: Edition) -> Self {
        let most = programs.len() * LINES;
        let mut code_table = Self {
            conditions: Vec::with_capacity(most),
            actions: Vec::with_capacity(most),
            flag_owners: Vec::with_capacity(most),
            programs: Vec::with_capacity(programs.len()),
            marks_visible_to_if: if edition == Edition::Standard { u64::MAX } else { 0 },
            types: OnceCell::new(),
            edition,
        };
        let mut conditions = FxHashMap::with_capacity_and_hasher(most, FxBuildHasher);
        let mut actions = FxHashMap::with_capacity_and_hasher(most, FxBuildHasher);
        for (seat, program) in (0..).zip(programs) {
            let mut code = Code::BLANK;
            for (number, line) in (0..LINES as u8).zip(&program.lines) {
                // Most lines have none, and `memcmp` is slow on an empty string's dangling pointer.
                let text = Some(&line.condition.text).filter(|text| !text.is_empty());
                let id = intern(&mut conditions, text);
                if id == code_table.conditions.len() {
                    code_table.conditions.push(line.condition.clone());
                }
                code.set(Part::Condition, number, id as Id);

                let owner = (line.action.tree == Action::Flag).then_some(seat);
                let id = intern(&mut actions, (&line.action.text, owner, line.odd_flag));
                if id == code_table.actions.len() {
                    code_table.actions.push(line.action.clone());
                    code_table.flag_owners.push(owner);
                }
                code.set(Part::Action, number, id as Id);
            }
            code_table.programs.push((code, program.start));
        }
        code_table
    }

    /// What `Type`, `CondType`, `OType` or `OCondType` gives for the code `id`.
    pub(crate) fn type_of(&self, whose: Whose, part: Part, id: Id) -> u32 {
        self.types.get_or_init(|| self.number_types())[whose as usize][part as usize]
            [usize::from(id)]
    }

    pub(crate) fn text(&self, part: Part, id: Id) -> &str {
        match part {
            Part::Action => &self.actions[usize::from(id)].text,
            Part::Condition => &self.conditions[usize::from(id)].text,
        }
    }

    fn number_types(&self) -> [[Vec<u32>; 2]; 2] {
        let mut types = FxHashMap::default();
        [Whose::Own, Whose::Opponent].map(|whose| {
            [(Part::Action, self.actions.len()), (Part::Condition, self.conditions.len())].map(
                |(part, count)| {
                    let keys = (0..count as Id).map(|id| self.type_key(whose, part, id));
                    keys.map(|key| intern(&mut types, key) as u32).collect()
                },
            )
        })
    }

    /// A type as text, and with the flag's id where each flag is a type of its own.
    fn type_key(&self, whose: Whose, part: Part, id: Id) -> (&str, Option<Id>) {
        let text = self.text(part, id);
        let name = text.split_once('(').map_or(text, |(name, _)| name);
        match (self.edition, whose, part) {
            (Edition::Standard, ..) => (name, None),
            (Edition::Classic, ..) if text == "flag" => (text, Some(id)),
            (Edition::Classic, Whose::Own, Part::Action) => (name, None),
            (Edition::Classic, ..) => (text, None),
        }
    }
}

/// The number of `key`: the next free one if it is new.
fn intern<K: Eq + Hash>(numbers: &mut FxHashMap<K, usize>, key: K) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}
