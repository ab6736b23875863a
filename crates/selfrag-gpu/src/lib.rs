//! The WebGPU back end. It needs no optional feature and no limit above the defaults.

mod device;
mod kernels;
mod matrix;
mod operations;
mod pool;
mod recorder;

pub use device::{Adapter, Gpu, Work};
pub use kernels::Features;
