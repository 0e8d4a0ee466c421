//! The JSON that bots are sent, and the JSON that they answer with.

use hilltop_engine::text::shorten;
use serde::Serialize;
use serde_json::{Value, json};

use crate::field::{Cell, Field, Fighter, SIZE};

#[derive(Serialize)]
#[serde(tag = "call", content = "arguments", rename_all = "camelCase")]
pub(crate) enum Message<'a> {
    Callback { player: Player<'a>, fow: Vec<Sighting<'a>>, turn: u32, size: i32 },
    OnAfterMove { x: i32, y: i32, direction: u8 },
    OnHit { target: &'a str, x: i32, y: i32 },
    OnDamage { attacker: &'a str, from: Cell, life: u8, shield: u8 },
    OnKill { target: &'a str },
    OnDead,
}

#[derive(Serialize)]
pub(crate) struct Player<'a> {
    name: &'a str,
    x: i32,
    y: i32,
    direction: u8,
    life: u8,
    shield: u8,
    ap: u8,
}

#[derive(Serialize)]
pub(crate) struct Sighting<'a> {
    x: i32,
    y: i32,
    object: Object<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Object<'a> {
    Wall,
    #[serde(untagged)]
    Bot {
        name: &'a str,
        direction: u8,
        life: u8,
        shield: u8,
    },
}

impl<'a> Message<'a> {
    /// Asks the bot in `seat`, which has `ap` action points left, for an action.
    pub(crate) fn callback(field: &'a Field, seat: usize, ap: u8, turn: u32) -> Self {
        let me = &field.fighters[seat];
        let cells = (0..SIZE).flat_map(|y| (0..SIZE).map(move |x| Cell { x, y }));
        let fow = cells.filter(|&cell| me.sees(cell)).filter_map(|cell| {
            let object = match field.occupant(cell).map(|seat| &field.fighters[seat]) {
                Some(&Fighter { ref name, direction, life, shield, .. }) => {
                    Object::Bot { name, direction, life, shield }
                }
                None => cell.is_wall().then_some(Object::Wall)?,
            };
            Some(Sighting { x: cell.x, y: cell.y, object })
        });
        let &Fighter { ref name, cell: Cell { x, y }, direction, life, shield } = me;
        Self::Callback {
            player: Player { name, x, y, direction, life, shield, ap },
            fow: fow.collect(),
            turn,
            size: SIZE,
        }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a message holds only text and whole numbers")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Move,
    Shoot,
}

/// A well-formed answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub(crate) action: Action,
    pub(crate) target: Cell,
    /// `None` keeps the bot's facing.
    pub(crate) direction: Option<u8>,
}

impl Order {
    /// An error says what is wrong, and quotes the answer.
    pub(crate) fn parse(answer: &[u8]) -> Result<Self, String> {
        let parsed = serde_json::from_slice(answer).map_err(|_| "it is not JSON");
        parsed
            .and_then(|value| Self::from_json(&value))
            .map_err(|cause| format!("{cause}: {}", shorten(&String::from_utf8_lossy(answer), 200)))
    }

    /// The shortest answer that gives this order.
    pub(crate) fn to_json(self) -> Vec<u8> {
        let action = if self.action == Action::Move { "move" } else { "shoot" };
        json!({ "action": action, "options": self.target, "direction": self.direction })
            .to_string()
            .into()
    }

    /// A warning for each part of an answer that has no effect.
    pub(crate) fn ignored_fields(answer: &[u8]) -> Vec<String> {
        let Ok(answer) = serde_json::from_slice::<Value>(answer) else { return Vec::new() };
        let Ok(order) = Self::from_json(&answer) else { return Vec::new() };
        let mut warnings = Vec::new();
        if order.direction.is_none() && !answer["direction"].is_null() {
            let given = answer["direction"].to_string();
            warnings.push(format!(
                "`direction` is {}, and so is ignored; only the numbers 0 to 3 turn a bot",
                shorten(&given, 40)
            ));
        }
        for (object, path, known) in [
            (&answer, "", &["action", "options", "direction"][..]),
            (&answer["options"], "options.", &["x", "y"]),
        ] {
            let keys = object.as_object().into_iter().flat_map(|object| object.keys());
            warnings.extend(keys.filter(|key| !known.contains(&key.as_str())).take(5).map(|key| match key.as_str() {
"direction" => "`direction` is inside `options`, and so is ignored; put it beside `action`".into(),
key => format!("the answer's field `{path}{}` is ignored; the game reads `action`, `options.x`, `options.y` and `direction`", shorten(key, 40)),
}));
        }
        warnings
    }

    fn from_json(answer: &Value) -> Result<Self, &'static str> {
        let action = match answer["action"].as_str() {
            Some("move") => Action::Move,
            Some("shoot") => Action::Shoot,
            _ => return Err(r#"`action` must be "move" or "shoot""#),
        };
        // A number too large for the type becomes the largest one, which is as far off the field.
        let whole = |value: &Value| {
            value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i32)
        };
        let (x, y) = whole(&answer["options"]["x"])
            .zip(whole(&answer["options"]["y"]))
            .ok_or("`options` must hold whole numbers `x` and `y`")?;
        let direction = whole(&answer["direction"]).filter(|direction| (0..4).contains(direction));
        Ok(Self {
            action,
            target: Cell { x, y },
            direction: direction.map(|direction| direction as u8),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn fields_that_have_no_effect_are_named() {
        for (rest, expected) in [
            (r#"}, "direction": 3"#, &[][..]),
            (r#"}, "direction": null"#, &[]),
            (r#"}, "direction": "1""#, &[r#"`direction` is "1""#]),
            (r#"}, "direction": 4"#, &["`direction` is 4"]),
            (r#", "direction": 1}"#, &["`direction` is inside `options`"]),
            (
                r#", "z": 1}, "dir": 1"#,
                &["the answer's field `dir`", "the answer's field `options.z`"],
            ),
        ] {
            let warnings = Order::ignored_fields(
                format!(r#"{{"action": "move", "options": {{"x": 1, "y": 2{rest}}}"#).as_bytes(),
            );
            assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
            assert!(
                warnings.iter().zip(expected).all(|(warning, start)| warning.starts_with(start)),
                "{warnings:?}"
            );
        }
    }

    #[test]
    fn a_shortened_answer_is_valid_exactly_if_the_whole_was() {
        let padding = " ".repeat(300);
        let shortened =
            |answer: String| Order::parse(&crate::GAME.shorten_answer(answer.as_bytes()).unwrap());
        let order = r#"{"action": "shoot", "options": {"x": 1e99, "y": 2}, "direction": 1}"#;
        assert_eq!(
            shortened(format!("{order}{padding}")).unwrap().to_json(),
            Order::parse(order.as_bytes()).unwrap().to_json()
        );
        assert!(shortened(format!("{order}{padding}junk")).is_err());
    }
}
