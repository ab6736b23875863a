//! The WebGPU back end. It needs no optional feature and no limit above the defaults.

mod device;
mod kernels;
mod operations;
mod pool;
mod recorder;
mod tuning;

pub use device::{Adapter, Gpu, Work};
pub use kernels::Features;
