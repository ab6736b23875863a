// For a few queries: a workgroup takes one query of one head from scores to output.

var<workgroup> shares: array<f32, MAX_POSITIONS>;
var<workgroup> partial: array<vec4f, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let head = id.y;
    let query = head_start(head, id.x);
    let seen = keys_seen(id.x);

    var most = LOWEST;
    for (var key = thread; key < seen; key += THREADS) {
        let first = head_start(head, key);
        var product = 0.0;
        for (var at = 0u; at < p.head_size; at++) {
            product += dot(queries[query + at], keys[first + at]);
        }
        shares[key] = score(head, id.x, key, product);
        most = max(most, shares[key]);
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
        mixed += shares[key] * values[head_start(head, key) + thread % p.head_size];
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
