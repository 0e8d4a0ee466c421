//! Numbers in 0..=23 whose range the compiler can see, so that indexing with them is not checked.

use crate::LINES;

macro_rules! digits {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Digit { $($name),* }

        const DIGITS: [Digit; LINES] = [$(Digit::$name),*];
    };
}

digits!(D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 D13 D14 D15 D16 D17 D18 D19 D20 D21 D22 D23);

impl Digit {
    /// Takes `value` modulo 24. A table is quicker than a division or a comparison.
    #[inline(always)]
    pub(super) fn new(value: u8) -> Self {
        static REDUCED: [Digit; 256] = {
            let (mut table, mut value) = ([Digit::D0; 256], 0);
            while value < table.len() {
                table[value] = DIGITS[value % LINES];
                value += 1;
            }
            table
        };
        REDUCED[usize::from(value)]
    }
}

/// Takes `value` modulo 24.
#[inline(always)]
pub(super) fn wrap(value: u8) -> u8 {
    Digit::new(value) as u8
}
