//! The weights of the encoder's and the decoder's layers.

use std::rc::Rc;

use selfrag_core::Result;

use crate::{Backend, DISTANCES, MAX_POSITIONS, Shape, Weights};

/// Distances from here on share the last bucket.
const MAX_DISTANCE: f32 = 128.0;

pub(super) struct AttentionWeights<B: Backend> {
    pub norm: B::Buffer,
    pub query: B::Matrix,
    pub key: B::Matrix,
    pub value: B::Matrix,
    pub output: B::Matrix,
}

pub(super) struct Layer<B: Backend> {
    pub self_attention: AttentionWeights<B>,
    /// The same for every layer of a stack.
    pub position_bias: Rc<B::Buffer>,
    /// The decoder's attention to the prompt.
    pub cross_attention: Option<AttentionWeights<B>>,
    pub feed_forward_norm: B::Buffer,
    pub gate: B::Matrix,
    pub up: B::Matrix,
    pub down: B::Matrix,
}

pub(super) struct Stack<B: Backend> {
    pub layers: Vec<Layer<B>>,
    pub final_norm: B::Buffer,
}

impl<B: Backend> Stack<B> {
    pub fn new(weights: &mut Weights<B>, stack: &str) -> Result<Self> {
        let Shape { width, feed_forward, heads, layers, .. } = weights.shape;
        let is_decoder = stack == "dec";
        let by_bucket = format!("{stack}.blk.0.attn_rel_b.weight");
        let by_bucket = weights.floats(&by_bucket, &[Shape::BUCKETS, heads])?;
        let by_distance = (0..heads * DISTANCES).map(|index| {
            let distance = (index % DISTANCES) as i32 - (MAX_POSITIONS as i32 - 1);
            by_bucket[bucket(distance, is_decoder) * heads + index / DISTANCES]
        });
        let position_bias = Rc::new(weights.backend.filled(&by_distance.collect::<Vec<_>>()));
        let layer = |index| {
            let name = |part: &str| format!("{stack}.blk.{index}.{part}");
            let cross = is_decoder.then(|| AttentionWeights::new(weights, &name("cross_attn")));
            Ok(Layer {
                cross_attention: cross.transpose()?,
                self_attention: AttentionWeights::new(weights, &name("attn"))?,
                position_bias: Rc::clone(&position_bias),
                feed_forward_norm: weights.vector(&name("ffn_norm.weight"), width)?,
                gate: weights.matrix(&name("ffn_gate"), feed_forward, width)?,
                up: weights.matrix(&name("ffn_up"), feed_forward, width)?,
                down: weights.matrix(&name("ffn_down"), width, feed_forward)?,
            })
        };
        let layers = (0..layers).map(layer).collect::<Result<_>>()?;
        let final_norm = weights.vector(&format!("{stack}.output_norm.weight"), width)?;
        Ok(Self { layers, final_norm })
    }
}

impl<B: Backend> AttentionWeights<B> {
    fn new(weights: &mut Weights<B>, name: &str) -> Result<Self> {
        let (width, inner) = (weights.shape.width, weights.shape.inner());
        Ok(Self {
            norm: weights.vector(&format!("{name}_norm.weight"), width)?,
            query: weights.matrix(&format!("{name}_q"), inner, width)?,
            key: weights.matrix(&format!("{name}_k"), inner, width)?,
            value: weights.matrix(&format!("{name}_v"), inner, width)?,
            output: weights.matrix(&format!("{name}_o"), width, inner)?,
        })
    }
}

/// Near distances have a bucket each, and far ones share by their logarithm. `distance` is the
/// key's position less the query's. The encoder gives half of its buckets to each direction.
fn bucket(distance: i32, is_causal: bool) -> usize {
    let buckets = if is_causal { Shape::BUCKETS } else { Shape::BUCKETS / 2 };
    let first = if !is_causal && distance > 0 { buckets } else { 0 };
    let (steps, exact) = (distance.unsigned_abs() as usize, buckets / 2);
    if steps < exact {
        return first + steps;
    }
    let share = (steps as f32 / exact as f32).log2() / (MAX_DISTANCE / exact as f32).log2();
    first + (exact + (share * exact as f32) as usize).min(buckets - 1)
}
