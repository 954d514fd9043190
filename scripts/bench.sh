#!/usr/bin/env bash
# Sets up, builds and runs bench_stencils with the given flags. `--report FILE` also makes a report.
set -euo pipefail
# shellcheck source=scripts/toolchain.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/toolchain.sh"

flags=()
json=""
help=false
while (($# > 0)); do
  case $1 in
    --report) report=${2:-} && shift $(($# > 1 ? 2 : 1)) && continue ;;
    --report=*) report=${1#*=} && shift && continue ;;
    --json) json=${2:-} ;;
    --json=*) json=${1#*=} ;;
    -h | --help) help=true ;;
  esac
  flags+=("$1")
  shift
done

if $help || [[ ! -v report ]]; then
  set_up bench_stencils
  $help || exec "$build/bench_stencils" "${flags[@]}"
  "$build/bench_stencils" --help
  printf '\nscripts/bench.sh also takes:\n  --report FILE  make a report of the run, .html or .md\n'
  exit
fi

# A run takes minutes, so a bad name is refused before it.
[[ $report == *.html || $report == *.md ]] || die "--report needs a .html or .md file, not '$report'"
folder=$(dirname -- "$report")
[[ -d $folder && -w $folder && ! -d $report ]] || die "cannot write the report $report"

set_up bench_stencils matplotlib numpy
if [[ -z $json ]]; then
  mkdir -p "$build/runs"
  json=$build/runs/$(date +%Y%m%d-%H%M%S)-$$.json
  flags+=(--json "$json")
fi

# The file is replaced, never rewritten, so its identity tells new results from old ones.
identity() { stat -L --format '%i %y' -- "$json" 2>/dev/null || true; }
before=$(identity)
status=0
trap : INT # After Ctrl-C, the finished cases still get their report.
"$build/bench_stencils" "${flags[@]}" || status=$?
trap - INT

if [[ $(identity) == "$before" ]]; then
  say "the run wrote no results, so there is no report"
  exit $((status == 0 ? 2 : status))
fi
"$(find_python matplotlib numpy)" "$root/scripts/report.py" --output="$report" -- "$json" ||
  die "the report failed; the results are in $json"
exit "$status"
