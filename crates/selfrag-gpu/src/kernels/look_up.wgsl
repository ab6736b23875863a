// A workgroup copies the embedding of one word. Its input is a `Selection`, which starts with that.

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {
    let word = u32(input[p.input_row + row.x].x);
    for (var part = thread; part < p.width / 4; part += 64) {
        let unpacked = sixteen_weights(word, part);
        let at = row.x * p.width + part * 4;
        output[at] = unpacked[0];
        output[at + 1] = unpacked[1];
        output[at + 2] = unpacked[2];
        output[at + 3] = unpacked[3];
    }
}
