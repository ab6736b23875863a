// For many queries: a workgroup takes 32 of one head through the keys, 16 at a time, and rescales
// its sums whenever the highest score rises. Four threads share a query. Each scores every fourth
// key, and then mixes every fourth vector of the head.

const UNSEEN = -1e30;

// Both by vector of the head, then by key.
var<workgroup> key_tile: array<vec4f, 256>;
var<workgroup> value_tile: array<vec4f, 256>;
// By thread.
var<workgroup> score_tile: array<vec4f, 128>;

fn four_keys(at: u32) -> mat4x4f {
    return mat4x4f(key_tile[at], key_tile[at + 4], key_tile[at + 8], key_tile[at + 12]);
}

fn four_values(at: u32) -> mat4x4f {
    return mat4x4f(value_tile[at], value_tile[at + 4], value_tile[at + 8], value_tile[at + 12]);
}

fn masked_score(head: u32, query: u32, key: u32, product: f32) -> f32 {
    return select(UNSEEN, score(head, query, min(key, p.key_count - 1), product), key < keys_seen(query));
}

fn four_scores(head: u32, query: u32, first_key: u32, part: u32) -> vec4f {
    var products = vec4f();
    for (var at = 0u; at < p.head_size; at++) {
        products += queries[head_start(head, query) + at] * four_keys(at * 16 + part);
    }
    let key = first_key + part;
    return vec4f(
        masked_score(head, query, key, products.x), masked_score(head, query, key + 4, products.y),
        masked_score(head, query, key + 8, products.z), masked_score(head, query, key + 12, products.w),
    );
}

@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let head = tile.y;
    let query = min(tile.x * 32 + thread / 4, p.query_count - 1);
    let part = thread % 4;
    let is_wide = p.head_size == 16;
    var most = UNSEEN;
    var sum = 0.0;
    var mixed = mat4x4f();
    for (var first_key = 0u; first_key < p.key_count; first_key += 16) {
        for (var at = thread; at < 16 * p.head_size; at += 128) {
            let source = head_start(head, min(first_key + at % 16, p.key_count - 1)) + at / 16;
            key_tile[at] = keys[source];
            value_tile[at] = values[source];
        }
        workgroupBarrier();
        score_tile[thread] = four_scores(head, query, first_key, part);
        workgroupBarrier();

        let own = thread - part;
        let highs = max(
            max(score_tile[own], score_tile[own + 1]), max(score_tile[own + 2], score_tile[own + 3]),
        );
        let risen = max(most, max(max(highs.x, highs.y), max(highs.z, highs.w)));
        sum *= exp(most - risen);
        mixed *= exp(most - risen);
        most = risen;
        for (var scorer = 0u; scorer < 4; scorer++) {
            let shares = exp(score_tile[own + scorer] - most);
            let at = part * 16 + scorer;
            sum += dot(shares, vec4f(1.0));
            mixed[0] += four_values(at) * shares;
            mixed[1] += four_values(at + 64) * shares;
            if is_wide {
                mixed[2] += four_values(at + 128) * shares;
                mixed[3] += four_values(at + 192) * shares;
            }
        }
        workgroupBarrier();
    }
    if tile.x * 32 + thread / 4 < p.query_count {
        let at = head_start(head, query) + part;
        output[at] = mixed[0] / sum;
        output[at + 4] = mixed[1] / sum;
        if is_wide {
            output[at + 8] = mixed[2] / sum;
            output[at + 12] = mixed[3] / sum;
        }
    }
}
