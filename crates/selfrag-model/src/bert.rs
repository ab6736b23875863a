//! BERT (Devlin et al., arXiv 1810.04805): post-norm, learned positions.

use selfrag_core::Result;

use crate::{
    Architecture, Attention, Backend, Batching, Matmul, Norm, Pace, Shape, Weights,
    quantized::Table,
};

struct Linear<B: Backend> {
    matrix: B::Matrix,
    bias: B::Buffer,
}

struct LayerNorm<B: Backend> {
    gain: B::Buffer,
    shift: B::Buffer,
}

struct Layer<B: Backend> {
    query: Linear<B>,
    key: Linear<B>,
    value: Linear<B>,
    output: Linear<B>,
    attention_norm: LayerNorm<B>,
    up: Linear<B>,
    down: Linear<B>,
    norm: LayerNorm<B>,
}

/// BERT's weights on a back end.
pub struct Bert<B: Backend> {
    backend: B,
    shape: Shape,
    embeddings: Table,
    positions: Vec<f32>,
    /// The embeddings that mark the first text of a pair, and the second.
    types: Vec<f32>,
    norm: LayerNorm<B>,
    layers: Vec<Layer<B>>,
}

impl<B: Backend> Bert<B> {
    /// Takes the model's tensors.
    pub fn new(mut weights: Weights<B>) -> Result<Self> {
        let shape = weights.expect(Architecture::Bert)?;
        let types = weights.floats("token_types.weight", &[2, shape.width])?;
        let dims = [Shape::BERT_POSITIONS, shape.width];
        let positions = weights.floats("position_embd.weight", &dims)?;
        let layers = (0..shape.layers).map(|index| Layer::new(&mut weights, index));
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            norm: LayerNorm::new(&mut weights, "token_embd_norm")?,
            embeddings: weights.embeddings()?,
            backend: weights.backend,
            positions,
            types,
            shape,
        })
    }

    /// The model's sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub(crate) fn batching(&self) -> Batching {
        self.backend.batching()
    }

    /// The last hidden state of each of 1 to 512 tokens.
    pub async fn states(&self, tokens: &[u32], pace: &impl Pace) -> Result<Vec<f32>> {
        self.all_states(&[(tokens, tokens.len())], pace).await
    }

    /// Likewise for several inputs in one pass, end to end. Each is a pair of texts, with the token
    /// at which the second starts.
    pub async fn all_states(
        &self,
        inputs: &[(&[u32], usize)],
        pace: &impl Pace,
    ) -> Result<Vec<f32>> {
        let Shape { width, feed_forward, heads, head_size, epsilon, .. } = self.shape;
        let (backend, rows) = (&self.backend, inputs.iter().map(|input| input.0.len()).sum());
        let norm = |input, LayerNorm { gain, shift }: &LayerNorm<B>, output| {
            let (shift, output_row) = (Some(shift), 0);
            backend.norm(Norm { input, rows, width, gain, shift, epsilon, output, output_row });
        };
        let linear = |input, Linear { matrix, bias }: &Linear<B>, output, accumulate| {
            let product = Matmul::new(input, rows, matrix, output);
            backend.matmul(Matmul { bias: Some(bias), accumulate, ..product });
        };

        let mut states = Vec::with_capacity(rows * width);
        for &(tokens, second) in inputs {
            for (at, &id) in tokens.iter().enumerate() {
                let first = states.len();
                states.extend_from_slice(&self.positions[at * width..][..width]);
                let (state, kind) = (&mut states[first..], usize::from(at >= second));
                self.embeddings.add_row(id as usize, state);
                state.iter_mut().zip(&self.types[kind * width..]).for_each(|(sum, it)| *sum += it);
            }
        }
        let [x, y] = [(); 2].map(|()| backend.buffer(rows * width));
        let [queries, keys, values, mixed] =
            [(); 4].map(|()| backend.buffer(rows * self.shape.inner()));
        let wide = backend.buffer(rows * feed_forward);
        backend.write(&y, &states);
        norm(&y, &self.norm, &x);
        for layer in &self.layers {
            linear(&x, &layer.query, &queries, false);
            linear(&x, &layer.key, &keys, false);
            linear(&x, &layer.value, &values, false);
            let mut first_row = 0;
            for (tokens, _) in inputs {
                backend.attention(Attention {
                    first_row,
                    queries: &queries,
                    query_count: tokens.len(),
                    keys: &keys,
                    values: &values,
                    key_count: tokens.len(),
                    heads,
                    head_size,
                    scale: (head_size as f32).sqrt().recip(),
                    bias: None,
                    causal: false,
                    output: &mixed,
                });
                first_row += tokens.len();
            }
            linear(&mixed, &layer.output, &x, true);
            norm(&x, &layer.attention_norm, &y);

            linear(&y, &layer.up, &wide, false);
            // BERT's exact GELU is within 0.0005 of the tanh form, far less than quantizing costs.
            backend.gelu(&wide, None, rows * feed_forward);
            linear(&wide, &layer.down, &y, true);
            norm(&y, &layer.norm, &x);
            backend.flush();
            pace.pause().await?;
        }
        backend.read(&x, 0, &mut states).await?;
        Ok(states)
    }
}

impl<B: Backend> Layer<B> {
    fn new(weights: &mut Weights<B>, index: usize) -> Result<Self> {
        let (Shape { width, feed_forward, .. }, inner) = (weights.shape, weights.shape.inner());
        let mut linear = |part: &str, rows, width| -> Result<Linear<B>> {
            let name = format!("blk.{index}.{part}");
            let matrix = weights.matrix(&name, rows, width)?;
            Ok(Linear { matrix, bias: weights.vector(&format!("{name}.bias"), rows)? })
        };
        Ok(Self {
            query: linear("attn_q", inner, width)?,
            key: linear("attn_k", inner, width)?,
            value: linear("attn_v", inner, width)?,
            output: linear("attn_output", width, inner)?,
            up: linear("ffn_up", feed_forward, width)?,
            down: linear("ffn_down", width, feed_forward)?,
            attention_norm: LayerNorm::new(weights, &format!("blk.{index}.attn_output_norm"))?,
            norm: LayerNorm::new(weights, &format!("blk.{index}.layer_output_norm"))?,
        })
    }
}

impl<B: Backend> LayerNorm<B> {
    fn new(weights: &mut Weights<B>, name: &str) -> Result<Self> {
        let width = weights.shape.width;
        let gain = weights.vector(&format!("{name}.weight"), width)?;
        Ok(Self { gain, shift: weights.vector(&format!("{name}.bias"), width)? })
    }
}
