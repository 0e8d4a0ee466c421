//! JavaScript's values as plain data, and back.

use hilltop_engine::calls::{Collection, MAX_DEPTH, Reader, Token, Writer};
use rquickjs::object::Property;
use rquickjs::{Array, Coerced, Error, Function, IntoJs, Object, Type, Value};

const MAX_SAFE_INTEGER: f64 = (1u64 << 53) as f64;
/// What a command wraps round a value must still fit.
const SPARE_DEPTH: usize = 2;

pub(super) enum EncodeError {
    /// A getter or the like has thrown.
    Thrown(Error),
    NotPlainData(String),
}

impl From<Error> for EncodeError {
    fn from(error: Error) -> Self {
        Self::Thrown(error)
    }
}

/// It holds what `functions.js` gives.
pub(super) struct Codec<'js>(pub(super) Object<'js>);

impl<'js> Codec<'js> {
    pub(super) fn encode(&self, value: Value<'js>, limit: usize) -> Result<Vec<u8>, EncodeError> {
        let mut out = Writer(Vec::with_capacity(128));
        self.write(value, &mut out, limit, SPARE_DEPTH).map(|()| out.0)
    }

    fn write(
        &self,
        value: Value<'js>,
        out: &mut Writer,
        limit: usize,
        depth: usize,
    ) -> Result<(), EncodeError> {
        let refuse = |cause: &str| Err(EncodeError::NotPlainData(cause.into()));
        match value.type_of() {
            _ if depth > MAX_DEPTH => return refuse("it holds itself, or is nested too deeply"),
            Type::Undefined | Type::Uninitialized => _ = out.undefined(),
            Type::Null => _ = out.null(),
            Type::Bool => _ = out.bool(value.get()?),
            Type::Int | Type::Float => match value.as_number().unwrap_or_default() {
                whole
                    if whole.abs() <= MAX_SAFE_INTEGER
                        && (whole as i64 as f64).to_bits() == whole.to_bits() =>
                {
                    _ = out.integer(whole as i64)
                }
                number => _ = out.float(number),
            },
            Type::BigInt => _ = out.big_int(&value.get::<Coerced<String>>()?),
            Type::String => _ = out.text(&rquickjs::String::from_value(value)?.to_string_lossy()?),
            Type::Array => {
                self.write_items(Collection::List, Array::from_value(value)?, out, limit, depth)?
            }
            Type::Function | Type::Constructor => return refuse("a function is not plain data"),
            Type::Promise => return refuse("a promise is not plain data"),
            _ if value.is_object() => {
                let simplified: Array = self.0.get::<_, Function>("simplify")?.call((value,))?;
                let contents: Value = simplified.get(1)?;
                match &*simplified.get::<String>(0)? {
                    "Map" => {
                        self.write_items(Collection::Map, contents.get()?, out, limit, depth)?
                    }
                    "Set" => {
                        self.write_items(Collection::Set, contents.get()?, out, limit, depth)?
                    }
                    "other" => self.write(contents, out, limit, depth + 1)?,
                    "iterator" => return refuse("an iterator is not plain data"),
                    _ => {
                        out.dictionary();
                        for member in contents.get::<Object>()?.props::<rquickjs::String, Value>() {
                            // Methods are left behind, as in JSON.
                            if let (key, item) = member?
                                && !item.is_function()
                            {
                                self.write(
                                    item,
                                    out.text(&key.to_string_lossy()?),
                                    limit,
                                    depth + 1,
                                )?;
                            }
                        }
                        out.end();
                    }
                }
            }
            other => return refuse(&format!("a {other} is not plain data")),
        }
        if out.0.len() > limit {
            refuse(&format!("it is larger than {} MiB", limit >> 20))
        } else {
            Ok(())
        }
    }

    fn write_items(
        &self,
        kind: Collection,
        items: Array<'js>,
        out: &mut Writer,
        limit: usize,
        depth: usize,
    ) -> Result<(), EncodeError> {
        // `Array::len` panics at a length that needs 32 bits.
        let length =
            items.as_object().get::<_, f64>(rquickjs::atom::PredefinedAtom::Length)? as usize;
        out.collection(kind, length);
        (0..length).try_for_each(|index| self.write(items.get(index)?, out, limit, depth + 1))
    }

    /// The host has made sure that the bytes are sound.
    pub(super) fn decode(&self, reader: &mut Reader) -> rquickjs::Result<Value<'js>> {
        let ctx = self.0.ctx();
        match reader.token().map_err(|_| Error::Unknown)? {
            Token::Null => Ok(Value::new_null(ctx.clone())),
            Token::Bool(value) => value.into_js(ctx),
            Token::Integer(number) => number.into_js(ctx),
            Token::Text(text) => text.into_js(ctx),
            Token::BigInt(digits) => ctx.globals().get::<_, Function>("BigInt")?.call((digits,)),
            Token::Collection(kind, length) => {
                let items = Array::new(ctx.clone())?;
                (0..length).try_for_each(|index| items.set(index, self.decode(reader)?))?;
                match kind {
                    Collection::List | Collection::Tuple => Ok(items.into_value()),
                    _ => {
                        self.0.get::<_, Function>("revive")?.call((kind == Collection::Map, items))
                    }
                }
            }
            Token::Dictionary => {
                let object = Object::new(ctx.clone())?;
                while !reader.is_at_end() {
                    let key = reader.text().map_err(|_| Error::Unknown)?;
                    // Defined and not assigned, so that `__proto__` is a key like any other.
                    object.prop(
                        key,
                        Property::from(self.decode(reader)?).writable().enumerable().configurable(),
                    )?;
                }
                Ok(object.into_value())
            }
            token => Ok(token.number().map_or(Value::new_undefined(ctx.clone()), |number| {
                Value::new_float(ctx.clone(), number)
            })),
        }
    }
}
