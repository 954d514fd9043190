#!/usr/bin/env bash
# Checks the given files, or all of them, with clang-format, clang-tidy, ruff, mypy and ShellCheck.
# The tools come from conda-forge, into .env-lint/. clang-tidy needs a configured build folder.
set -euo pipefail
# shellcheck source=scripts/toolchain.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/toolchain.sh"

files=()
for file in "$@"; do
  [[ -f $file ]] || die "$file is not a file; usage: scripts/lint.sh [FILE...]"
  files+=("$(realpath --relative-to="$root" -- "$file")")
done
cd "$root"
if (($# == 0)); then
  mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard)
fi

cpp=() python=() shell=()
for file in "${files[@]}"; do
  [[ -f $file ]] || continue
  case $file in
    *.cpp | *.hpp | *.h | *.cu | *.cuh) cpp+=("$file") ;;
    *.py) python+=("$file") ;;
    *.sh | .ci/run) shell+=("$file") ;;
  esac
done

tools=${STENCILS_LINT_TOOLS:-$root/.env-lint}
ensure_environment "$tools" "$root/.ci/lint-environment.yml"

failed=()
check() {
  say "$1"
  "$tools/bin/$2" "${@:3}" || failed+=("$1")
}

if ((${#shell[@]} > 0)); then
  check ShellCheck shellcheck --external-sources "${shell[@]}"
fi
if ((${#python[@]} > 0)); then
  check "ruff check" ruff check "${python[@]}"
  check "ruff format" ruff format --check "${python[@]}"
  check mypy mypy
fi
if ((${#cpp[@]} > 0)); then
  check clang-format clang-format --dry-run --Werror "${cpp[@]}"
  # Of the two build folders, the one configured last.
  build=build
  if [[ build-scripts/CMakeFiles/cmake.check_cache -nt build/CMakeFiles/cmake.check_cache ]]; then
    build="build-scripts"
  fi
  check clang-tidy python scripts/clang_tidy.py --clang-tidy "$tools/bin/clang-tidy" \
    --build "$build" --jobs "$(job_count)" "${cpp[@]}"
fi

if ((${#failed[@]} > 0)); then
  say "FAILED: ${failed[*]}"
  exit 1
fi
