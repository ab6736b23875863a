// In place. The length counts vectors of four.

struct Parameters {
    len: u32,
    has_factors: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> factors: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> values: array<vec4f>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= p.len {
        return;
    }
    let x = values[id.x];
    // Some drivers' tanh overflows to NaN, so this is its logistic form, with a bounded power.
    let power = clamp(-1.595769 * (x + 0.044715 * x * x * x), vec4f(-40.0), vec4f(40.0));
    var result = x / (1.0 + exp(power));
    if p.has_factors != 0 {
        result *= factors[id.x];
    }
    values[id.x] = result;
}
