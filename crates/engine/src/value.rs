//! The value of an option.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use serde::{Serialize, Serializer};

const MAX_TEXT_BYTES: usize = 1000;

/// The value of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// Of an [`OptionValues::Number`](crate::OptionValues::Number).
    Number(u32),
    /// Of an [`OptionValues::Choice`](crate::OptionValues::Choice).
    Choice(&'static str),
    /// Any whole number.
    Integer(i64),
    /// Any finite number.
    Real(Real),
    /// True or false.
    Flag(bool),
    /// Any text of up to 1,000 bytes.
    Text(&'static str),
}

/// A finite `f64`, which can therefore be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Real(u64);

impl From<Real> for f64 {
    fn from(real: Real) -> Self {
        Self::from_bits(real.0)
    }
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((*self).into())
    }
}

impl Value {
    /// `None` unless the number is finite.
    pub fn real(number: f64) -> Option<Self> {
        number.is_finite().then(|| Self::Real(Real((number + 0.0).to_bits())))
    }

    /// `None` if the text is too long. Its memory is never freed, but equal texts share it.
    pub fn text(text: &str) -> Option<Self> {
        static INTERNED: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let text = Some(text).filter(|text| text.len() <= MAX_TEXT_BYTES)?;
        let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        let text = interned.get(text).copied().unwrap_or_else(|| String::leak(text.into()));
        interned.insert(text);
        Some(Self::Text(text))
    }

    /// A value of the same kind. A number stays whole if it can, as Python tells 1 from 1.0.
    pub(crate) fn parse_alike(self, text: &str) -> Option<Self> {
        let number = text.parse::<f64>().ok();
        match self {
            Self::Number(_) | Self::Integer(_) => {
                let whole = number.filter(|number| number.fract() == 0.0 && number.abs() < 1e18);
                let whole = text.parse().ok().or(whole.map(|whole| whole as i64));
                whole.map(Self::Integer).or_else(|| Self::real(number?))
            }
            Self::Real(_) => Self::real(number?),
            Self::Flag(_) => text.to_ascii_lowercase().parse().ok().map(Self::Flag),
            Self::Choice(_) | Self::Text(_) => Self::text(text),
        }
    }

    /// What [`Self::parse_alike`] takes.
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Number(_) | Self::Integer(_) | Self::Real(_) => "a number",
            Self::Flag(_) => "true or false",
            Self::Choice(_) | Self::Text(_) => "text of up to 1,000 bytes",
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => number.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Real(real) => fmt::Debug::fmt(&f64::from(real), f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Choice(text) | Self::Text(text) => text.fmt(f),
        }
    }
}
