// What the kernels that read quantized weights share. Widths count vectors of four.

struct Parameters {
    rows: u32,
    width: u32,
    columns: u32,
    input_row: u32,
    output_row: u32,
    has_bias: u32,
    accumulate: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> input: array<vec4f>;
// Sixteen signed bytes each. Two of them share a scale, which is 127 times Q8_0's.
@group(0) @binding(2) var<storage> weights: array<vec4u>;
@group(0) @binding(3) var<storage> scales: array<f32>;
@group(0) @binding(4) var<storage> bias: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> output: array<vec4f>;

fn sixteen_weights(column: u32, part: u32) -> mat4x4f {
    let at = column * (p.width / 4) + part;
    let bytes = weights[at];
    return scales[at / 2] * mat4x4f(
        unpack4x8snorm(bytes.x), unpack4x8snorm(bytes.y),
        unpack4x8snorm(bytes.z), unpack4x8snorm(bytes.w),
    );
}

// Stores the four columns from `column` on.
fn store(row: u32, column: u32, sums: vec4f) {
    if row >= p.rows || column >= p.columns {
        return;
    }
    let at = ((p.output_row + row) * p.columns + column) / 4;
    var result = sums;
    if p.has_bias != 0 {
        result += bias[column / 4];
    }
    if p.accumulate != 0 {
        result += output[at];
    }
    output[at] = result;
}
