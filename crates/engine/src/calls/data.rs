//! Plain data as bytes.
//!
//! The format is version 2 of Python's `marshal`, which Python reads and writes fastest, less its code
//! objects and with three tags for JavaScript. Recorded answers are in it, so it cannot change.

use super::MAX_DEPTH;

/// The bytes are not plain data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

/// Whose data it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    JavaScript,
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Collection {
    List = b'[',
    Tuple = b'(',
    Set = b'<',
    FrozenSet = b'>',
    /// JavaScript's. Each item is a list of a key and its value.
    Map = b'M',
}

/// A value, or the start of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Undefined,
    Null,
    Bool(bool),
    Integer(i32),
    /// Whether it is negative, and its digits in base 2¹⁵, the lowest first.
    Long(bool, &'a [[u8; 2]]),
    /// JavaScript's, in decimal.
    BigInt(&'a str),
    Float(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// So many values follow.
    Collection(Collection, usize),
    /// Keys and values follow, up to [`Token::End`].
    Dictionary,
    End,
}

impl Token<'_> {
    /// The nearest `f64`, if it is a number.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(number.into()),
            Self::Float(number) => Some(number),
            Self::Long(is_negative, digits) => Some(self.whole().map_or_else(
                || {
                    let digits =
                        digits.iter().rev().map(|&digit| f64::from(u16::from_le_bytes(digit)));
                    let size = digits.fold(0.0, |sum, digit| sum * 32768.0 + digit);
                    if is_negative { -size } else { size }
                },
                |whole| whole as f64,
            )),
            _ => None,
        }
    }

    /// A [`Token::Long`] of up to 120 bits.
    pub(super) fn whole(self) -> Option<i128> {
        let Self::Long(is_negative, digits @ [_, ..]) = self else { return None };
        let size = || {
            digits
                .iter()
                .rev()
                .fold(0, |sum, &digit| sum * 32768 + i128::from(u16::from_le_bytes(digit) & 0x7fff))
        };
        (digits.len() <= 8).then(size).map(|size| if is_negative { -size } else { size })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// What has not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..count).ok_or(Malformed)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        self.take(N)?.try_into().map_err(|_| Malformed)
    }

    /// Each item takes a byte at least, so a count cannot be used to ask for much memory.
    fn count(&mut self) -> Result<usize, Malformed> {
        let count = u32::from_le_bytes(self.array()?) as usize;
        if count <= self.0.len() { Ok(count) } else { Err(Malformed) }
    }

    fn counted(&mut self) -> Result<&'a [u8], Malformed> {
        self.count().and_then(|count| self.take(count))
    }

    #[inline]
    pub fn token(&mut self) -> Result<Token<'a>, Malformed> {
        let text = |bytes| str::from_utf8(bytes).map_err(|_| Malformed);
        Ok(match self.array::<1>()?[0] {
            b'U' => Token::Undefined,
            b'N' => Token::Null,
            b'T' => Token::Bool(true),
            b'F' => Token::Bool(false),
            b'i' => Token::Integer(i32::from_le_bytes(self.array()?)),
            b'l' => {
                let count = i32::from_le_bytes(self.array()?);
                Token::Long(count < 0, self.take(2 * count.unsigned_abs() as usize)?.as_chunks().0)
            }
            b'B' => Token::BigInt(text(self.counted()?)?),
            b'g' => Token::Float(f64::from_le_bytes(self.array()?)),
            b'u' => Token::Text(text(self.counted()?)?),
            b's' => Token::Bytes(self.counted()?),
            b'[' => Token::Collection(Collection::List, self.count()?),
            b'(' => Token::Collection(Collection::Tuple, self.count()?),
            b'<' => Token::Collection(Collection::Set, self.count()?),
            b'>' => Token::Collection(Collection::FrozenSet, self.count()?),
            b'M' => Token::Collection(Collection::Map, self.count()?),
            b'{' => Token::Dictionary,
            b'0' => Token::End,
            _ => return Err(Malformed),
        })
    }

    /// Reads the end of a dictionary, if that comes next.
    pub fn is_at_end(&mut self) -> bool {
        self.0.strip_prefix(b"0").map(|rest| self.0 = rest).is_some()
    }

    /// The length of the list or the tuple that begins here.
    pub fn list(&mut self) -> Result<usize, Malformed> {
        match self.token()? {
            Token::Collection(Collection::List | Collection::Tuple, length) => Ok(length),
            _ => Err(Malformed),
        }
    }

    pub fn index(&mut self) -> Result<usize, Malformed> {
        match self.token()? {
            Token::Integer(number @ 0..) => Ok(number as usize),
            _ => Err(Malformed),
        }
    }

    pub fn text(&mut self) -> Result<&'a str, Malformed> {
        match self.token()? {
            Token::Text(text) => Ok(text),
            _ => Err(Malformed),
        }
    }

    /// The bytes of the next value, if a reader of that `dialect` is sure to take them.
    pub fn value(&mut self, dialect: Dialect) -> Result<&'a [u8], Malformed> {
        let before = self.0;
        self.skip(dialect == Dialect::Python, false, 0)?;
        Ok(&before[..before.len() - self.0.len()])
    }

    fn skip(&mut self, is_python: bool, is_key: bool, depth: usize) -> Result<(), Malformed> {
        use Collection::*;
        let is_sound = match self.token()? {
            _ if depth > MAX_DEPTH => false,
            Token::End => false,
            Token::Undefined => !is_python,
            Token::BigInt(text) => {
                let digits = text.strip_prefix('-').unwrap_or(text);
                !is_python && !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
            }
            Token::Bytes(_) => is_python,
            Token::Long(_, digits) => {
                digits.iter().all(|digit| digit[1] < 0x80)
                    && digits.last().is_some_and(|top| *top != [0, 0])
            }
            Token::Collection(List | Set, _) | Token::Dictionary if is_python && is_key => false,
            Token::Collection(Map, _) if is_python => false,
            Token::Collection(kind, length) => {
                for _ in 0..length {
                    if kind == Map && { *self }.list()? != 2 {
                        return Err(Malformed);
                    }
                    self.skip(is_python, is_key || matches!(kind, Set | FrozenSet), depth + 1)?;
                }
                true
            }
            Token::Dictionary => {
                while !self.is_at_end() {
                    if is_python {
                        self.skip(true, true, depth + 1)
                    } else {
                        self.text().map(drop)
                    }?;
                    self.skip(is_python, false, depth + 1)?;
                }
                true
            }
            _ => true,
        };
        if is_sound { Ok(()) } else { Err(Malformed) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    fn tagged(&mut self, tag: u8, bytes: &[u8]) -> &mut Self {
        self.0.push(tag);
        self.encoded(bytes)
    }

    /// Adds a value that is encoded already.
    pub fn encoded(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn undefined(&mut self) -> &mut Self {
        self.encoded(b"U")
    }

    pub fn null(&mut self) -> &mut Self {
        self.encoded(b"N")
    }

    pub fn bool(&mut self, value: bool) -> &mut Self {
        self.encoded(if value { b"T" } else { b"F" })
    }

    pub fn integer(&mut self, number: impl Into<i128>) -> &mut Self {
        let number = number.into();
        if let Ok(small) = i32::try_from(number) {
            return self.tagged(b'i', &small.to_le_bytes());
        }
        let size = number.unsigned_abs();
        let digits = size.ilog2() / 15 + 1;
        self.tagged(b'l', &(number.signum() as i32 * digits as i32).to_le_bytes());
        self.0.extend(
            (0..digits).flat_map(|place| ((size >> (15 * place)) as u16 & 0x7fff).to_le_bytes()),
        );
        self
    }

    pub fn big_int(&mut self, decimal: &str) -> &mut Self {
        self.tagged(b'B', &(decimal.len() as u32).to_le_bytes()).encoded(decimal.as_bytes())
    }

    pub fn float(&mut self, number: f64) -> &mut Self {
        self.tagged(b'g', &number.to_le_bytes())
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.tagged(b'u', &(text.len() as u32).to_le_bytes()).encoded(text.as_bytes())
    }

    /// So many values must follow.
    pub fn collection(&mut self, kind: Collection, length: usize) -> &mut Self {
        self.tagged(kind as u8, &(length as u32).to_le_bytes())
    }

    /// Keys and values must follow, and then [`Self::end`].
    pub fn dictionary(&mut self) -> &mut Self {
        self.encoded(b"{")
    }

    pub fn end(&mut self) -> &mut Self {
        self.encoded(b"0")
    }

    pub fn finish(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_python(bytes: &[u8]) -> bool {
        Reader::new(bytes).value(Dialect::Python) == Ok(bytes)
    }

    #[test]
    fn what_python_would_choke_on_is_refused() {
        assert!(is_python(b"{(\x01\0\0\0NT0") && is_python(b"l\x01\0\0\0\x01\0"));
        let deep = [b"[\x01\0\0\0".repeat(101), b"N".to_vec()].concat();
        for bytes in [
            &b"{[\0\0\0\0T0"[..],
            b"<\x01\0\0\0(\x01\0\0\0{0",
            b"l\x01\0\0\0\0\0",
            b"l\x01\0\0\0\0\x80",
            b"u\x01\0\0\0\xff",
            b"[\xff\xff\xff\x7f",
            b"c\0\0\0\0",
            b"r\0\0\0\0",
            b"U",
            b"0",
            b"{N",
            &deep,
        ] {
            assert!(!is_python(bytes), "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn a_large_integer_is_written_as_python_writes_it() {
        let bytes = Writer::default().integer(-(1i64 << 40) - 5).finish();
        assert_eq!(bytes, b"l\xfd\xff\xff\xff\x05\0\0\0\0\x04");
        assert_eq!(Reader::new(&bytes).token().unwrap().number(), Some(-1_099_511_627_781.0));
    }
}
