//! Every tensor of a model, under llama.cpp's name and under the hub's.

use crate::{Architecture, Shape};

pub(crate) struct Entry {
    pub name: String,
    pub source_name: String,
    pub dims: Vec<usize>,
    pub is_quantized: bool,
}

#[derive(Default)]
struct Layout(Vec<Entry>);

impl Layout {
    fn add(&mut self, name: &str, source: &str, suffix: &str, dims: &[usize], is_quantized: bool) {
        let (name, source_name) = (format!("{name}.{suffix}"), format!("{source}.{suffix}"));
        self.0.push(Entry { name, source_name, dims: dims.to_vec(), is_quantized });
    }

    fn matrix(&mut self, name: &str, source: &str, dims: [usize; 2]) {
        self.add(name, source, "weight", &dims, true);
    }

    fn floats(&mut self, name: &str, source: &str, dims: &[usize]) {
        self.add(name, source, "weight", dims, false);
    }

    /// A linear layer if `dims` has two, and else a layer norm.
    fn biased(&mut self, name: &str, source: &str, dims: &[usize]) {
        self.add(name, source, "weight", dims, dims.len() == 2);
        self.add(name, source, "bias", &dims[..1], false);
    }
}

/// The largest come first, so that the memory in which a loader gathers them is used again.
pub(crate) fn of(shape: Shape) -> Vec<Entry> {
    match shape.architecture {
        Architecture::T5 => t5(shape).0,
        Architecture::Bert => bert(shape).0,
    }
}

/// BERT under a head that scores a pair of texts.
pub(super) fn of_reranker(shape: Shape) -> Vec<Entry> {
    let (mut layout, width) = (bert(shape), shape.width);
    layout.0.iter_mut().for_each(|entry| entry.source_name.insert_str(0, "bert."));
    for (name, source, rows) in
        [("cls", "bert.pooler.dense", width), ("cls.output", "classifier", 1)]
    {
        layout.floats(name, source, &[rows, width]);
        layout.add(name, source, "bias", &[rows], false);
    }
    layout.0
}

fn t5(shape: Shape) -> Layout {
    let (Shape { width, feed_forward, vocabulary, .. }, inner) = (shape, shape.inner());
    let mut layout = Layout::default();
    // In this order, the embeddings take the room in which a loader gathered the output matrix.
    layout.matrix("output", "lm_head", [vocabulary, width]);
    layout.matrix("token_embd", "shared", [vocabulary, width]);
    let attentions = [("attn", "SelfAttention"), ("cross_attn", "EncDecAttention")];
    for (stack, source, attentions) in
        [("enc", "encoder", &attentions[..1]), ("dec", "decoder", &attentions[..])]
    {
        for index in 0..shape.layers {
            let block = format!("{stack}.blk.{index}");
            let layer = |part: usize| format!("{source}.block.{index}.layer.{part}");
            for (part, (name, module)) in attentions.iter().enumerate() {
                let (name, layer) = (format!("{block}.{name}"), layer(part));
                layout.floats(&format!("{name}_norm"), &format!("{layer}.layer_norm"), &[width]);
                for role in ["q", "k", "v", "o"] {
                    let dims = if role == "o" { [width, inner] } else { [inner, width] };
                    layout.matrix(
                        &format!("{name}_{role}"),
                        &format!("{layer}.{module}.{role}"),
                        dims,
                    );
                }
            }
            let layer = layer(attentions.len());
            layout.floats(&format!("{block}.ffn_norm"), &format!("{layer}.layer_norm"), &[width]);
            for (name, role) in [("gate", "wi_0"), ("up", "wi_1"), ("down", "wo")] {
                let dims = if role == "wo" { [width, feed_forward] } else { [feed_forward, width] };
                let source = format!("{layer}.DenseReluDense.{role}");
                layout.matrix(&format!("{block}.ffn_{name}"), &source, dims);
            }
        }
        let bias = format!("{source}.block.0.layer.0.SelfAttention.relative_attention_bias");
        layout.floats(&format!("{stack}.blk.0.attn_rel_b"), &bias, &[Shape::BUCKETS, shape.heads]);
        let norm = format!("{source}.final_layer_norm");
        layout.floats(&format!("{stack}.output_norm"), &norm, &[width]);
    }
    layout
}

fn bert(shape: Shape) -> Layout {
    let (Shape { width, feed_forward, vocabulary, .. }, inner) = (shape, shape.inner());
    let mut layout = Layout::default();
    layout.matrix("token_embd", "embeddings.word_embeddings", [vocabulary, width]);
    let positions = [Shape::BERT_POSITIONS, width];
    layout.floats("position_embd", "embeddings.position_embeddings", &positions);
    layout.floats("token_types", "embeddings.token_type_embeddings", &[2, width]);
    layout.biased("token_embd_norm", "embeddings.LayerNorm", &[width]);
    let parts: [(&str, &str, &[usize]); 8] = [
        ("attn_q", "attention.self.query", &[inner, width]),
        ("attn_k", "attention.self.key", &[inner, width]),
        ("attn_v", "attention.self.value", &[inner, width]),
        ("attn_output", "attention.output.dense", &[width, inner]),
        ("attn_output_norm", "attention.output.LayerNorm", &[width]),
        ("ffn_up", "intermediate.dense", &[feed_forward, width]),
        ("ffn_down", "output.dense", &[width, feed_forward]),
        ("layer_output_norm", "output.LayerNorm", &[width]),
    ];
    for index in 0..shape.layers {
        for (name, source, dims) in parts {
            let source = format!("encoder.layer.{index}.{source}");
            layout.biased(&format!("blk.{index}.{name}"), &source, dims);
        }
    }
    layout
}
