//! The CPU's kernels: integer dot products in register tiles, on every thread of the pool.
//!
//! This is a wasm module of its own, so that only it is built again for relaxed SIMD and for
//! threads, and only its memory is shared. `selfrag-cpu` drives it as it would a device.

#![cfg(target_arch = "wasm32")]
#![no_std]

mod activations;
mod attention;
mod dot;
mod exports;
mod fold;
mod heap;
mod lanes;
mod matmul;
mod pool;
mod prompt_attention;
mod repack;
mod rowwise;
mod weights;

#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
