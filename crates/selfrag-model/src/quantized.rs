use half::f16;

/// GGUF's Q8_0: 32 weights that share a scale.
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Block {
    scale: [u8; 2],
    /// Each weight over the scale.
    pub values: [i8; Block::LEN],
}

impl Block {
    /// The weights in one block.
    pub const LEN: usize = 32;

    pub(crate) fn even(weight: f32) -> Self {
        Self { scale: f16::from_f32(weight / 127.0).to_le_bytes(), values: [127; Self::LEN] }
    }

    pub(crate) fn random(random: &mut fastrand::Rng, largest: f32) -> Self {
        let scale = f16::from_f32(largest / 127.0 * (0.5 + random.f32() / 2.0)).to_le_bytes();
        Self { scale, values: std::array::from_fn(|_| random.i8(-127..=127)) }
    }

    /// What each value is multiplied by.
    pub fn scale(&self) -> f32 {
        f16::from_le_bytes(self.scale).to_f32()
    }

    /// The weights themselves.
    pub fn weights(&self) -> [f32; Self::LEN] {
        let scale = self.scale();
        self.values.map(|value| f32::from(value) * scale)
    }
}

/// GGUF's Q4_0: the low halves of the bytes are the first 16 weights, each with 8 added.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct NarrowBlock {
    scale: [u8; 2],
    pairs: [u8; Block::LEN / 2],
}

impl NarrowBlock {
    /// The kernels expect a block's values to span most of a byte.
    const SPREAD: i8 = 15;

    pub fn widened(&self) -> Block {
        let scale = f16::from_le_bytes(self.scale).to_f32() / f32::from(Self::SPREAD);
        let half = |index: usize| self.pairs[index % 16] >> (index / 16 * 4) & 0xf;
        let values = std::array::from_fn(|index| (half(index) as i8 - 8) * Self::SPREAD);
        Block { scale: f16::from_f32(scale).to_le_bytes(), values }
    }
}

/// A matrix as a GGUF file holds it: one row for each output.
#[derive(Debug, Clone, Copy)]
pub struct Quantized<'a> {
    /// The weights in a row.
    pub width: usize,
    /// The rows, end to end.
    pub blocks: &'a [Block],
}

impl<'a> Quantized<'a> {
    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.blocks.len() / (self.width / Block::LEN)
    }

    /// The blocks of one row.
    pub fn row(&self, index: usize) -> &'a [Block] {
        let len = self.width / Block::LEN;
        &self.blocks[index * len..][..len]
    }
}

/// Embeddings, one row for each token.
pub struct Table {
    pub(crate) width: usize,
    pub(crate) blocks: Vec<Block>,
}

impl Table {
    /// All of its rows.
    pub fn quantized(&self) -> Quantized<'_> {
        Quantized { width: self.width, blocks: &self.blocks }
    }

    /// The embedding of one token.
    pub fn row(&self, index: usize) -> impl Iterator<Item = f32> {
        self.quantized().row(index).iter().flat_map(Block::weights)
    }
}
