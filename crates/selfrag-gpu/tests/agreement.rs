//! Needs a Vulkan adapter; Mesa's software one is enough.

use std::cell::RefCell;

use pollster::block_on;
use selfrag_cpu::Scalar;
use selfrag_gpu::{Adapter, Features, Gpu, Work};
use selfrag_model::{
    Architecture, Backend, Bert, Loader, MAX_BATCH, Pace, Selection, Shape, T5, Unpaced, Weights,
    conformance,
    pack::{self, Bits},
    reference,
};

fn adapter() -> Adapter {
    block_on(Adapter::find()).expect("install mesa-vulkan-drivers")
}

fn gpu() -> Gpu {
    block_on(adapter().open(Features::default())).unwrap()
}

fn with_features() -> Vec<Gpu> {
    block_on(adapter().open(adapter().features)).unwrap().variants().collect()
}

fn tiny(architecture: Architecture, heads: usize, head_size: usize) -> Vec<u8> {
    tiny_in(Bits::Eight, architecture, heads, head_size)
}

fn tiny_in(bits: Bits, architecture: Architecture, heads: usize, head_size: usize) -> Vec<u8> {
    pack::random(tiny_shape(architecture, heads, head_size), bits, 7).unwrap()
}

fn tiny_shape(architecture: Architecture, heads: usize, head_size: usize) -> Shape {
    let (width, feed_forward, layers, vocabulary, epsilon) = (128, 256, 2, 200, 1e-6);
    Shape { architecture, width, feed_forward, heads, head_size, layers, vocabulary, epsilon }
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
    for gpu in [vec![gpu()], with_features()].concat() {
        for seed in 0..12 {
            block_on(conformance::check(&gpu, &Scalar, seed)).unwrap();
        }
    }
}

#[test]
fn optional_features_change_a_pass_only_by_rounding() {
    let (file, output) = (tiny(Architecture::T5, 2, 64), tokens(4));
    let (plain, variants) = (logits(gpu(), &file, &output, 1), with_features());
    assert_eq!(variants.len(), 2, "the packed dot product is missing");
    for gpu in variants {
        assert!(conformance::error(&logits(gpu, &file, &output, 1), &plain) < 1e-3);
    }
}

#[test]
fn a_batch_of_prompts_gives_exactly_what_each_gives_alone() {
    let t5 = T5::new(load(gpu(), &tiny(Architecture::T5, 2, 64))).unwrap();
    let openings = |prompts: &[&[u32]]| {
        let encodings = block_on(t5.encode_all(prompts, &Unpaced)).unwrap();
        block_on(t5.openings(&encodings, &Unpaced)).unwrap()
    };
    let prompts = [tokens(37), tokens(150), tokens(20)];
    let alone: Vec<f32> = prompts.iter().flat_map(|prompt| openings(&[prompt])).collect();
    assert_eq!(openings(&prompts.each_ref().map(Vec::as_slice)), alone);
}

struct Meter(Gpu, RefCell<Vec<Work>>);

impl Pace for Meter {
    async fn pause(&self) -> selfrag_core::Result<()> {
        self.1.borrow_mut().push(self.0.work());
        Ok(())
    }
}

#[test]
fn the_device_writes_on_by_itself_and_a_token_makes_nothing_new() {
    let (file, meter) = (tiny(Architecture::T5, 2, 64), Meter(gpu(), RefCell::default()));
    let on_gpu = T5::new(load(meter.0.clone(), &file)).unwrap();
    let written = block_on(on_gpu.greedy(&tokens(30), 200, 25, &meter)).unwrap();
    let on_cpu = T5::new(load(Scalar, &file)).unwrap();
    assert_eq!(written, block_on(on_cpu.greedy(&tokens(30), 200, 25, &Unpaced)).unwrap());
    assert!(written.iter().any(|&token| token != written[0]));

    let (before, after) = (meter.1.borrow()[4], meter.1.borrow()[24]);
    assert_eq!((after.buffers, after.bind_groups), (before.buffers, before.bind_groups));
    assert_eq!((after.submits - before.submits, after.reads - before.reads), (5, 5));
}

#[test]
fn a_token_of_base_takes_at_most_110_dispatches_and_so_does_a_draft() {
    // Only the number of layers counts, and not how wide they are.
    let shape = Shape { layers: 12, ..tiny_shape(Architecture::T5, 2, 64) };
    let (gpu, file) = (gpu(), pack::random(shape, Bits::Eight, 7).unwrap());
    let t5 = T5::new(Loader::new(gpu.clone(), &file).unwrap().finish().unwrap()).unwrap();
    let prompt = block_on(t5.encode(&tokens(12), &Unpaced)).unwrap();
    let mut decoding = block_on(t5.start(&prompt, &Unpaced)).unwrap();
    for rows in [1, MAX_BATCH] {
        let before = gpu.work().dispatches;
        decoding.feed(0, &tokens(rows));
        block_on(decoding.select(0..rows, 200, &mut vec![Selection::default(); rows])).unwrap();
        let dispatches = gpu.work().dispatches - before;
        assert!((shape.layers..=110).contains(&dispatches), "{rows} rows take {dispatches}");
    }
}

#[test]
fn a_file_in_four_bits_is_smaller_and_agrees_with_candle() {
    let (file, input) = (tiny_in(Bits::Four, Architecture::Bert, 4, 32), tokens(37));
    assert!(file.len() < tiny(Architecture::Bert, 4, 32).len());
    let bert = Bert::new(load(gpu(), &file)).unwrap();
    let states = block_on(bert.states(&input, &Unpaced)).unwrap();
    assert!(conformance::error(&states, &reference::bert_states(file, &input).unwrap()) < 1e-5);
}

#[test]
fn four_bit_weights_stay_so_on_the_device_and_give_the_same_logits() {
    let [eight, four] =
        [Bits::Eight, Bits::Four].map(|bits| tiny_in(bits, Architecture::T5, 2, 64));
    let bytes_of = |file: &[u8]| {
        let gpu = gpu();
        let _weights = load(gpu.clone(), file);
        gpu.work().bytes
    };
    // The file's saving, less that of the embeddings, which are not yet on the device.
    assert!(bytes_of(&eight) - bytes_of(&four) > (eight.len() - four.len()) * 9 / 10);

    let expected = logits(Scalar, &four, &tokens(4), 1);
    for gpu in [vec![gpu()], with_features()].concat() {
        assert!(conformance::error(&logits(gpu, &four, &tokens(4), 1), &expected) < 1e-3);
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
fn a_batch_of_passages_takes_one_read_back_and_gives_exactly_what_each_gives_alone() {
    let gpu = gpu();
    let bert = Bert::new(load(gpu.clone(), &tiny(Architecture::Bert, 4, 32))).unwrap();
    let passages = [tokens(37), tokens(9), tokens(70)];
    let inputs = passages.each_ref().map(|ids| (&ids[..], ids.len()));
    let together = block_on(bert.all_states(&inputs, &Unpaced)).unwrap();
    assert_eq!(gpu.work().reads, 1);
    let alone = passages.map(|ids| block_on(bert.states(&ids, &Unpaced)).unwrap());
    assert_eq!(together, alone.concat());
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let file = tiny(Architecture::Bert, 4, 32);
    let cut = Loader::new(Scalar, &file[..file.len() - 100]).unwrap().finish();
    assert_eq!(cut.err().unwrap().code(), "model_corrupt");
}
