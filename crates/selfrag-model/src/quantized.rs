use std::borrow::Cow;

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

/// GGUF's Q4_0: 32 weights of four bits that share a scale.
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct NarrowBlock {
    scale: [u8; 2],
    /// The low halves are the first 16 weights over the scale, and the high halves the rest, each
    /// with 8 added.
    pub pairs: [u8; Block::LEN / 2],
}

impl NarrowBlock {
    /// Kernels expect a [`Block`]'s values to span most of a byte.
    const SPREAD: i8 = 15;

    pub(crate) fn random(random: &mut fastrand::Rng, largest: f32) -> Self {
        let scale = f16::from_f32(largest / 8.0 * (2.0 * random.f32() - 1.0)).to_le_bytes();
        Self { scale, pairs: std::array::from_fn(|_| random.u8(..)) }
    }

    /// The nearest to `weights` under a few scales. Clipping the largest a little often pays.
    #[cfg(feature = "pack")]
    pub(crate) fn nearest(weights: &[f32; Block::LEN]) -> Self {
        const STEPS_TO_LARGEST: [f32; 8] = [7.0, 7.3, 7.6, 7.8, 8.0, 8.25, 8.5, 8.8];
        let largest = weights.iter().fold(0f32, |a, &b| if b.abs() > a.abs() { b } else { a });
        let (mut most_kept, mut scale, mut values) = (0.0, 0.0, [0.0; Block::LEN]);
        for steps in STEPS_TO_LARGEST {
            let (factor, mut rounded) = (-steps / largest, *weights);
            let (mut product, mut square) = (0.0, 0.0);
            for value in &mut rounded {
                let whole = (*value * factor).round_ties_even().clamp(-8.0, 7.0);
                (product, square) = (product + *value * whole, square + whole * whole);
                *value = whole;
            }
            // By least squares, the error is what this leaves of the weights' own squares.
            let kept = product * product / square;
            if kept > most_kept {
                (most_kept, scale, values) = (kept, product / square, rounded);
            }
        }
        let half = |index: usize| (values[index] + 8.0) as u8;
        let pairs = std::array::from_fn(|index| half(index) | half(index + Block::LEN / 2) << 4);
        Self { scale: f16::from_f32(scale).to_le_bytes(), pairs }
    }

    /// What each value is multiplied by. It may be negative.
    pub fn scale(&self) -> f32 {
        f16::from_le_bytes(self.scale).to_f32()
    }

    fn widened(&self) -> Block {
        let scale = f16::from_f32(self.scale() / f32::from(Self::SPREAD)).to_le_bytes();
        let half = |index: usize| self.pairs[index % 16] >> (index / 16 * 4) & 0xf;
        Block { scale, values: std::array::from_fn(|index| (half(index) as i8 - 8) * Self::SPREAD) }
    }
}

/// The rows of a matrix, end to end.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub enum Blocks<'a> {
    Eight(&'a [Block]),
    Four(&'a [NarrowBlock]),
}

/// A matrix as a GGUF file holds it: one row for each output.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Quantized<'a> {
    /// The weights in a row.
    pub width: usize,
    pub blocks: Blocks<'a>,
}

impl<'a> Quantized<'a> {
    /// How many rows it has.
    pub fn rows(&self) -> usize {
        let blocks = match self.blocks {
            Blocks::Eight(blocks) => blocks.len(),
            Blocks::Four(blocks) => blocks.len(),
        };
        blocks / (self.width / Block::LEN)
    }

    /// Its blocks at eight bits.
    pub fn widened(&self) -> Cow<'a, [Block]> {
        match self.blocks {
            Blocks::Eight(blocks) => blocks.into(),
            Blocks::Four(blocks) => blocks.iter().map(NarrowBlock::widened).collect(),
        }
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
        Quantized { width: self.width, blocks: Blocks::Eight(&self.blocks) }
    }

    /// Adds the embedding of one token to the start of `sums`.
    pub fn add_row(&self, index: usize, sums: &mut [f32]) {
        let blocks = &self.blocks[index * (self.width / Block::LEN)..];
        for (sums, block) in sums[..self.width].chunks_exact_mut(Block::LEN).zip(blocks) {
            let scale = block.scale();
            sums.iter_mut().zip(&block.values).for_each(|(sum, &it)| *sum += f32::from(it) * scale);
        }
    }
}
