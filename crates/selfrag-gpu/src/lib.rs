//! The WebGPU back end. It asks for no optional feature and no limit above the defaults.

mod device;
mod kernels;
mod operations;
mod pool;
mod recorder;

pub use device::{Adapter, Gpu};
