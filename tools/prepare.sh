# npm's `prepare`: builds the package for an install from git, and for `npm pack`.
set -euo pipefail

# npm also runs this on every `npx selfrag` in a checkout, which must not build it again.
case "${npm_command:-}" in
  pack | publish) ;;
  *) [ ! -f pkg/dist/types/index.d.ts ] || exit 0 ;;
esac
# Standard output belongs to npm, as in `npm pack --json`.
bash build.sh >&2
