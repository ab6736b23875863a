//! Work like a pass of `base` that needs no model, by whose time a back end is chosen.

use bytemuck::Zeroable;
use selfrag_core::Result;

use crate::{Backend, Block, Blocks, Matmul, Quantized};

/// About what the average dispatch of a generated token multiplies by.
const WIDTH: usize = 768;
const COLUMNS: usize = 1536;
/// Several, since a model's weights do not stay in a core's cache.
const MATRICES: usize = 4;

/// Matrices and buffers to multiply with.
pub struct Trial<B: Backend> {
    matrices: [B::Matrix; MATRICES],
    input: B::Buffer,
    output: B::Buffer,
}

impl<B: Backend> Trial<B> {
    /// Makes room for up to `rows`.
    pub fn new(backend: &B, rows: usize) -> Self {
        let blocks = vec![Block::zeroed(); WIDTH * COLUMNS / Block::LEN];
        let weights = Quantized { width: WIDTH, blocks: Blocks::Eight(&blocks) };
        Self {
            matrices: std::array::from_fn(|_| backend.matrix(weights)),
            input: backend.filled(&vec![0.0; rows * WIDTH]),
            output: backend.buffer(rows * COLUMNS),
        }
    }

    /// Multiplies `rows` by so many matrices, one after the other, and reads a value back.
    pub async fn run(&self, backend: &B, rows: usize, products: usize) -> Result<()> {
        for matrix in self.matrices.iter().cycle().take(products) {
            backend.matmul(Matmul::new(&self.input, rows, matrix, &self.output));
        }
        backend.read(&self.output, 0, &mut [0.0]).await
    }
}
