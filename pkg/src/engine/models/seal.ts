/** A shard's SHA-256 is taken once, as it arrives. In the cache a fast checksum follows it. */
import type { Bytes } from "../platform";
import type { Shard } from "./manifest";

export const SEAL_BYTES = 16;
/** Odd, so that no step loses a bit, and a change of any one word changes the checksum. */
const FACTOR = 0x9e3779b1 | 0;

/** Writes the checksum into the room after the shard. */
export function seal(bytes: Bytes, shard: Shard): Bytes {
  bytes.set(checksum(bytes, shard), shard.bytes);
  return bytes;
}

export function isSealed(bytes: Bytes, shard: Shard): boolean {
  if (bytes.length !== shard.bytes + SEAL_BYTES) return false;
  return checksum(bytes, shard).every((byte, at) => byte === bytes[shard.bytes + at]);
}

/** It starts from the shard's hash, so that no other shard passes for this one. */
export function checksum(bytes: Bytes, { bytes: length, sha256 }: Shard): Uint8Array {
  const sums = Int32Array.from([0, 8, 16, 24], (at) => parseInt(sha256.slice(at, at + 8), 16));
  const whole = length - (length % SEAL_BYTES);
  const rest = new Uint8Array(SEAL_BYTES);
  rest.set(bytes.subarray(whole, length));
  add(sums, new Int32Array(bytes.buffer, bytes.byteOffset, whole / 4));
  add(sums, new Int32Array(rest.buffer));
  return new Uint8Array(sums.buffer);
}

/** Four sums side by side, so that no multiplication waits for the one before. */
function add(sums: Int32Array, words: Int32Array): void {
  let [a, b, c, d] = [sums[0]!, sums[1]!, sums[2]!, sums[3]!];
  for (let at = 0; at < words.length; at += 4) {
    a = mix(a, words[at]!);
    b = mix(b, words[at + 1]!);
    c = mix(c, words[at + 2]!);
    d = mix(d, words[at + 3]!);
  }
  sums.set([a, b, c, d]);
}

function mix(sum: number, word: number): number {
  const product = Math.imul(sum ^ word, FACTOR);
  return product ^ (product >>> 15);
}
