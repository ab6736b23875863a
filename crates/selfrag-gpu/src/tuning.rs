//! Every browser offers a packed dot product, but only some GPUs have an instruction for it.

use bytemuck::Zeroable;
use selfrag_core::Result;
use selfrag_model::{Backend, Block, Blocks, Matmul, Quantized};

use crate::{Gpu, kernels::Kernel};

const ROUNDS: usize = 3;
const ROWS: usize = 1024;
const WIDTH: usize = 768;
/// A few milliseconds' worth, which shows beside the read-back.
const PRODUCTS: usize = 4;
/// A slow GPU is not kept waiting for its further rounds.
const ENOUGH_MS: f64 = 500.0;

impl Gpu {
    /// This device with each way in which it can multiply.
    pub fn variants(&self) -> impl Iterator<Item = Self> {
        let packed = self.shared.features.packed_dot.then_some(Kernel::PackedMatmul);
        [Kernel::Matmul].into_iter().chain(packed).map(|matmul| Self { matmul, ..self.clone() })
    }

    /// The variant that takes the least time by `now`, which gives milliseconds.
    pub async fn fastest(&self, now: impl Fn() -> f64) -> Result<Self> {
        let blocks = vec![Block::zeroed(); WIDTH * WIDTH / Block::LEN];
        let matrix = self.matrix(Quantized { width: WIDTH, blocks: Blocks::Eight(&blocks) });
        let (input, output) = (self.buffer(ROWS * WIDTH), self.buffer(ROWS * WIDTH));
        let mut best = (f64::INFINITY, self.clone());
        let deadline = now() + ENOUGH_MS;
        let rounds = (0..ROUNDS).take_while(|&round| round == 0 || now() < deadline);
        for variant in rounds.flat_map(|_| self.variants()) {
            let start = now();
            (0..PRODUCTS).for_each(|_| variant.matmul(Matmul::new(&input, ROWS, &matrix, &output)));
            variant.read(&output, 0, &mut [0.0]).await?;
            let time = now() - start;
            if time < best.0 {
                best = (time, variant);
            }
        }
        Ok(best.1)
    }
}
