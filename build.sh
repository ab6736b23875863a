#!/usr/bin/env bash
# Usage: ./build.sh                 build the package
#        ./build.sh serve [TIER]    build, pack a model (base by default) and serve the app
#        ./build.sh test [--full]   run the linters and the tests
#        ./build.sh bench [--json]  time the passes beside the peers
set -euo pipefail
cd "$(dirname "$0")"
source tools/install.sh

# One module for engines with relaxed SIMD, one for those without, and one that packs models.
build_wasm() {
  local profile=$1 variant name inputs
  # Cargo keeps one build of a cdylib, so it would link all three again on every run.
  inputs=$profile-$(find crates tools/bindgen .cargo Cargo.* -type f | sort | xargs cat | cksum)
  [ "$(cat pkg/wasm/inputs 2>/dev/null)" != "$inputs" ] || return 0
  rm -f pkg/wasm/inputs
  cargo build --locked --quiet --package bindgen
  for variant in plain: relaxed:relaxed-simd tools:tools; do
    name=${variant%:*}
    cargo build --locked --package selfrag-wasm --target wasm32-unknown-unknown \
      --profile "$profile" --features "${variant#*:}"
    "$TARGET/debug/bindgen" "$TARGET/wasm32-unknown-unknown/$profile/selfrag_wasm.wasm" pkg/wasm "$name"
  done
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
  node pkg/dist/cli.js model pack "$1" --out "site/models/$1" --sources "$TOOLS/sources"
}

assemble_site() {
  rm -rf site/selfrag
  mkdir -p site
  cp -R www/. site
  cp -R pkg/dist/browser site/selfrag
}

lint() {
  need_python linters train/requirements-lint.txt
  cargo fmt --all --check
  cargo clippy --locked --workspace --exclude selfrag-wasm --all-targets -- -D warnings
  for features in tools relaxed-simd; do
    cargo clippy --locked --package selfrag-wasm --target wasm32-unknown-unknown \
      --features "$features" -- -D warnings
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
  need_vulkan
  cargo test --locked "${NATIVE[@]}"
  node --import tsx --test --test-concurrency=1 --test-reporter=spec "$@"
}

TARGET=${CARGO_TARGET_DIR:-target}
NATIVE=(--workspace --exclude selfrag-wasm --exclude bindgen)

case "$*" in
  "")
    build release
    ;;
  serve | "serve small" | "serve base")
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
    run_tests tests/{importers,node,browser}/*.test.js
    ;;
  "test --full")
    build release
    lint
    pack small
    pack base
    assemble_site
    run_tests tests/{importers,node,browser,full}/*.test.js
    ;;
  bench | "bench --json")
    build release >&2
    pack base >&2
    need_browser >&2
    need_peers >&2
    node bench/passes/run.js "${@:2}"
    ;;
  *)
    sed -n '2,5s/^# //p' "$0" >&2
    exit 2
    ;;
esac
