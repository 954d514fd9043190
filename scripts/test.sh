#!/usr/bin/env bash
# Sets up, builds and runs every test. With flags, such as `-R image_file`, it runs CTest alone.
set -euo pipefail
# shellcheck source=scripts/toolchain.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/toolchain.sh"

set_up all

gaps=()
jobs=$(job_count)
if nvidia-smi --list-gpus &>/dev/null; then
  jobs=1 # Tests would compete for the GPU's memory, and disturb those of the timer.
else
  gaps+=("the GPU tests: there is no GPU")
fi
if [[ ! -d $(cached boost_context_DIR) ]]; then
  gaps+=("the kernels on the CPU, under sanitizers: install libboost-context-dev")
fi

status=0
# Spinning OpenMP threads would starve the tests that run beside them.
OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive} ctest --test-dir "$build" --output-on-failure \
  --no-tests=error --parallel "${CTEST_PARALLEL_LEVEL:-$jobs}" "$@" || status=1
if (($# > 0)); then exit "$status"; fi

if python=$(find_python matplotlib numpy pytest); then
  (cd "$root" && STENCILS_BENCH=$build/bench_stencils "$python" -m pytest) || status=1
else
  gaps+=("the Python tests: install python3-matplotlib, python3-numpy and python3-pytest")
fi

for gap in "${gaps[@]}"; do say "NOT RUN: $gap"; done
if ((status == 0)); then say "all tests that ran passed"; else say "some tests FAILED"; fi
exit "$status"
