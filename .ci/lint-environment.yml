# The tools that scripts/lint.sh creates in .env-lint/. Their versions decide what passes.
name: stencils-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22  # the builtin headers that clang-tidy reads
  - clang-format=22
  - clang-tools=22
  - mypy
  - ruff
  - shellcheck
  # mypy reads their types.
  - python=3.12
  - matplotlib-base
  - numpy
