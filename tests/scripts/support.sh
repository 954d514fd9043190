# shellcheck shell=bash
# Leaves a test in a temporary folder whose bin/ comes first on the PATH.
set -euo pipefail

# shellcheck disable=SC2034
source_dir=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir bin
PATH=$work/bin:$PATH

# program PATH: makes a shell script of standard input.
program() { { echo '#!/bin/sh' && cat; } >"$1" && chmod +x "$1"; }

# expect STATUS TEXT COMMAND...: the command exits so, and TEXT is in its stdout or stderr, which
# are left in $work/out and $work/err.
expect() {
  local status=0
  "${@:3}" >"$work/out" 2>"$work/err" || status=$?
  if ((status == $1)) && grep -qF -- "$2" "$work/out" "$work/err"; then return; fi
  cat "$work/out" "$work/err"
  echo "line ${BASH_LINENO[0]}: expected exit $1 and '$2', got exit $status and the above"
  exit 1
}
