//! The CPU back ends: `Simd` for wasm, and [`Scalar`], whose kernels are every other's twins.

mod scalar;
#[cfg(target_arch = "wasm32")]
mod simd;

pub use scalar::Scalar;
#[cfg(target_arch = "wasm32")]
pub use simd::Simd;
