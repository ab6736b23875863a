//! The module's memory, which the driver asks for and gives back. No kernel allocates.

use dlmalloc::Dlmalloc;

/// A cache line, so that two threads seldom write to the same one.
const ALIGNMENT: usize = 64;

static mut HEAP: Dlmalloc = Dlmalloc::new();

/// Null if the memory cannot grow.
#[unsafe(no_mangle)]
unsafe extern "C" fn allocate(bytes: usize) -> *mut u8 {
    let heap = &raw mut HEAP;
    // SAFETY: only the driver's thread calls this.
    unsafe { (*heap).malloc(bytes, ALIGNMENT) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn release(start: *mut u8, bytes: usize) {
    let heap = &raw mut HEAP;
    // SAFETY: likewise, and with what `allocate` gave for these bytes.
    unsafe { (*heap).free(start, bytes, ALIGNMENT) }
}
