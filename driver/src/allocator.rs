//! Asks Linux for huge pages behind large arrays. With small ones, page faults take a quarter of a run
//! that grows a large graph.

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, with that advice.
pub struct Allocator;

#[inline(always)]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    /// Two huge pages, so that rounding up to them wastes little.
    const LARGE: usize = 4 << 20;
    if size >= LARGE && !block.is_null() {
        advise(block, size);
    }
    block
}

/// It covers the block's own header too, as a mapping that is advised in part could no longer grow in place.
#[cfg(target_os = "linux")]
#[cold]
fn advise(block: *mut u8, size: usize) {
    // SAFETY: neither call reads or changes the contents of any memory, and advice that is refused does no harm.
    unsafe {
        let offset = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(block.wrapping_sub(offset).cast(), offset + size, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *mut u8, _: usize) {}

// SAFETY: each method gives its arguments to the system's, and returns what that does.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
