use selfrag_core::Error;
use selfrag_cpu::{Kernels, Scalar, Simd};
use selfrag_gpu::{Adapter, Features, Gpu};
use selfrag_model::conformance;
use wasm_bindgen::prelude::*;

use crate::{convert::Outcome, host::now};

/// The same thing, built for one back end or the other.
pub enum On<C, G> {
    Cpu(C),
    Gpu(G),
}

/// Evaluates one expression for whichever back end it is; `map` keeps the result beside it.
macro_rules! on {
    (both $values:expr, ($a:pat, $b:pat) => $body:expr) => {
        match $values {
            (On::Cpu($a), On::Cpu($b)) => $body,
            (On::Gpu($a), On::Gpu($b)) => $body,
            _ => Err(selfrag_core::Error::Backend(
                "The GPU was lost while the models loaded.".into(),
            ))?,
        }
    };
    (map $value:expr, $inner:pat => $body:expr) => {
        match $value {
            On::Cpu($inner) => On::Cpu($body),
            On::Gpu($inner) => On::Gpu($body),
        }
    };
    ($value:expr, $inner:pat => $body:expr) => {
        match $value {
            On::Cpu($inner) => $body,
            On::Gpu($inner) => $body,
        }
    };
}
pub(crate) use on;

#[wasm_bindgen]
pub struct Device {
    pub(crate) backend: On<Simd, Gpu>,
    adapter: String,
    is_software: bool,
}

#[wasm_bindgen]
impl Device {
    pub fn cpu(kernels: Kernels) -> Self {
        Self { backend: On::Cpu(Simd::new(kernels)), adapter: String::new(), is_software: false }
    }

    pub async fn gpu(may_be_software: bool, with_features: bool) -> Outcome<Self> {
        let adapter = Adapter::find().await?;
        if adapter.is_software() && !may_be_software {
            let cause = "WebGPU offers only a software adapter, which is slower than the CPU.";
            return Err(Error::Backend(cause.into()).into());
        }
        let gpu = adapter
            .open(if with_features { adapter.features } else { Features::default() })
            .await?;
        Ok(Self {
            backend: On::Gpu(gpu),
            adapter: adapter.name(),
            is_software: adapter.is_software(),
        })
    }

    /// Compares every kernel with its scalar twin.
    pub async fn check(&self, seed: u32) -> Outcome<()> {
        on!(&self.backend, backend => {
            for variant in backend.variants() {
                conformance::check(&variant, &Scalar, seed.into()).await?;
            }
        });
        Ok(())
    }

    /// Takes the GPU's fastest kernels. A software adapter would spend many seconds on that.
    #[wasm_bindgen(js_name = tuneGpu)]
    pub async fn tune_gpu(&mut self) -> Outcome<()> {
        if let (On::Gpu(gpu), false) = (&mut self.backend, self.is_software) {
            *gpu = gpu.fastest(now).await?;
        }
        Ok(())
    }

    pub fn tune(&self) {
        if let On::Cpu(simd) = &self.backend {
            simd.tune(now);
        }
    }

    /// The GPU's name.
    pub fn adapter(&self) -> String {
        self.adapter.clone()
    }
}
