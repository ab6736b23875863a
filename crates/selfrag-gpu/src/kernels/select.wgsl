// A workgroup reduces one row of logits to a `Selection`, so that 16 bytes are read back.

struct Parameters {
    first_row: u32,
    width: u32,
    words: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> logits: array<f32>;
@group(0) @binding(6) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = (p.first_row + row.x) * p.width;
    var own_logit = LOWEST;
    var own_word = 2u;
    for (var word = 2 + thread; word < p.words; word += THREADS) {
        if logits[first + word] > own_logit {
            own_logit = logits[first + word];
            own_word = word;
        }
    }
    let word_logit = highest(thread, own_logit);
    let best = -highest(thread, select(LOWEST, -f32(own_word), own_logit == word_logit));

    let end_logit = logits[first + 1];
    let most = max(word_logit, end_logit);
    var sum = 0.0;
    for (var word = 1 + thread; word < p.words; word += THREADS) {
        sum += exp(logits[first + word] - most);
    }
    sum = total(thread, sum);
    if thread == 0 {
        output[p.first_row + row.x] = vec4f(best, word_logit, end_logit, most + log(sum));
    }
}
