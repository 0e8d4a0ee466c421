//! The functions that plain AssemblyScript imports.

use wasmtime::{Caller, ImportType, Linker, Result, bail};

use super::guest::{Guest, charge, span};

const MODULE: &str = "env";
const CONSOLE: [&str; 5] =
    ["console.log", "console.debug", "console.info", "console.warn", "console.error"];
const OTHERS: [&str; 5] = ["abort", "trace", "seed", "Date.now", "performance.now"];
const MAX_TEXT_BYTES: u32 = 4000;

pub(super) fn defines(import: &ImportType) -> bool {
    import.module() == MODULE && [CONSOLE, OTHERS].as_flattened().contains(&import.name())
}

pub(super) fn define(linker: &mut Linker<Guest>) -> Result<()> {
    linker.func_wrap(
        MODULE,
        "abort",
        |mut caller: Caller<Guest>,
         message: u32,
         file: u32,
         line: u32,
         column: u32|
         -> Result<()> {
            let (message, file) = (text(&mut caller, message)?, text(&mut caller, file)?);
            bail!("it aborted at {file}:{line}:{column}: {message}")
        },
    )?;
    linker.func_wrap(
        MODULE,
        "trace",
        |mut caller: Caller<Guest>,
         message: u32,
         count: u32,
         a: f64,
         b: f64,
         c: f64,
         d: f64,
         e: f64| {
            let mut line = text(&mut caller, message)?;
            line.extend(
                [a, b, c, d, e].iter().take(count as usize).map(|number| format!(" {number}")),
            );
            caller.data_mut().bot_log.write(&line);
            Ok(())
        },
    )?;
    linker.func_wrap(MODULE, "seed", |mut caller: Caller<Guest>| {
        charge(&mut caller, 0).map(|()| caller.data_mut().rng.fraction())
    })?;
    for name in CONSOLE {
        linker.func_wrap(MODULE, name, |mut caller: Caller<Guest>, line: u32| {
            text(&mut caller, line).map(|line| caller.data_mut().bot_log.write(&line))
        })?;
    }
    for (name, is_date) in [("Date.now", true), ("performance.now", false)] {
        linker.func_wrap(MODULE, name, move |mut caller: Caller<Guest>| {
            charge(&mut caller, 0)?;
            let nanoseconds = Guest::read_clock(&mut caller, is_date)?;
            Ok((nanoseconds / 1_000_000) as f64)
        })?;
    }
    Ok(())
}

/// A string is UTF-16, with its length in bytes just before it. Address 0 is null.
fn text(caller: &mut Caller<Guest>, address: u32) -> Result<String> {
    let Some(header) = address.checked_sub(4) else {
        return charge(caller, 0).map(|()| String::new());
    };
    let length = u32::from_le_bytes(span(caller, header, 4)?.0.as_chunks().0[0]);
    let units = span(caller, address, length.min(MAX_TEXT_BYTES))?.0.as_chunks().0;
    Ok(String::from_utf16_lossy(&units.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>()))
}
