#!/usr/bin/env -S sh -c 'PATH="$PATH:${0%/*}/../.env/bin" exec python3 "$0" "$@"'
"""Make an HTML or Markdown report from result files."""

from stencils_report.launch import launch

if __name__ == "__main__":
    launch("report")
