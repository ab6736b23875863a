//! The operations that both models are made of.

use std::ops::Range;

use selfrag_core::Result;

use crate::{Projections, Quantized, Table};

/// The longest prompt, in tokens.
pub const MAX_POSITIONS: usize = 1024;
/// The most tokens that one step of the decoder takes.
pub const MAX_BATCH: usize = 8;
/// The length of one head's row in a table of position biases.
pub const DISTANCES: usize = 2 * MAX_POSITIONS - 1;

/// Somewhere to compute. Operations are recorded in order; only reading waits for them.
///
/// Up to [`MAX_BATCH`] rows, a row's result must not depend on how many share its operation:
/// drafting relies on that. An operation's output is never one of its inputs.
pub trait Backend {
    /// An array of `f32`.
    type Buffer;
    /// Quantized weights, in the layout of the back end's kernel.
    type Matrix;
    /// Quantized embeddings.
    type Table;

    /// How it is best given its work.
    fn batching(&self) -> Batching {
        Batching::SINGLY
    }

    /// A buffer of at least `len` values, which may hold anything.
    fn buffer(&self, len: usize) -> Self::Buffer;
    /// Copies `values` to the start of `buffer`.
    fn write(&self, buffer: &Self::Buffer, values: &[f32]);
    /// Takes in a matrix whose width is a multiple of 128, and whose rows are a multiple of 8.
    fn matrix(&self, weights: Quantized<'_>) -> Self::Matrix;
    /// Takes in embeddings whose width is a multiple of 128.
    fn table(&self, table: Table) -> Self::Table;

    /// Copies the embedding of each [`Selection`]'s word to the start of `output`.
    fn look_up(&self, table: &Self::Table, selections: Rows<'_, Self>, output: &Self::Buffer);
    /// `output = input × matrixᵀ + bias`
    fn matmul(&self, operation: Matmul<'_, Self>);
    /// RMS norm, or layer norm.
    fn norm(&self, operation: Norm<'_, Self>);
    /// A norm and the products with it, which a back end may do at once.
    fn project(&self, operation: Projections<'_, Self>) {
        operation.in_steps(self);
    }
    /// `softmax(scale × queries × keysᵀ + bias) × values`, for each head.
    fn attention(&self, operation: Attention<'_, Self>);
    /// Attention to states whose keys and values are not at hand. For a few queries it is less work
    /// to fold the two matrices into their side. This is the definition, which does not.
    fn folded_attention(&self, operation: FoldedAttention<'_, Self>) {
        let FoldedAttention { queries, query_count, states, heads, head_size, output, .. } =
            operation;
        let key_count = states.1.len();
        let [keys, values] = &[operation.key, operation.value].map(|matrix| {
            let (input, output) = (states.clone(), self.buffer(key_count * heads * head_size));
            self.matmul(Matmul { input, ..Matmul::new(states.0, 0, matrix, &output) });
            output
        });
        self.attention(Attention {
            first_row: 0,
            queries,
            query_count,
            keys,
            values,
            key_count,
            heads,
            head_size,
            scale: 1.0,
            bias: None,
            causal: false,
            output,
        });
    }
    /// `values = gelu(values) × factors`, over the first `len`. GELU is in its tanh form.
    fn gelu(&self, values: &Self::Buffer, factors: Option<&Self::Buffer>, len: usize);
    /// Reduces each row of logits to a [`Selection`] among `1..words`, in that row of `output`.
    fn select(&self, logits: Rows<'_, Self>, width: usize, words: usize, output: &Self::Buffer);

    /// Starts the work recorded so far, so that no one submission holds the device for long.
    fn flush(&self) {}
    /// Waits for the recorded work, and copies out part of a buffer.
    async fn read(&self, buffer: &Self::Buffer, first: usize, into: &mut [f32]) -> Result<()>;

    /// A buffer that holds `values`.
    fn filled(&self, values: &[f32]) -> Self::Buffer {
        let buffer = self.buffer(values.len());
        self.write(&buffer, values);
        buffer
    }
}

/// See [`Backend::batching`].
#[derive(Debug, Clone, Copy)]
pub struct Batching {
    /// How many prompts are worth reading together, though the first may be enough.
    pub prompts_a_pass: usize,
    /// How many passages are worth embedding together.
    pub passages_a_pass: usize,
    /// How many tokens are worth writing for each read-back, though the first may be the last.
    pub steps_a_read: usize,
    /// How many of the decoder's first positions take [`Backend::folded_attention`], so that an
    /// output that ends there never pays for the prompt's keys and values.
    pub folded_positions: usize,
}

impl Batching {
    /// One of everything at a time, and nothing folded.
    pub const SINGLY: Self =
        Self { prompts_a_pass: 1, passages_a_pass: 1, steps_a_read: 1, folded_positions: 0 };
}

/// Some rows of a buffer. The operation gives their width.
pub type Rows<'a, B> = (&'a <B as Backend>::Buffer, Range<usize>);

/// The operands of [`Backend::matmul`].
#[allow(missing_docs)]
pub struct Matmul<'a, B: Backend + ?Sized> {
    pub input: Rows<'a, B>,
    pub matrix: &'a B::Matrix,
    pub bias: Option<&'a B::Buffer>,
    pub output: &'a B::Buffer,
    /// The row of `output` that takes the first result.
    pub output_row: usize,
    /// Adds to `output`, as a residual connection does.
    pub accumulate: bool,
}

impl<'a, B: Backend + ?Sized> Matmul<'a, B> {
    /// The plain product of the first `rows` of `input`.
    pub fn new(
        input: &'a B::Buffer,
        rows: usize,
        matrix: &'a B::Matrix,
        output: &'a B::Buffer,
    ) -> Self {
        let input = (input, 0..rows);
        Self { input, matrix, bias: None, output, output_row: 0, accumulate: false }
    }
}

/// The operands of [`Backend::norm`].
#[allow(missing_docs)]
pub struct Norm<'a, B: Backend + ?Sized> {
    pub input: &'a B::Buffer,
    pub rows: usize,
    pub width: usize,
    pub gain: &'a B::Buffer,
    /// With a shift this is a layer norm, which centres each row first.
    pub shift: Option<&'a B::Buffer>,
    pub epsilon: f32,
    pub output: &'a B::Buffer,
    /// The row of `output` that takes the first result.
    pub output_row: usize,
}

/// The operands of [`Backend::attention`]. Every row holds its heads side by side.
#[allow(missing_docs)]
pub struct Attention<'a, B: Backend + ?Sized> {
    /// Where the queries, keys, values and output all start.
    pub first_row: usize,
    pub queries: &'a B::Buffer,
    pub query_count: usize,
    pub keys: &'a B::Buffer,
    pub values: &'a B::Buffer,
    /// At most [`MAX_POSITIONS`].
    pub key_count: usize,
    pub heads: usize,
    /// 32 or 64.
    pub head_size: usize,
    pub scale: f32,
    /// For each head, the bias at `key - query + MAX_POSITIONS - 1`. With a bias or a causal
    /// mask, the queries stand at the positions of the last keys.
    pub bias: Option<&'a B::Buffer>,
    /// A query sees no later key.
    pub causal: bool,
    pub output: &'a B::Buffer,
}

/// The operands of [`Backend::folded_attention`].
#[allow(missing_docs)]
pub struct FoldedAttention<'a, B: Backend + ?Sized> {
    pub queries: &'a B::Buffer,
    pub query_count: usize,
    /// At most [`MAX_POSITIONS`] rows, from which `key` and `value` would project.
    pub states: Rows<'a, B>,
    pub key: &'a B::Matrix,
    pub value: &'a B::Matrix,
    pub heads: usize,
    pub head_size: usize,
    pub output: &'a B::Buffer,
}

/// What the loop needs of a row of logits, in which column 1 is `</s>`.
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Selection {
    /// The column from 2 on with the highest logit, and the first of equals.
    pub word: f32,
    /// Its logit.
    pub word_logit: f32,
    /// The logit of `</s>`.
    pub end_logit: f32,
    /// The log of the softmax's denominator.
    pub log_total: f32,
}

impl Selection {
    /// Its values, as a row of a buffer.
    pub const WIDTH: usize = size_of::<Self>() / size_of::<f32>();

    pub(crate) fn of(word: u32) -> Self {
        Self { word: word as f32, ..Self::default() }
    }
}

/// The host's hold on one caller's passes.
pub trait Pace {
    /// Called between layers, so that the host can attend to other things. An error ends the pass.
    async fn pause(&self) -> Result<()>;

    /// Whose passes they are. What is cached for one caller serves no other.
    fn caller(&self) -> String {
        String::new()
    }
}

/// Never pauses.
pub struct Unpaced;

impl Pace for Unpaced {
    async fn pause(&self) -> Result<()> {
        Ok(())
    }
}
