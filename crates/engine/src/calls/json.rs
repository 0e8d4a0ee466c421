//! Plain data to JSON and back, which is how it passes from one language to another.

use std::fmt::{self, Write};

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Collection, MAX_DEPTH, Malformed, Reader, Token, Writer};

/// Tuples and sets become lists, keys become text, and what JSON lacks becomes null.
pub fn to_json(data: &[u8]) -> Result<String, Malformed> {
    let mut printer = Printer { reader: Reader::new(data), text: String::new(), is_strict: true };
    printer.value(0).map(|()| printer.text)
}

/// For people. It is JSON with spaces, but for `NaN`, `undefined` and the like.
pub fn to_display(data: &[u8]) -> String {
    let mut printer = Printer { reader: Reader::new(data), text: String::new(), is_strict: false };
    printer.value(0).map_or_else(|_| "(not plain data)".into(), |()| printer.text)
}

struct Printer<'a> {
    reader: Reader<'a>,
    text: String,
    is_strict: bool,
}

impl Printer<'_> {
    fn put(&mut self, text: impl fmt::Display) {
        let _ = write!(self.text, "{text}");
    }

    fn separate(&mut self, mark: char) {
        if !self.text.ends_with(['[', '{']) {
            self.text.extend([mark].into_iter().chain((!self.is_strict).then_some(' ')));
        }
    }

    fn value(&mut self, depth: usize) -> Result<(), Malformed> {
        match self.reader.token()? {
            _ if depth > MAX_DEPTH => return Err(Malformed),
            Token::End => return Err(Malformed),
            Token::Undefined if !self.is_strict => self.put("undefined"),
            Token::Undefined | Token::Null => self.put("null"),
            Token::Bool(value) => self.put(value),
            Token::Integer(number) => self.put(number),
            Token::BigInt(digits) => self.put(digits),
            long if let Some(whole) = long.whole() => self.put(whole),
            Token::Text(text) => self.put(serde_json::Value::from(text)),
            Token::Bytes(bytes) => self.put(serde_json::Value::from(bytes)),
            Token::Collection(Collection::Map, length) => {
                self.text.push('{');
                for _ in 0..length {
                    self.reader.list()?;
                    self.member(depth + 1)?;
                }
                self.text.push('}');
            }
            Token::Collection(_, length) => {
                self.text.push('[');
                for _ in 0..length {
                    self.separate(',');
                    self.value(depth + 1)?;
                }
                self.text.push(']');
            }
            Token::Dictionary => {
                self.text.push('{');
                while !self.reader.is_at_end() {
                    self.member(depth + 1)?;
                }
                self.text.push('}');
            }
            token => match token.number().unwrap_or_default() {
                number if number.is_finite() || self.is_strict => {
                    self.put(serde_json::Value::from(number))
                }
                number if number.is_nan() => self.put("NaN"),
                number => self.put(if number > 0.0 { "Infinity" } else { "-Infinity" }),
            },
        }
        Ok(())
    }

    fn member(&mut self, depth: usize) -> Result<(), Malformed> {
        let before = self.text.len();
        self.separate(',');
        let start = self.text.len();
        // Not as strict JSON, as keys within keys would then be quoted over and over.
        let is_strict = std::mem::replace(&mut self.is_strict, false);
        self.value(depth)?;
        self.is_strict = is_strict;
        if is_strict && !self.text[start..].starts_with('"') {
            let key = self.text.split_off(start);
            self.put(serde_json::Value::from(key));
        }
        self.separate(':');
        let is_undefined = { self.reader }.token()? == Token::Undefined;
        self.value(depth)?;
        if is_undefined && is_strict {
            self.text.truncate(before);
        }
        Ok(())
    }
}

/// An object's keys keep their order.
pub fn from_json(json: &[u8]) -> Result<Vec<u8>, serde_json::Error> {
    let (mut writer, mut parser) = (Writer::default(), serde_json::Deserializer::from_slice(json));
    Transcoder(&mut writer).deserialize(&mut parser)?;
    parser.end().map(|()| writer.0)
}

struct Transcoder<'a>(&'a mut Writer);

impl<'de> DeserializeSeed<'de> for Transcoder<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($kind:ty) => $write:ident),+) => {
        $(fn $visit<E>(self, value: $kind) -> Result<(), E> {
            self.0.$write(value);
            Ok(())
        })+
    };
}

impl<'de> Visitor<'de> for Transcoder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars!(
        visit_bool(bool) => bool, visit_i64(i64) => integer, visit_u64(u64) => integer,
        visit_f64(f64) => float, visit_str(&str) => text
    );

    fn visit_unit<E>(self) -> Result<(), E> {
        self.0.null();
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (start, mut length) = (self.0.collection(Collection::List, 0).0.len(), 0u32);
        while items.next_element_seed(Transcoder(self.0))?.is_some() {
            length += 1;
        }
        self.0.0[start - 4..start].copy_from_slice(&length.to_le_bytes());
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        self.0.dictionary();
        while members.next_key_seed(Transcoder(self.0))?.is_some() {
            members.next_value_seed(Transcoder(self.0))?;
        }
        self.0.end();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_comes_back_as_it_went_in() {
        let json = r#"{"z":[1,-2.5,1.0,9007199254740993,"é\n[",null,true,[],{}],"a":{"b":1e+300}}"#;
        assert_eq!(to_json(&from_json(json.as_bytes()).unwrap()).unwrap(), json);
    }

    #[test]
    fn what_json_lacks_is_shown_to_people_alone() {
        let mut data = Writer::default();
        data.dictionary().text("gone").undefined().integer(7).float(f64::NAN);
        data.collection(Collection::Tuple, 1)
            .null()
            .collection(Collection::Set, 1)
            .undefined()
            .end();
        assert_eq!(to_json(&data.0).unwrap(), r#"{"7":null,"[null]":[null]}"#);
        assert_eq!(to_display(&data.0), r#"{"gone": undefined, 7: NaN, [null]: [undefined]}"#);
    }
}
