// A workgroup normalises one row. The width counts vectors of four.

struct Parameters {
    width: u32,
    output_row: u32,
    has_shift: u32,
    epsilon: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> input: array<vec4f>;
@group(0) @binding(2) var<storage> gain: array<vec4f>;
@group(0) @binding(3) var<storage> shift: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = row.x * p.width;
    let count = f32(p.width * 4);
    var mean = 0.0;
    if p.has_shift != 0 {
        var sum = 0.0;
        for (var at = thread; at < p.width; at += THREADS) {
            sum += dot(input[first + at], vec4f(1.0));
        }
        mean = total(thread, sum) / count;
    }
    var squares = 0.0;
    for (var at = thread; at < p.width; at += THREADS) {
        let centred = input[first + at] - mean;
        squares += dot(centred, centred);
    }
    let factor = inverseSqrt(total(thread, squares) / count + p.epsilon);
    for (var at = thread; at < p.width; at += THREADS) {
        var result = (input[first + at] - mean) * factor * gain[at];
        if p.has_shift != 0 {
            result += shift[at];
        }
        output[(p.output_row + row.x) * p.width + at] = result;
    }
}
