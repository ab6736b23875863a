//! The CPU back ends: `Simd` for wasm, and [`Scalar`], whose kernels are every other's twins.

#[cfg(target_arch = "wasm32")]
mod kernels;
mod scalar;
#[cfg(target_arch = "wasm32")]
mod simd;

#[cfg(target_arch = "wasm32")]
pub use kernels::Kernels;
pub use scalar::Scalar;
#[cfg(target_arch = "wasm32")]
pub use simd::Simd;
