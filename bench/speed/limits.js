/** A module that only multiplies in registers, or only reads memory. */
import loadWabt from "wabt";

/** Enough independent sums to hide an instruction's latency, within x86's registers. */
const CHAINS = 12;
const LOADS = 4;

const repeat = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");

/** Every sum is stored at the end, so that the engine can drop none. */
const loop = (name, sums, body, stride) => `
  (func (export "${name}") (param $end i32) (local $at i32) (local $weights v128)
    ${repeat(sums, (at) => `(local $sum${at} v128)`)}
    (local.set $weights (v128.load (i32.const 0)))
    ${repeat(sums, (at) => `(local.set $sum${at} (v128.load (i32.const ${16 * at})))`)}
    (loop $again
      ${repeat(sums, (at) => `(local.set $sum${at} ${body(`(local.get $sum${at})`, at)})`)}
      (local.set $at (i32.add (local.get $at) (i32.const ${stride})))
      (br_if $again (i32.lt_u (local.get $at) (local.get $end))))
    ${repeat(sums, (at) => `(v128.store (i32.const ${16 * at + 16}) (local.get $sum${at}))`)})`;

const fused = (sum) => `(i32x4.relaxed_dot_i8x16_i7x16_add_s ${sum} (local.get $weights) ${sum})`;
const narrow = (sum) =>
  `(i16x8.add ${sum} (i16x8.relaxed_dot_i8x16_i7x16_s ${sum} (local.get $weights)))`;
const stream = (sum, at) => `(v128.xor ${sum} (v128.load offset=${16 * at} (local.get $at)))`;

export async function limitsModule() {
  const text = `(module (memory (export "memory") 1)
    (global (export "chains") i32 (i32.const ${CHAINS}))
    ${loop("fused", CHAINS, fused, 1)}
    ${loop("narrow", CHAINS, narrow, 1)}
    ${loop("stream", LOADS, stream, 16 * LOADS)})`;
  const parsed = (await loadWabt()).parseWat("limits.wat", text, { relaxed_simd: true });
  return parsed.toBinary({}).buffer;
}
