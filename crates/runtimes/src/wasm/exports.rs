//! An instance of a bot's module, and the calls into it.

use std::ffi::CStr;
use std::time::Duration;

use hilltop_engine::Batches;
use wasmtime::{Instance, Memory, Result, Store, TypedFunc, format_err};

use super::WebAssembly;
use super::guest::Guest;
use super::wasi::Exit;

pub(super) struct Exports {
    instance: Instance,
    memory: Memory,
    buffer: TypedFunc<u32, u32>,
    handle: TypedFunc<(u32, u32, u32, u32), u32>,
}

impl Exports {
    pub(super) fn new(
        compiled: &WebAssembly,
        store: &mut Store<Guest>,
        allowance: Duration,
    ) -> Result<Self> {
        Guest::refuel(store, allowance)?;
        let instance = compiled.module.instantiate(&mut *store)?;
        let lacks = |what: &str| format_err!("it does not export {what}");
        let memory = instance.get_memory(&mut *store, "memory").ok_or_else(|| lacks("`memory`"))?;
        let buffer = instance
            .get_typed_func(&mut *store, "hilltop_buffer")
            .map_err(|_| lacks("`hilltop_buffer(i32) -> i32`"))?;
        let handle = instance
            .get_typed_func(&mut *store, "hilltop_handle")
            .map_err(|_| lacks("`hilltop_handle(i32, i32, i32, i32) -> i32`"))?;
        if let Ok(initialize) = instance.get_typed_func::<(), ()>(&mut *store, "_initialize") {
            initialize.call(&mut *store, ())?;
        } else if compiled.runs_start
            && let Ok(start) = instance.get_typed_func::<(), ()>(&mut *store, "_start")
        {
            // A C program ends its `main` in this way, and its exports work afterwards.
            start.call(&mut *store, ()).or_else(|cause| match cause.downcast_ref() {
                Some(Exit(0)) => Ok(()),
                _ => Err(cause),
            })?;
        }
        Ok(Self { instance, memory, buffer, handle })
    }

    pub(super) fn declaration(
        &self,
        store: &mut Store<Guest>,
        key: &str,
    ) -> Result<Option<String>> {
        let Ok(getter) =
            self.instance.get_typed_func::<(), u32>(&mut *store, &format!("hilltop_{key}"))
        else {
            return Ok(None);
        };
        let address = getter.call(&mut *store, ())? as usize;
        let text = self
            .memory
            .data(store)
            .get(address..)
            .and_then(|rest| CStr::from_bytes_until_nul(rest).ok());
        Ok(text.map(|text| text.to_string_lossy().into_owned()))
    }

    /// Leaves in `answer` what the bot wrote: all of the room if it failed part-way.
    pub(super) fn deliver(
        &self,
        store: &mut Store<Guest>,
        message: &[u8],
        room: usize,
        answer: &mut Vec<u8>,
    ) -> Result<()> {
        let size = message.len() + 1 + room;
        let start = self.buffer.call(&mut *store, size as u32)? as usize;
        let buffer =
            self.memory.data_mut(&mut *store).get_mut(start..start + size).filter(|_| start != 0);
        let buffer =
            buffer.ok_or_else(|| format_err!("`hilltop_buffer` gave no room for {size} bytes"))?;
        buffer[..message.len()].copy_from_slice(message);
        buffer[message.len()] = 0;
        buffer[message.len() + 1..].fill(Batches::UNANSWERED);

        let at = start + message.len() + 1;
        let length = self
            .handle
            .call(&mut *store, (start as u32, message.len() as u32, at as u32, room as u32));
        let written = length.as_ref().map_or(room, |&length| room.min(length as usize));
        *answer = self.memory.data(store)[at..at + written].into();
        length.map(drop)
    }
}
