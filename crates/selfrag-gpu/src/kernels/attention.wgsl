// A workgroup takes one query of one head from scores to output. The head's size counts vectors.

const MAX_POSITIONS = 1024u;

struct Parameters {
    first_position: u32,
    key_count: u32,
    heads: u32,
    head_size: u32,
    has_bias: u32,
    causal: u32,
    scale: f32,
    first_row: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> queries: array<vec4f>;
@group(0) @binding(2) var<storage> keys: array<vec4f>;
@group(0) @binding(3) var<storage> values: array<vec4f>;
@group(0) @binding(4) var<storage> bias: array<f32>;
@group(0) @binding(5) var<storage, read_write> output: array<vec4f>;

var<workgroup> shares: array<f32, MAX_POSITIONS>;
var<workgroup> partial: array<vec4f, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let head = id.y;
    let start = (p.first_row * p.heads + head) * p.head_size;
    let width = p.heads * p.head_size;
    let query = start + id.x * width;
    let position = p.first_position + id.x;
    let seen = select(p.key_count, position + 1, p.causal != 0);

    var most = LOWEST;
    for (var key = thread; key < seen; key += THREADS) {
        let first = start + key * width;
        var score = 0.0;
        for (var at = 0u; at < p.head_size; at++) {
            score += dot(queries[query + at], keys[first + at]);
        }
        score *= p.scale;
        if p.has_bias != 0 {
            score += bias[head * (2 * MAX_POSITIONS - 1) + key + MAX_POSITIONS - 1 - position];
        }
        shares[key] = score;
        most = max(most, score);
    }
    most = highest(thread, most);
    var sum = 0.0;
    for (var key = thread; key < seen; key += THREADS) {
        shares[key] = exp(shares[key] - most);
        sum += shares[key];
    }
    sum = total(thread, sum);

    // The threads form teams as wide as the head, and the teams share out the keys.
    var mixed = vec4f();
    for (var key = thread / p.head_size; key < seen; key += THREADS / p.head_size) {
        mixed += shares[key] * values[start + key * width + thread % p.head_size];
    }
    partial[thread] = mixed;
    workgroupBarrier();
    if thread < p.head_size {
        for (var other = thread + p.head_size; other < THREADS; other += p.head_size) {
            mixed += partial[other];
        }
        output[query + thread] = mixed / sum;
    }
}
