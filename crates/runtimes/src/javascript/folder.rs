//! The files of a bot's folder, as `import`, `require` and `importScripts` find them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use hilltop_engine::text::{decode, shorten};
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::module::Declared;
use rquickjs::{Ctx, Exception, Module, Object, Result, TypedArray};
use serde_bytes::ByteBuf;

use super::native::native;
use super::our_module::OurModule;
use super::vm::{is_classic_script, run_script};

static REQUIRE: OurModule = OurModule::new(include_str!("../../js/require.js"));

/// Node's modules that `require.js` stands in for, and their exports.
const BUILT_IN: [(&str, &str); 2] =
    [("node:fs", "readFileSync, readdirSync, existsSync"), ("node:path", "join, resolve, dirname")];
const MAX_EXPORTS: usize = 20_000;
/// The global under which `require.js` leaves a `require` that no bot will shadow.
const OUR_REQUIRE: &str = r#"globalThis[Symbol.for("hilltop.require")]"#;

#[derive(Clone)]
pub(super) struct Folder(pub(super) Rc<BTreeMap<String, ByteBuf>>);

impl Folder {
    /// `main` is the file that the bot starts from.
    pub(super) fn install<'js>(&self, ctx: &Ctx<'js>, main: &str) -> Result<()> {
        let [finder, prober, lister, text, bytes] = [(); 5].map(|()| self.clone());
        let host = Object::new(ctx.clone())?;
        let resolve =
            move |ctx: Ctx<'js>, base: String, name: String| finder.find(&ctx, &base, &name);
        host.set("resolve", native(ctx, resolve)?)?;
        let exists =
            move |path: String| join("", &path).is_some_and(|path| prober.0.contains_key(&path));
        host.set("exists", native(ctx, exists)?)?;
        host.set("paths", native(ctx, move || Vec::from_iter(lister.0.keys().cloned()))?)?;
        let text = move |ctx: Ctx<'js>, path: String| text.text(&ctx, &path);
        host.set("text", native(ctx, text)?)?;
        let bytes = move |ctx: Ctx<'js>, path: String| {
            TypedArray::new_copy(ctx.clone(), bytes.bytes(&ctx, &path)?)
        };
        host.set("bytes", native(ctx, bytes)?)?;
        let run = |ctx: Ctx<'js>, source: String, name: String| run_script(&ctx, &name, &source);
        host.set("run", native(ctx, run)?)?;
        REQUIRE.load(ctx)?.call((host, main))
    }

    /// The file or built-in module that `name` means in the file `base`.
    fn find(&self, ctx: &Ctx, base: &str, name: &str) -> Result<String> {
        if let Some((known, _)) =
            BUILT_IN.iter().find(|(known, _)| name == *known || name == &known[5..])
        {
            return Ok(known.to_string());
        }
        let endings = ["", ".js", ".mjs", ".cjs", ".json", "/index.js"];
        let mut paths = endings.iter().filter_map(|ending| join(base, &format!("{name}{ending}")));
        paths.find(|path| self.0.contains_key(path)).ok_or_else(|| missing(ctx, name))
    }

    fn bytes(&self, ctx: &Ctx, path: &str) -> Result<&[u8]> {
        let bytes = join("", path).and_then(|path| self.0.get(&path));
        bytes.map(|bytes| bytes.as_slice()).ok_or_else(|| missing(ctx, path))
    }

    fn text(&self, ctx: &Ctx, path: &str) -> Result<String> {
        let decoded = decode(self.bytes(ctx, path)?);
        let unreadable = |cause: &str| Exception::throw_message(ctx, &format!("{path}: {cause}"));
        decoded.map(|decoded| decoded.text).map_err(|error| unreadable(&error.message))
    }
}

fn missing(ctx: &Ctx, name: &str) -> rquickjs::Error {
    Exception::throw_message(ctx, &format!("the bot's folder has no file `{}`", shorten(name, 100)))
}

/// `name` as seen from the file `base`. `None` if it leads out of the folder.
fn join(base: &str, name: &str) -> Option<String> {
    let mut parts: Vec<_> =
        if name.starts_with('/') { Vec::new() } else { base.split('/').collect() };
    parts.pop();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

impl Resolver for Folder {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        self.find(ctx, base, name)
    }
}

impl Loader for Folder {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<Module<'js, Declared>> {
        let source = match BUILT_IN.iter().find(|(known, _)| name == *known) {
            Some((_, exports)) => wrap(name, exports),
            None if is_script(name) => as_module(ctx, name, self.text(ctx, name)?),
            None => wrap(name, ""),
        };
        Module::declare(ctx.clone(), name, source)
    }
}

fn is_script(name: &str) -> bool {
    [".js", ".mjs", ".cjs"].iter().any(|ending| name.ends_with(ending))
}

/// What is imported in place of a file that is data, or that turns out to be CommonJS.
pub(crate) fn wrapper(name: &str, text: &str) -> Option<String> {
    match is_script(name) {
        true => text.contains("exports").then(|| wrap(name, text)),
        false => Some(wrap(name, "")),
    }
}

pub(crate) fn built_in_wrappers() -> [(String, String); 2] {
    BUILT_IN.map(|(name, exports)| (name.into(), wrap(name, exports)))
}

/// The source of a file of the folder as an ES module, even if it is CommonJS.
pub(super) fn as_module(ctx: &Ctx, name: &str, source: String) -> String {
    if source.contains("exports") && is_classic_script(ctx, name, &source) {
        wrap(name, &source)
    } else {
        source
    }
}

/// A module that gives what `require` does. Its exports must be known before it runs, so every
/// word in `words` is one, and most are undefined.
fn wrap(name: &str, words: &str) -> String {
    let words = words.split(|c: char| !c.is_ascii_alphanumeric() && !"_$".contains(c));
    let words = BTreeSet::from_iter(
        words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()) && *word != "default"),
    );
    let path = serde_json::Value::from(name);
    let mut source = format!(
        "const whole = {OUR_REQUIRE}({path}), own = Object(whole); export default {};",
        if words.is_empty() { "whole" } else { "own.default ?? whole" }
    );
    for (number, word) in words.into_iter().take(MAX_EXPORTS).enumerate() {
        source += &format!(
            "const _{number} = Object.hasOwn(own, '{word}') ? own.{word} : undefined; export {{ _{number} as {word} }};"
        );
    }
    source
}

#[cfg(test)]
mod tests {
    use super::join;

    #[test]
    fn a_path_stays_inside_the_folder() {
        assert_eq!(join("lib/a.js", "./b.js").as_deref(), Some("lib/b.js"));
        assert_eq!(join("lib/a.js", "../data/b.json").as_deref(), Some("data/b.json"));
        assert_eq!(join("lib/a.js", "/b.js").as_deref(), Some("b.js"));
        assert_eq!(join("a.js", "../Rival/bot.js"), None);
    }
}
