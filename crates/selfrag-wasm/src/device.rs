use selfrag_cpu::{Kernels, Scalar, Simd};
use selfrag_gpu::{Adapter, Features, Gpu};
use selfrag_model::{self as model, conformance};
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
}

#[wasm_bindgen]
impl Device {
    pub fn cpu(kernels: Kernels) -> Self {
        Self { backend: On::Cpu(Simd::new(kernels)) }
    }

    pub async fn gpu(with_features: bool) -> Outcome<Self> {
        let adapter = Adapter::find().await?;
        let features = if with_features { adapter.features } else { Features::default() };
        Ok(Self { backend: On::Gpu(adapter.open(features).await?) })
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

    /// Takes one of a GPU's ways of multiplying, if it has so many. `tune` finds the CPU's.
    #[wasm_bindgen(js_name = useVariant)]
    pub fn use_variant(&mut self, index: usize) -> bool {
        let On::Gpu(gpu) = &mut self.backend else { return false };
        let variant = gpu.variants().nth(index);
        variant.map(|variant| *gpu = variant).is_some()
    }

    pub fn tune(&self) {
        if let On::Cpu(simd) = &self.backend {
            simd.tune(now);
        }
    }

    pub fn trial(&self, rows: usize) -> Trial {
        Trial(on!(map &self.backend, it => model::Trial::new(it, rows)))
    }
}

#[wasm_bindgen]
pub struct Trial(On<model::Trial<Simd>, model::Trial<Gpu>>);

#[wasm_bindgen]
impl Trial {
    pub async fn run(&self, device: &Device, rows: usize, products: usize) -> Outcome<()> {
        on!(both (&self.0, &device.backend), (trial, it) => trial.run(it, rows, products).await?);
        Ok(())
    }
}
