//! Needs a Vulkan adapter; Mesa's software one is enough.

use pollster::block_on;
use selfrag_cpu::Scalar;
use selfrag_gpu::{Adapter, Gpu};
use selfrag_model::{
    Architecture, Backend, Bert, Loader, Shape, T5, Unpaced, Weights, conformance, pack, reference,
};

fn gpu() -> Gpu {
    block_on(async { Adapter::find().await?.open().await }).expect("install mesa-vulkan-drivers")
}

fn tiny(architecture: Architecture, heads: usize, head_size: usize) -> Vec<u8> {
    let (width, feed_forward, layers, vocabulary, epsilon) = (128, 256, 2, 200, 1e-6);
    let shape =
        Shape { architecture, width, feed_forward, heads, head_size, layers, vocabulary, epsilon };
    pack::random(shape, 7).unwrap()
}

fn load<B: Backend>(backend: B, file: &[u8]) -> Weights<B> {
    let (start, rest) = file.split_at(10_000);
    let mut loader = Loader::new(backend, start).unwrap();
    rest.chunks(7001).for_each(|part| loader.push(part).unwrap());
    loader.finish().unwrap()
}

fn tokens(count: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count).map(|_| random.u32(0..200)).collect()
}

/// The logits after each token of `output`, fed `batch` at a time.
fn logits(backend: impl Backend, file: &[u8], output: &[u32], batch: usize) -> Vec<f32> {
    let t5 = T5::new(load(backend, file)).unwrap();
    let prompt = block_on(t5.encode(&tokens(150), &Unpaced)).unwrap();
    let mut decoding = block_on(t5.start(&prompt, &Unpaced)).unwrap();
    output.chunks(batch).enumerate().for_each(|(index, part)| decoding.feed(index * batch, part));
    (0..output.len()).flat_map(|at| block_on(decoding.logits(at)).unwrap()).collect()
}

#[test]
fn each_kernel_agrees_with_its_scalar_twin() {
    let gpu = gpu();
    for seed in 0..12 {
        block_on(conformance::check(&gpu, &Scalar, seed)).unwrap();
    }
}

#[test]
fn t5_agrees_with_candle() {
    let (file, output) = (tiny(Architecture::T5, 2, 64), tokens(reference::T5::SOUND_POSITIONS));
    let mut candle = reference::T5::new(file.clone()).unwrap();
    candle.encode(&tokens(150)).unwrap();
    let expected: Vec<f32> = output.iter().flat_map(|&id| candle.step(id).unwrap()).collect();
    let (on_gpu, on_cpu) = (logits(gpu(), &file, &output, 1), logits(Scalar, &file, &output, 1));
    // candle rounds its activations to 8 bits.
    assert!(conformance::error(&on_gpu, &expected) < 1e-3);
    assert!(conformance::error(&on_gpu, &on_cpu) < 1e-8);
}

#[test]
fn a_batch_of_tokens_gives_exactly_what_single_steps_give() {
    let (file, output) = (tiny(Architecture::T5, 2, 64), tokens(19));
    assert_eq!(logits(gpu(), &file, &output, 8), logits(gpu(), &file, &output, 1));
}

#[test]
fn bert_agrees_with_candle() {
    let (file, input) = (tiny(Architecture::Bert, 4, 32), tokens(37));
    let bert = Bert::new(load(gpu(), &file)).unwrap();
    let states = block_on(bert.states(&input, &Unpaced)).unwrap();
    assert!(conformance::error(&states, &reference::bert_states(file, &input).unwrap()) < 1e-6);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let file = tiny(Architecture::Bert, 4, 32);
    let cut = Loader::new(Scalar, &file[..file.len() - 100]).unwrap().finish();
    assert_eq!(cut.err().unwrap().code(), "model_corrupt");
}
