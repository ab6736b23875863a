// What the two kernels of attention share. The head's size counts vectors of four.

const MAX_POSITIONS = 1024u;

struct Parameters {
    first_position: u32,
    query_count: u32,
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
@group(0) @binding(6) var<storage, read_write> output: array<vec4f>;

// Where a head starts, in a row of the queries, the keys, the values or the output.
fn head_start(head: u32, row: u32) -> u32 {
    return ((p.first_row + row) * p.heads + head) * p.head_size;
}

fn keys_seen(query: u32) -> u32 {
    return select(p.key_count, p.first_position + query + 1, p.causal != 0);
}

fn score(head: u32, query: u32, key: u32, product: f32) -> f32 {
    if p.has_bias == 0 {
        return product * p.scale;
    }
    let distance = key + MAX_POSITIONS - 1 - (p.first_position + query);
    return product * p.scale + bias[head * (2 * MAX_POSITIONS - 1) + distance];
}
