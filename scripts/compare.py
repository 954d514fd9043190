#!/usr/bin/env -S sh -c 'PATH="$PATH:${0%/*}/../.env/bin" exec python3 "$0" "$@"'
"""Compare two runs case by case, and exit 1 on a regression."""

from stencils_report.launch import launch

if __name__ == "__main__":
    launch("compare")
