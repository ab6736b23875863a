// Up to 8 rows, for which each weight is read once. A workgroup is two teams, and a team makes one
// quad: two neighbours in one matrix or, if gated, the same quad of the gate and of its factors.
// RMS norm's gain is applied on the way in, and its divisor, being a row's own, on the way out.

const TEAM = 32u;

@group(0) @binding(6) var<storage, read_write> first_output: array<f32>;
@group(0) @binding(7) var<storage, read_write> second_output: array<f32>;
@group(0) @binding(8) var<storage, read_write> third_output: array<f32>;

var<workgroup> partial: array<vec4f, 2 * TEAM>;
var<workgroup> squares: array<f32, 2 * TEAM>;

fn input_at(row: u32, depth: u32) -> vec4f {
    return input[(p.input_row + row) * p.width + depth];
}

// What one thread adds to a quad, by row. Every index is a constant, so the sums stay in registers.
fn multiply(matrix: u32, quad: u32, lane: u32) -> array<vec4f, 8> {
    var sums = array<vec4f, 8>();
    for (var depth = lane; depth < p.width; depth += TEAM) {
        let w = unpacked(bytes(matrix, quad, depth));
        let scale = scales(matrix, quad, depth);
        var gain = vec4f(1.0);
        if p.has_gain != 0 {
            gain = bias_or_gain[depth];
        }
        sums[0] += input_at(0, depth) * gain * w * scale;
        if p.rows > 1 { sums[1] += input_at(1, depth) * gain * w * scale; }
        if p.rows > 2 { sums[2] += input_at(2, depth) * gain * w * scale; }
        if p.rows > 3 { sums[3] += input_at(3, depth) * gain * w * scale; }
        if p.rows > 4 { sums[4] += input_at(4, depth) * gain * w * scale; }
        if p.rows > 5 { sums[5] += input_at(5, depth) * gain * w * scale; }
        if p.rows > 6 { sums[6] += input_at(6, depth) * gain * w * scale; }
        if p.rows > 7 { sums[7] += input_at(7, depth) * gain * w * scale; }
    }
    return sums;
}

fn own_squares(row: u32, lane: u32) -> f32 {
    var sum = 0.0;
    for (var depth = lane; depth < p.width * p.has_gain; depth += TEAM) {
        sum += dot(input_at(row, depth), input_at(row, depth));
    }
    return sum;
}

// One of the workgroup's eight columns.
fn gathered(column: u32) -> f32 {
    var sums = vec2f();
    for (var lane = 0u; lane < TEAM; lane++) {
        let thread = column / 4 * TEAM + lane;
        sums += vec2f(partial[thread][column % 4], squares[thread]);
    }
    if p.has_gain == 0 {
        return sums.x;
    }
    return sums.x * inverseSqrt(sums.y / f32(4 * p.width) + p.epsilon);
}

fn store(matrix: u32, row: u32, column: u32, sum: f32) {
    let at = (p.output_rows[matrix] + row) * p.columns + column;
    var result = sum;
    if p.has_bias != 0 {
        result += bias_or_gain[column / 4][column % 4];
    }
    if p.accumulate != 0 {
        result += first_output[at];
    }
    switch matrix {
        case 0u: { first_output[at] = result; }
        case 1u: { second_output[at] = result; }
        default: { third_output[at] = result; }
    }
}

@compute @workgroup_size(2 * TEAM)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let team = thread / TEAM;
    let is_gated = p.is_gated != 0;
    let quad = select(2 * tile.x + team, tile.x, is_gated);
    var sums = multiply(select(tile.y, team, is_gated), quad, thread % TEAM);
    for (var row = 0u; row < p.rows; row++) {
        partial[thread] = sums[0];
        squares[thread] = own_squares(row, thread % TEAM);
        sums = array(sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7], vec4f());
        workgroupBarrier();
        if is_gated && thread < 4 {
            let gate = gelu(vec4f(gathered(thread))).x;
            store(0, row, 4 * tile.x + thread, gate * gathered(thread + 4));
        } else if !is_gated && thread < 8 {
            store(tile.y, row, 8 * tile.x + thread, gathered(thread));
        }
        workgroupBarrier();
    }
}
