// In place. The length counts vectors of four.

struct Parameters {
    len: u32,
    has_factors: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> factors: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> values: array<vec4f>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= p.len {
        return;
    }
    var result = gelu(values[id.x]);
    if p.has_factors != 0 {
        result *= factors[id.x];
    }
    values[id.x] = result;
}
