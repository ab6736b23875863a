#!/usr/bin/env bash
# Usage: fuzz/run.sh [SECONDS]   runs libFuzzer on each target for so long, on a stable compiler
set -euo pipefail
cd "$(dirname "$0")"
source ../tools/install.sh
need_rust

host=$(rustc --print host-tuple)
coverage=(level=4 inline-8bit-counters pc-table trace-compares)
# With a target named, the flags do not reach build scripts.
RUSTFLAGS="-Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
  cargo build --locked --release --target "$host"
for source in src/bin/*.rs; do
  name=$(basename "$source" .rs)
  mkdir -p "target/corpus/$name"
  "target/$host/release/$name" "target/corpus/$name" -artifact_prefix=target/ \
    -max_total_time="${1:-60}" -max_len=512 -len_control=0 -timeout=5 -rss_limit_mb=512
done
