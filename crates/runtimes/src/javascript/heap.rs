//! The blocks of memory that a VM holds, and a snapshot of them to go back to.
//!
//! QuickJS keeps all its state in these blocks, so copying their bytes back undoes whatever it has done since.

use std::mem::MaybeUninit;
use std::slice;

use rquickjs::allocator::{Allocator, RustAllocator};
use rustc_hash::FxHashSet;

/// A larger heap gets no snapshot, which would double its memory.
const MAX_SNAPSHOT_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Heap {
    /// The blocks in use that the snapshot does not have.
    added: FxHashSet<*mut u8>,
    /// The blocks of the snapshot, with their bytes. They are not freed until the heap is.
    saved: Vec<(*mut u8, Box<[MaybeUninit<u8>]>)>,
}

#[allow(unsafe_code)]
impl Heap {
    /// False if the heap is too large. It is called at most once, while no JavaScript runs.
    pub(super) fn save(&mut self) -> bool {
        // SAFETY: each block is a live one of `RustAllocator`, which nothing writes to meanwhile.
        let bytes = |block: *mut u8| unsafe {
            slice::from_raw_parts(block.cast::<MaybeUninit<u8>>(), Self::usable_size(block))
        };
        let total: usize = self.added.iter().map(|&block| bytes(block).len()).sum();
        if total <= MAX_SNAPSHOT_BYTES {
            self.saved = self.added.drain().map(|block| (block, bytes(block).into())).collect();
        }
        total <= MAX_SNAPSHOT_BYTES
    }

    /// Puts back what [`Self::save`] saw.
    ///
    /// # Safety
    ///
    /// No JavaScript may be running. What Rust holds of the VM, and what the VM holds of Rust, must be as it was then.
    pub(super) unsafe fn restore(&mut self) {
        // SAFETY: no saved block points to an added one, and the saved ones are still allocated.
        unsafe {
            std::mem::take(&mut self.added)
                .into_iter()
                .for_each(|block| RustAllocator.dealloc(block));
            for (block, bytes) in &self.saved {
                block.copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len());
            }
        }
    }

    fn track(&mut self, block: *mut u8) -> *mut u8 {
        self.added.extend((!block.is_null()).then_some(block));
        block
    }
}

// SAFETY: every block comes from `RustAllocator` and goes back to it once.
#[allow(unsafe_code)]
unsafe impl Allocator for Heap {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        self.track(RustAllocator.alloc(size))
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        self.track(RustAllocator.calloc(count, size))
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        if self.added.remove(&block) {
            unsafe { RustAllocator.dealloc(block) }
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if self.added.remove(&block) {
            return self.track(unsafe { RustAllocator.realloc(block, size) });
        }
        let copy = self.alloc(size);
        if !copy.is_null() {
            unsafe { copy.copy_from_nonoverlapping(block, size.min(Self::usable_size(block))) }
        }
        copy
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        unsafe { RustAllocator::usable_size(block) }
    }
}

#[allow(unsafe_code)]
impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: the VM is gone, as its allocator holds the heap.
        self.saved.drain(..).for_each(|(block, _)| unsafe { RustAllocator.dealloc(block) });
    }
}
