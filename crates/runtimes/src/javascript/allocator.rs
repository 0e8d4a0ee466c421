//! A VM's memory. Filling it takes time that QuickJS does not count.

use std::rc::Rc;

use rquickjs::allocator::Allocator;

use super::heap::Heap;
use super::vm::Shared;
use crate::child::NO_MEMORY;

const NANOSECONDS_PER_BLOCK: u64 = 50;
const BYTES_PER_NANOSECOND: u64 = 2;

pub(super) struct ChargingAllocator(pub(super) Rc<Shared>);

impl ChargingAllocator {
    /// QuickJS has already kept the bot to its own limit, so a refusal here is the machine's.
    fn granted(&self, block: *mut u8, bytes: usize) -> *mut u8 {
        if block.is_null() && bytes > 0 {
            std::process::exit(NO_MEMORY);
        }
        self.0.budget.charge(NANOSECONDS_PER_BLOCK + bytes as u64 / BYTES_PER_NANOSECOND);
        block
    }
}

// SAFETY: every block comes from the `Heap` and goes back to it, untouched.
#[allow(unsafe_code)]
unsafe impl Allocator for ChargingAllocator {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        self.granted(self.0.heap.borrow_mut().alloc(size), size)
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        self.granted(self.0.heap.borrow_mut().calloc(count, size), count.saturating_mul(size))
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        unsafe { self.0.heap.borrow_mut().dealloc(block) }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        let growth = size.saturating_sub(unsafe { Self::usable_size(block) });
        self.granted(unsafe { self.0.heap.borrow_mut().realloc(block, size) }, growth)
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        unsafe { Heap::usable_size(block) }
    }
}
