#!/usr/bin/env bash
# Usage: ./build.sh                 build the package
#        ./build.sh serve [TIER]    build, pack small, base (the default) or large, and serve the app
#        ./build.sh test [--full]   run the linters and the tests
#        ./build.sh bench [RACE...] time it beside the peers: see docs/benchmarks.md
set -euo pipefail
cd "$(dirname "$0")"
source tools/install.sh

# An engine refuses a whole module that holds what it lacks, so the kernels are built four ways.
build_kernels() {
  local simd name flags
  for simd in simd128 relaxed-simd; do
    for name in "$simd" "$simd-threads"; do
      flags=("-Ctarget-feature=+$simd" -Clink-arg=--import-memory)
      # With strength reduction no offset is folded into its load, and engines unroll by themselves.
      flags+=(-Cllvm-args=-disable-lsr -Cllvm-args=-unroll-runtime=false -Cno-vectorize-loops)
      if [[ $name = *-threads ]]; then
        flags+=(-Ctarget-feature=+atomics -Clink-arg=--shared-memory)
        flags+=(-Clink-arg=--max-memory=4294967296 -Clink-arg=--export=__stack_pointer)
      fi
      cargo rustc --locked --package selfrag-kernels --target $WASM --release -- "${flags[@]}" -Cstrip=symbols
      cp "$TARGET/$WASM/release/selfrag_kernels.wasm" "pkg/wasm/kernels-$name.wasm"
    done
  done
}

# In order of name, the copies of a generic function lie close enough for gzip to see them.
shrink() {
  npx wasm-opt "$1" --output "$1" --duplicate-function-elimination --remove-unused-module-elements \
    --memory-packing --zero-filled-memory --dce --remove-unused-{names,brs} --optimize-instructions \
    --precompute --merge-blocks --vacuum --remove-unused-brs --rse --vacuum --merge-blocks \
    --remove-unused-{names,brs} --optimize-instructions --vacuum --duplicate-function-elimination \
    --reorder-functions-by-name --reorder-locals \
    --strip-producers --strip-target-features ${SELFRAG_KEEP_NAMES:+--debuginfo} \
    --enable-{simd,bulk-memory,reference-types,sign-ext,nontrapping-float-to-int,multivalue}
}

# The module that a page loads, and one that also packs models.
build_wasm() {
  local profile=$1 variant inputs bind
  # Cargo keeps one build of a cdylib, so it would link them all again on every run.
  inputs=$profile-$(find crates tools/bindgen .cargo Cargo.* build.sh -type f | sort | xargs cat | cksum)
  [ "$(cat pkg/wasm/inputs 2>/dev/null)" != "$inputs" ] || return 0
  rm -rf pkg/wasm
  cargo build --locked --quiet --package bindgen
  for variant in selfrag: tools:tools; do
    cargo build --locked --package selfrag-wasm --target $WASM --profile "$profile" \
      --features "${variant#*:}"
    bind=("$TARGET/debug/bindgen" "$TARGET/$WASM/$profile/selfrag_wasm.wasm" pkg/wasm "${variant%:*}")
    if [ "$profile $variant" = "release selfrag:" ]; then
      SELFRAG_KEEP_NAMES=1 "${bind[@]}"
      shrink pkg/wasm/selfrag_bg.wasm
    else
      "${bind[@]}"
    fi
  done
  build_kernels
  echo "$inputs" >pkg/wasm/inputs
}

build() {
  need_rust
  need_packages .
  build_wasm "$1"
  node pkg/build.js
  npx tsc --project pkg
}

# The downloads are kept, since every new adapter is packed onto them again.
pack() {
  node pkg/dist/cli.js model pack "$1" --out "site/models/$1" --sources "$MODEL_SOURCES"
}

# Usage: prepare NEED, which is one that bench/speed/races.js names.
prepare() {
  local bits out=bench/out
  case $1 in
    browser) need_browser ;;
    peers) need_peers ;;
    widths)
      for bits in 8 4; do
        node pkg/dist/cli.js model pack base --bits $bits --out $out/base-$bits --sources "$MODEL_SOURCES"
        node bench/speed/gguf.js $out/base-$bits $out/base-$bits.gguf
      done
      ;;
    candle)
      cargo build --locked --package selfrag-wasm --target $WASM --profile peer --features tools
      cargo run --locked --quiet --package bindgen "$TARGET/$WASM/peer/selfrag_wasm.wasm" $out/candle tools
      ;;
  esac
}

assemble_site() {
  find site -mindepth 1 -maxdepth 1 ! -name models -exec rm -rf {} +
  cp -R pkg/dist/app/. site
}

lint() {
  need_python linters train/requirements-lint.txt
  cargo fmt --all --check
  cargo fmt --manifest-path fuzz/Cargo.toml --check
  cargo clippy --locked --workspace "${WASM_ONLY[@]}" --all-targets -- -D warnings
  cargo clippy --locked --package selfrag-wasm --target $WASM --features tools -- -D warnings
  for simd in simd128 relaxed-simd; do
    cargo clippy --locked --package selfrag-kernels --target $WASM -- "-Ctarget-feature=+$simd" -D warnings
  done
  npx eslint .
  npx prettier --check --log-level warn .
  npx tsc --project www
  ruff check --quiet
  ruff format --check --quiet
  mypy
}

run_tests() {
  need_browser
  need_firefox
  need_postgres
  need_vulkan
  cargo test --locked --workspace "${WASM_ONLY[@]}" --exclude bindgen
  node --import tsx --test --test-concurrency=1 --test-reporter=spec "$@"
}

export MODEL_SOURCES=$TOOLS/sources
TARGET=${CARGO_TARGET_DIR:-target}
WASM=wasm32-unknown-unknown
WASM_ONLY=(--exclude selfrag-wasm --exclude selfrag-kernels)

case "$*" in
  "")
    build release
    ;;
  serve | "serve small" | "serve base" | "serve large")
    build release
    pack "${2:-base}"
    assemble_site
    exec node tools/serve.js site "${2:-base}"
    ;;
  test)
    build quick
    lint
    pack small
    assemble_site
    run_tests tests/{importers,node,server,browser}/*.test.js
    ;;
  "test --full")
    build release
    lint
    pack small
    pack base
    assemble_site
    need_site_generators
    run_tests tests/{importers,node,server,browser,full}/*.test.js
    ;;
  bench | "bench "*)
    build release >&2
    needs=$(node bench/speed/run.js --needs "${@:2}")
    pack base >&2
    for need in $needs; do prepare "$need" >&2; done
    node --import tsx bench/speed/run.js "${@:2}"
    ;;
  *)
    sed -n '2,5s/^# //p' "$0" >&2
    exit 2
    ;;
esac
