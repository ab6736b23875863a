//! Checks and times whole passes on any Vulkan GPU, with random weights of each tier's real shape,
//! at eight bits and at four. A software adapter is checked, and not timed.
//!
//! `cargo run --release --package selfrag-gpu --example speed [small] [base] [large]`

use std::time::Instant;

use pollster::block_on;
use selfrag_core::{Error, Result};
use selfrag_cpu::Scalar;
use selfrag_gpu::{Adapter, Features, Gpu};
use selfrag_model::{
    Architecture, Backend, Loader, MAX_BATCH, Selection, Shape, T5, Unpaced, conformance,
    pack::{self, Bits},
};

const PROMPT_TOKENS: u32 = 167;
/// More than a tile of rows, and few enough for the scalar twin.
const CHECKED_TOKENS: u32 = 35;
/// Of the logits, by [`conformance::error`]. Features may round to f16 or to bytes.
const TOLERANCE: f32 = 1e-3;
const STEPS: usize = 24;
const ROUNDS: usize = 7;
/// The name, width, feed-forward width, heads and layers.
const TIERS: [(&str, [usize; 4]); 3] =
    [("small", [512, 1024, 6, 8]), ("base", [768, 2048, 12, 12]), ("large", [1024, 2816, 16, 24])];

fn main() -> Result<()> {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if names.is_empty() {
        names = ["base", "large"].map(String::from).into();
    }
    let shapes = names.iter().map(|name| shape_of(name)).collect::<Result<Vec<_>>>()?;
    let adapter = block_on(Adapter::find())?;
    println!("{}, with {:?}. Times are medians of {ROUNDS}.", adapter.name(), adapter.features);
    for (name, shape) in names.iter().zip(shapes) {
        for (width, bits) in [(8, Bits::Eight), (4, Bits::Four)] {
            println!("{name} at {width} bits");
            try_each_way(&adapter, &pack::random(shape, bits, 0)?)?;
        }
    }
    Ok(())
}

fn shape_of(name: &str) -> Result<Shape> {
    let tier = TIERS.into_iter().find(|tier| tier.0 == name);
    let (_, [width, feed_forward, heads, layers]) =
        tier.ok_or_else(|| Error::Backend(format!("{name} is not small, base or large.")))?;
    let (architecture, head_size, vocabulary, epsilon) = (Architecture::T5, 64, 32128, 1e-6);
    Ok(Shape { architecture, width, feed_forward, heads, head_size, layers, vocabulary, epsilon })
}

fn try_each_way(adapter: &Adapter, file: &[u8]) -> Result<()> {
    let expected = logits(&load(Scalar, file)?)?;
    let (plain, offered) = (Features::default(), adapter.features);
    for (way, features, variant) in
        [("plain", plain, 0), ("with features", offered, 0), ("in bytes", offered, 1)]
    {
        // A device of its own, since only closing one frees its weights.
        let Some(gpu) = block_on(adapter.open(features))?.variants().nth(variant) else { continue };
        block_on(conformance::check(&gpu, &Scalar, 0))?;
        let t5 = load(gpu.clone(), file)?;
        let megabytes = gpu.work().bytes / 1_000_000;
        let error = conformance::error(&logits(&t5)?, &expected);
        println!("  {way}: {megabytes} MB on the device; the logits are off by {error:.0e}");
        if error > TOLERANCE || error.is_nan() {
            return Err(Error::Backend("The GPU computes wrong numbers.".into()));
        }
        if !adapter.is_software() {
            print_rates(&gpu, &t5)?;
        }
    }
    Ok(())
}

fn load<B: Backend>(backend: B, file: &[u8]) -> Result<T5<B>> {
    T5::new(Loader::new(backend, file)?.finish()?)
}

fn tokens(count: u32) -> Vec<u32> {
    (2..2 + count).collect()
}

fn logits(t5: &T5<impl Backend>) -> Result<Vec<f32>> {
    block_on(t5.logits(&tokens(CHECKED_TOKENS), &tokens(3)))
}

fn print_rates(gpu: &Gpu, t5: &T5<Gpu>) -> Result<()> {
    let (prompt, words) = (tokens(PROMPT_TOKENS), t5.shape().vocabulary);
    let reading = median_seconds(|| block_on(t5.greedy(&prompt, words, 1, &Unpaced)).map(drop))?;

    let encoded = block_on(t5.encode(&prompt, &Unpaced))?;
    let mut decoding = block_on(t5.start(&encoded, &Unpaced))?;
    let mut write = |fed: usize, selected: usize| {
        let mut selections = [Selection::default(); MAX_BATCH];
        (0..STEPS).step_by(selected).try_for_each(|first| {
            decoding.feed(first, &prompt[..fed]);
            block_on(decoding.select(first..first + fed, words, &mut selections[..selected]))
        })
    };
    let writing = median_seconds(|| write(1, gpu.batching().steps_a_read))?;
    let drafting = median_seconds(|| write(MAX_BATCH, MAX_BATCH))?;
    let before = gpu.work().dispatches;
    write(1, gpu.batching().steps_a_read)?;
    let dispatches = (gpu.work().dispatches - before) / STEPS;

    let buffer = gpu.buffer(1);
    let read_back = 1000.0 * median_seconds(|| block_on(gpu.read(&buffer, 0, &mut [0.0])))?;
    let read = f64::from(PROMPT_TOKENS) / reading;
    let [written, drafted] = [writing, drafting].map(|seconds| STEPS as f64 / seconds);
    println!("    tokens/s: {read:.0} of a prompt, {written:.1} generated, {drafted:.1} drafted");
    println!("    {dispatches} dispatches a token, {read_back:.2} ms a read-back");
    Ok(())
}

fn median_seconds(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut times = [0.0; ROUNDS];
    for time in &mut times {
        let start = Instant::now();
        work()?;
        *time = start.elapsed().as_secs_f64();
    }
    Ok(*times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
}
