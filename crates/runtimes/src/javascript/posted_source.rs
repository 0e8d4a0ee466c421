//! Runs a file as an entrant has posted it: a script, a module, or a bare expression.

use hilltop_engine::Fault;
use rquickjs::function::This;
use rquickjs::{Array, Ctx, Function, Module, Object, Value};

use super::vm::{Vm, run_script};

/// Each wrapper gives the file a scope of its own, so that it may reuse a prelude's names.
const AS_SCRIPT: [&str; 2] = ["(function(){", "\n;return [undefined, $name => eval($name)]})"];
const AS_EXPRESSION: [&str; 2] = ["(function(){return [[", "\n].at(-1), $name => eval($name)]})"];
const AS_MODULE: &str = "\n;export const $lookUp = $name => eval($name);";

/// What a file may be meant as.
pub(crate) struct Readings {
    /// Expressions for a function that runs it, the likelier first, each with how far its first line has moved.
    pub(crate) wrapped: [(String, usize); 2],
    /// Whether the first one's error is the one to report, if neither compiles.
    is_first_error_apt: bool,
    pub(crate) module: Option<String>,
}

impl Readings {
    pub(crate) fn of(source: &str) -> Self {
        let source = &source.strip_prefix("#!").map_or(source.into(), |rest| format!("//{rest}"));
        let wrap = |[before, after]: [&str; 2], source: &str| {
            (format!("{before}{source}{after}"), before.len())
        };
        let (script, expression) =
            (wrap(AS_SCRIPT, source), wrap(AS_EXPRESSION, without_last_semicolon(source)));
        let start = after_comments(source);
        let is_declaration =
            ["function", "async", "class"].iter().any(|word| start.starts_with(word));
        Self {
            // `{ run: () => 1 }` is a sound script too, but one that does nothing.
            wrapped: if is_declaration { [script, expression] } else { [expression, script] },
            is_first_error_apt: is_declaration || start.starts_with('{'),
            module: may_be_a_module(source).then(|| format!("{source}{AS_MODULE}")),
        }
    }
}

/// Gives the file's value or its exports, and a function that evaluates a name at its top level.
pub(super) fn run<'js>(
    vm: &Vm,
    ctx: &Ctx<'js>,
    name: &str,
    source: &str,
) -> Result<[Value<'js>; 2], Fault> {
    let fault = |error| vm.fault(ctx, error);
    let Readings { wrapped: [first, second], is_first_error_apt, module } = Readings::of(source);
    let compile = |(source, shift): (String, usize)| {
        let compiled = run_script(ctx, name, &source).and_then(|function| function.get());
        compiled.map_err(|error| without_wrapper(fault(error), name, shift))
    };
    let compiled: Result<Function, _> = compile(first).or_else(|error| {
        compile(second).map_err(|later| if is_first_error_apt { error } else { later })
    });
    let ran = match compiled {
        Ok(function) => {
            let exports = ctx.globals().get::<_, Value>("exports").map_err(fault)?;
            let ran: Array = function.call((This(exports),)).map_err(fault)?;
            vm.settle(ctx)?;
            [ran.get(0), ran.get(1)]
        }
        Err(_) if let Some(module) = module => {
            let exports = run_module(vm, ctx, name, &module)?;
            [Ok(exports.clone().into_value()), exports.get("$lookUp")]
        }
        Err(error) => return Err(error),
    };
    let [value, look_up] = ran.map(|part| part.map_err(fault));
    Ok([value?, look_up?])
}

/// Runs a file whose names become globals.
pub(super) fn run_prelude(vm: &Vm, ctx: &Ctx, name: &str, source: &str) -> Result<(), Fault> {
    let fault = |error| vm.fault(ctx, error);
    if super::vm::is_classic_script(ctx, name, source) || !may_be_a_module(source) {
        run_script(ctx, name, source).map_err(fault)?;
        // What it exports is not the bot's.
        return run_script(ctx, name, "globalThis.exports = globalThis.module.exports = {}")
            .map(drop)
            .map_err(fault);
    }
    let exports = run_module(vm, ctx, name, source)?;
    let copied = exports
        .props::<String, Value>()
        .try_for_each(|member| member.and_then(|(key, value)| ctx.globals().set(key, value)));
    copied.map_err(fault)
}

fn run_module<'js>(
    vm: &Vm,
    ctx: &Ctx<'js>,
    name: &str,
    source: &str,
) -> Result<Object<'js>, Fault> {
    vm.evaluate(ctx, Module::declare(ctx.clone(), name, source))
}

pub(crate) fn may_be_a_module(source: &str) -> bool {
    source.split(|c: char| !c.is_alphanumeric()).any(|word| matches!(word, "import" | "export"))
}

fn after_comments(mut source: &str) -> &str {
    loop {
        source = source.trim_start();
        let end = match source.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return source,
        };
        source = source[2..].split_once(end).map_or("", |(_, rest)| rest);
    }
}

fn without_last_semicolon(source: &str) -> &str {
    // A few are enough to get past those in the comments at the end.
    let semicolons = source.rmatch_indices(';').take(20).map(|(at, _)| at);
    semicolons
        .filter(|&at| after_comments(&source[at + 1..]).is_empty())
        .last()
        .map_or(source, |at| &source[..at])
}

/// Corrects a column on the first line, which the wrapper has pushed to the right.
fn without_wrapper(mut fault: Fault, name: &str, shift: usize) -> Fault {
    if let Some((before, after)) = fault.message.split_once(&format!("{name}:1:"))
        && let Ok(column) = after.trim_end().parse::<usize>()
    {
        fault.message = format!("{before}{name}:1:{}", column.saturating_sub(shift).max(1));
    }
    fault
}
