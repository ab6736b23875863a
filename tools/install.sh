# Each need_* installs what is missing, and is quick when nothing is.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/selfrag-build
RUST_VERSION=1.96.0
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

has() { command -v "$1" >/dev/null; }

fail() {
  echo "build.sh: $*" >&2
  exit 1
}

has_wasm_rust() {
  has rustc && has cargo && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]
}

need_rust() {
  if [ -x "$TOOLS/rust/bin/cargo" ]; then PATH=$TOOLS/rust/bin:$PATH; fi
  if has_wasm_rust; then return; fi
  if has rustup && RUSTUP_MAX_RETRIES=0 rustup target add wasm32-unknown-unknown 2>/dev/null; then
    return
  fi
  has micromamba || fail "Rust's wasm32-unknown-unknown target is missing. Install rustup or micromamba."
  micromamba create --yes --quiet --prefix "$TOOLS/rust" --channel conda-forge \
    "rust=$RUST_VERSION" "rust-std-wasm32-unknown-unknown=$RUST_VERSION"
  PATH=$TOOLS/rust/bin:$PATH
}

need_packages() {
  has npm || fail "Node is missing. Install Node 20 or later."
  # An npm that runs this build has installed them, and still stands in the folder.
  if [ "${npm_lifecycle_event:-}" = prepare ] && [ -d "$1/node_modules/esbuild" ]; then return; fi
  local stamp=$1/node_modules/.installed-lock.json
  cmp --silent "$1/package-lock.json" "$stamp" && return
  (cd "$1" && npm ci --include=dev --ignore-scripts --no-audit --no-fund)
  cp "$1/package-lock.json" "$stamp"
}

need_debian_packages() {
  has apt-get || fail "Install $* with your system's package manager."
  local as_root=(env)
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_browser() {
  [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome ||
    need_debian_packages chromium
}

need_firefox() {
  [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox || need_debian_packages firefox-esr
}

# Debian's own archive has no pgvector of 0.8 or later.
need_postgres() {
  export POSTGRES_BIN=${POSTGRES_BIN:-$TOOLS/postgres/bin}
  [ ! -x "$POSTGRES_BIN/postgres" ] || return 0
  has micromamba || fail "Install micromamba, or set POSTGRES_BIN to a PostgreSQL that has pgvector."
  micromamba create --yes --quiet --prefix "$TOOLS/postgres" --channel conda-forge postgresql pgvector
}

need_vulkan() {
  compgen -G "/usr/share/vulkan/icd.d/*.json" >/dev/null ||
    need_debian_packages mesa-vulkan-drivers libvulkan1
}

# Usage: need_python NAME REQUIREMENTS
need_python() {
  local environment=$TOOLS/$1
  if ! cmp --silent "$2" "$environment/installed.txt"; then
    python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement "$2"
    cp "$2" "$environment/installed.txt"
  fi
  PATH=$environment/bin:$PATH
}

# What builds the real sites that the box is tested on.
need_site_generators() {
  need_packages tests/full/generators
  need_python mkdocs tests/full/generators/requirements.txt
  if [ ! -x "$TOOLS/mdbook/bin/mdbook" ]; then
    has micromamba || fail "Install micromamba, which installs mdBook."
    micromamba create --yes --quiet --prefix "$TOOLS/mdbook" --channel conda-forge mdbook=0.5.2
  fi
  PATH=$TOOLS/mdbook/bin:$PATH
}

# The peers' models are exported once, with PyTorch.
need_peers() {
  need_packages bench
  cmp --silent bench/speed/export_onnx.py bench/out/onnx/made-by.py && return
  need_python export bench/speed/requirements.txt
  python bench/speed/export_onnx.py bench/out/onnx
  cp bench/speed/export_onnx.py bench/out/onnx/made-by.py
}
