// What the kernels that read quantized weights share. Widths and depths count vectors of four, and
// a quad is four neighbouring columns. `matrix.rs` gives the layout.

struct Parameters {
    // These two are by matrix. Only matvec.wgsl takes more than one, a gain or a gate.
    output_rows: vec4u,
    bits: vec4u,
    rows: u32,
    width: u32,
    columns: u32,
    input_row: u32,
    has_bias: u32,
    accumulate: u32,
    has_gain: u32,
    is_gated: u32,
    epsilon: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> input: array<vec4f>;
@group(0) @binding(2) var<storage> bias_or_gain: array<vec4f>;
@group(0) @binding(3) var<storage> first_matrix: array<vec4u>;
@group(0) @binding(4) var<storage> second_matrix: array<vec4u>;
@group(0) @binding(5) var<storage> third_matrix: array<vec4u>;

// A part of the block that holds `depth`.
fn stored(matrix: u32, quad: u32, depth: u32, part: u32) -> vec4u {
    let at = (quad * (p.width / 8) + depth / 8) * (1 + p.bits[matrix]) + part;
    switch matrix {
        case 0u: { return first_matrix[at]; }
        case 1u: { return second_matrix[at]; }
        default: { return third_matrix[at]; }
    }
}

fn scales(matrix: u32, quad: u32, depth: u32) -> vec4f {
    return bitcast<vec4f>(stored(matrix, quad, depth, 0));
}

// Four signed bytes of each column.
fn bytes(matrix: u32, quad: u32, depth: u32) -> vec4u {
    let words = stored(matrix, quad, depth, 1 + (depth & (p.bits[matrix] - 1)));
    if p.bits[matrix] == 8 {
        return words;
    }
    let halves = (words >> vec4u(depth & 4)) & vec4u(0x0f0f0f0f);
    // Takes 8 from each byte, with no borrow from the next.
    return (halves + 0x78787878) ^ vec4u(0x80808080);
}

fn unpacked(words: vec4u) -> mat4x4f {
    return mat4x4f(
        unpack4x8snorm(words.x), unpack4x8snorm(words.y),
        unpack4x8snorm(words.z), unpack4x8snorm(words.w),
    );
}
