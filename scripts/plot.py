#!/usr/bin/env -S sh -c 'PATH="$PATH:${0%/*}/../.env/bin" exec python3 "$0" "$@"'
"""Write one figure from result files as PNG, SVG or PDF."""

from stencils_report.launch import launch

if __name__ == "__main__":
    launch("plot")
