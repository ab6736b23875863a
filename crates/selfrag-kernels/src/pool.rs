//! Shares the parts of one operation among the threads that are ready for them.
//!
//! A part goes to whichever thread claims it, so a helper that is asleep, slow or not yet started
//! holds nothing up.

use core::{
    marker::PhantomData,
    ops::Range,
    slice,
    sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering::SeqCst},
};

/// Less work than this, in multiplications, is done sooner than it is handed over.
const LEAST_PART: usize = 60_000;
/// Enough for a slow thread to end about when a fast one does.
const PARTS_A_THREAD: usize = 6;
/// Longer than the gap between two operations of a pass, so that a helper sleeps only after one.
const SPINS: usize = 400_000;
const RECHECK_MS: f64 = 1.0;

type Work<'a> = &'a (dyn Fn(usize) + Sync);

static WORK: AtomicPtr<Work<'static>> = AtomicPtr::new(core::ptr::null_mut());
static UNCLAIMED: AtomicUsize = AtomicUsize::new(0);
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
static HELPERS: AtomicUsize = AtomicUsize::new(0);
static SLEEPERS: AtomicUsize = AtomicUsize::new(0);
static HAS_FAILED: AtomicBool = AtomicBool::new(false);

// Stable Rust has no intrinsics for these two, so they are JavaScript's `Atomics`.
#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn wait(at: &AtomicUsize, while_it_is: usize, at_most_ms: f64);
    safe fn wake(at: &AtomicUsize);
}

/// Calls `work` on ranges that cover `0..len`. `cost` is the multiplications for one item.
pub fn split(len: usize, cost: usize, work: impl Fn(Range<usize>) + Sync) {
    let helpers = HELPERS.load(SeqCst);
    let worthwhile = len / LEAST_PART.div_ceil(cost.max(1));
    let parts = worthwhile.min((helpers + 1) * PARTS_A_THREAD);
    if helpers == 0 || parts < 2 {
        return work(0..len);
    }
    let part: Work<'_> = &|index| work(index * len / parts..(index + 1) * len / parts);
    WORK.store((&raw const part).cast_mut().cast(), SeqCst);
    UNFINISHED.store(parts, SeqCst);
    UNCLAIMED.store(parts, SeqCst);
    if SLEEPERS.load(SeqCst) > 0 {
        wake(&UNCLAIMED);
    }
    while do_a_part() {}
    while !(0..SPINS).any(|_| UNFINISHED.load(SeqCst) == 0) {
        assert!(!HAS_FAILED.load(SeqCst));
        // The helper with the last part may be waiting for this very core.
        wait(&UNFINISHED, UNFINISHED.load(SeqCst).max(1), RECHECK_MS);
    }
}

fn do_a_part() -> bool {
    let Ok(left) = UNCLAIMED.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)) else {
        return false;
    };
    // SAFETY: `split` does not return, and so keeps its closure, while a part is unfinished.
    unsafe { (*WORK.load(SeqCst))(left - 1) };
    UNFINISHED.fetch_sub(1, SeqCst);
    true
}

/// Makes the calling thread a helper, for good. It needs a stack of its own.
#[unsafe(no_mangle)]
extern "C" fn help() -> ! {
    HELPERS.fetch_add(1, SeqCst);
    loop {
        if !(0..SPINS).any(|_| do_a_part()) {
            SLEEPERS.fetch_add(1, SeqCst);
            wait(&UNCLAIMED, 0, f64::INFINITY);
            SLEEPERS.fetch_sub(1, SeqCst);
        }
    }
}

/// Called by a helper that trapped, so that the driver fails too and does not wait for it.
#[unsafe(no_mangle)]
extern "C" fn abandon() {
    HAS_FAILED.store(true, SeqCst);
}

#[unsafe(no_mangle)]
extern "C" fn threads() -> usize {
    HELPERS.load(SeqCst) + 1
}

/// An output of which each part writes its own items.
pub struct Shared<'a, T>(*mut T, usize, PhantomData<&'a mut [T]>);

// SAFETY: the callers of `part` keep to items that no other thread touches.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self(items.as_mut_ptr(), items.len(), PhantomData)
    }

    /// # Safety
    /// No two live slices may overlap.
    #[allow(clippy::mut_from_ref)]
    #[inline(always)]
    pub unsafe fn part(&self, first: usize, len: usize) -> &mut [T] {
        assert!(first + len <= self.1);
        unsafe { slice::from_raw_parts_mut(self.0.add(first), len) }
    }
}

/// Calls `work` on each of `output`'s chunks of `size` items, with the chunk's index.
pub fn chunks<T: Send>(
    output: &mut [T],
    size: usize,
    cost: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let (len, output) = (output.len(), Shared::new(output));
    split(len.div_ceil(size), cost, |indices| {
        for index in indices {
            // SAFETY: the ranges of `split` do not overlap.
            work(index, unsafe { output.part(index * size, size.min(len - index * size)) });
        }
    });
}
