//! Memory that the host shares with an engine, for the short messages that most matches are made of.
//!
//! A futex hands over in less time than a pipe and `poll` do. A long message still goes through the
//! pipe, and is only announced here. The engine may have been taken over, so the host trusts nothing in it.

use std::os::fd::{AsFd, OwnedFd};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use rustix::event::Timespec;
use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

const WORDS: usize = 2046;

/// Messages in one direction, which are numbered from 1.
#[repr(C)]
pub(crate) struct Slot {
    posted: AtomicU32,
    /// The number of the message that is in `words`.
    held: AtomicU32,
    length: AtomicU32,
    words: [AtomicU64; WORDS],
}

#[repr(C)]
pub(crate) struct Slots {
    pub(crate) requests: Slot,
    pub(crate) responses: Slot,
}

/// Where a message is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Here,
    InThePipe,
}

impl Slot {
    /// `None` announces a message that is in the pipe, and so does one that is too long.
    pub(crate) fn post(&self, number: u32, message: Option<&[u8]>) -> Delivery {
        let message = message.filter(|message| message.len() <= 8 * WORDS);
        if let Some(message) = message {
            let (whole, rest) = message.as_chunks();
            let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or_default());
            self.words
                .iter()
                .zip(whole.iter().chain([&last]))
                .for_each(|(word, &bytes)| word.store(u64::from_ne_bytes(bytes), Relaxed));
            self.length.store(message.len() as u32, Relaxed);
            self.held.store(number, Relaxed);
        }
        self.posted.store(number, Release);
        #[cfg(target_os = "linux")]
        let _ = rustix::thread::futex::wake(&self.posted, rustix::thread::futex::Flags::empty(), 1);
        if message.is_some() { Delivery::Here } else { Delivery::InThePipe }
    }

    /// Waits once for the message with this number, and copies it to `buffer` if it is here.
    pub(crate) fn take(
        &self,
        number: u32,
        timeout: Option<&Timespec>,
        buffer: &mut Vec<u8>,
    ) -> Option<Delivery> {
        let is_missing = || self.posted.load(Acquire) == number.wrapping_sub(1);
        #[cfg(target_os = "linux")]
        if is_missing() {
            let _ = rustix::thread::futex::wait(
                &self.posted,
                rustix::thread::futex::Flags::empty(),
                number.wrapping_sub(1),
                timeout,
            );
        }
        if is_missing() {
            return None;
        } else if self.held.load(Relaxed) != number {
            return Some(Delivery::InThePipe);
        }
        let length = (self.length.load(Relaxed) as usize).min(8 * WORDS);
        buffer.clear();
        self.words[..length.div_ceil(8)]
            .iter()
            .for_each(|word| buffer.extend(word.load(Relaxed).to_ne_bytes()));
        buffer.truncate(length);
        Some(Delivery::Here)
    }
}

pub(crate) struct Mailbox(NonNull<Slots>);

// SAFETY: it owns its mapping, which holds only atomics.
#[allow(unsafe_code)]
unsafe impl Send for Mailbox {}

#[allow(unsafe_code)]
impl Mailbox {
    /// With the file that the engine is to map. `None` where the system has no such thing.
    pub(super) fn create() -> Option<(Self, OwnedFd)> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, ftruncate, memfd_create};
            let size = size_of::<Slots>() as u64;
            // Past this limit the system would end the program.
            rustix::process::getrlimit(rustix::process::Resource::Fsize)
                .current
                .is_none_or(|limit| limit >= size)
                .then_some(())?;
            let file =
                memfd_create("hilltop", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING).ok()?;
            ftruncate(&file, size)
                .and_then(|()| fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW))
                .ok()?;
            Some((Self::map(&file)?, file))
        }
        #[cfg(not(target_os = "linux"))]
        None
    }

    pub(super) fn map(file: impl AsFd) -> Option<Self> {
        (rustix::fs::fstat(&file).ok()?.st_size as usize == size_of::<Slots>()).then_some(())?;
        // SAFETY: this makes a new mapping, of a file that is sealed at that size.
        let address = unsafe {
            mmap(
                std::ptr::null_mut(),
                size_of::<Slots>(),
                ProtFlags::READ | ProtFlags::WRITE,
                MapFlags::SHARED,
                file,
                0,
            )
        };
        NonNull::new(address.ok()?.cast()).map(Self)
    }

    pub(crate) fn slots(&self) -> &Slots {
        // SAFETY: the mapping lasts as long as `self`, and any bytes are valid atomics.
        unsafe { self.0.as_ref() }
    }
}

#[allow(unsafe_code)]
impl Drop for Mailbox {
    fn drop(&mut self) {
        // SAFETY: nothing that `slots` has lent outlives `self`.
        let _ = unsafe { munmap(self.0.as_ptr().cast(), size_of::<Slots>()) };
    }
}
