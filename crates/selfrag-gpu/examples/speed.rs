//! Times the kernels on any Vulkan GPU, with random weights of each tier's real shape.
//!
//! `cargo run --release --package selfrag-gpu --example speed [small] [base] [large]`

use std::{cell::RefCell, time::Instant};

use pollster::block_on;
use selfrag_core::Result;
use selfrag_cpu::Scalar;
use selfrag_gpu::{Adapter, Features, Gpu};
use selfrag_model::{Architecture, Loader, Pace, Shape, T5, conformance, pack};

const PROMPT_TOKENS: u32 = 167;
const STEPS: usize = 24;
const ROUNDS: usize = 7;
/// The name, width, feed-forward width, heads and layers.
const TIERS: [(&str, usize, usize, usize, usize); 3] =
    [("small", 512, 1024, 6, 8), ("base", 768, 2048, 12, 12), ("large", 1024, 2816, 16, 24)];

/// Notes when each token is written.
struct Clock(RefCell<Vec<Instant>>);

impl Pace for Clock {
    async fn pause(&self) -> Result<()> {
        self.0.borrow_mut().push(Instant::now());
        Ok(())
    }
}

fn main() -> Result<()> {
    let adapter = block_on(Adapter::find())?;
    println!("{}: the median of {ROUNDS} rounds", adapter.name());
    for features in [Features::default(), adapter.features] {
        for (index, gpu) in block_on(adapter.open(features))?.variants().enumerate() {
            block_on(conformance::check(&gpu, &Scalar, 0))?;
            println!("{features:?}, variant {index}");
            time_tiers(&gpu)?;
        }
    }
    Ok(())
}

fn time_tiers(gpu: &Gpu) -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for (name, width, feed_forward, heads, layers) in TIERS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            let (architecture, head_size, vocabulary, epsilon) =
                (Architecture::T5, 64, 32128, 1e-6);
            let shape = Shape {
                architecture,
                width,
                feed_forward,
                heads,
                head_size,
                layers,
                vocabulary,
                epsilon,
            };
            let [prompt, generated] = median_rates(gpu, shape)?;
            println!("{name}: {prompt:.0} prompt tokens/s, {generated:.1} generated tokens/s");
        }
    }
    Ok(())
}

fn median_rates(gpu: &Gpu, shape: Shape) -> Result<[f64; 2]> {
    let t5 =
        T5::new(Loader::new(gpu.clone(), &pack::random(shape, pack::Bits::Eight, 0)?)?.finish()?)?;
    let prompt: Vec<u32> = (2..2 + PROMPT_TOKENS).collect();
    let mut rates = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        let clock = Clock(vec![Instant::now()].into());
        block_on(t5.greedy(&prompt, shape.vocabulary, STEPS + 1, &clock))?;
        let times = clock.0.into_inner();
        rates[0].push(f64::from(PROMPT_TOKENS) / (times[1] - times[0]).as_secs_f64());
        rates[1].push(STEPS as f64 / (times[STEPS + 1] - times[1]).as_secs_f64());
    }
    Ok(rates.map(|mut rates| *rates.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1))
}
