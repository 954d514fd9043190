#!/usr/bin/env bash
# Measures this machine's GPU and replaces results/<gpu>/ with the records and their report.
#
#   publish.sh                   all of it
#   publish.sh measure [RUN...]  these runs, or all, into results/<gpu>.new/
#   publish.sh report FOLDER     the report of such a folder, and the docs' tables; needs no GPU
#
# STENCILS_BENCH names a bench_stencils to use instead of building one. STENCILS_SECONDS limits the
# measuring: the run at hand then keeps its finished cases, and the later ones are left out.
set -euo pipefail
# shellcheck source=scripts/toolchain.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/toolchain.sh"

mean="--workload box_mean --variant auto"
large="--size 8192,512x512x512"
larger="--size 10240,512x512x512"
# Each line is a run's name and flags, the most telling first. Those whose name ends in "peers" are
# for time_peers.py. Most of the time goes into each problem's reference, so problems are few.
runs="steps --variant auto --stencil star,box --radius 1,2 $larger --steps 96 --benchmark_filter=-x512/box/r2|10240/star/r2
few-steps --variant auto,temporal_tile --type f64 --stencil star --radius 1 $larger --steps 1,2,4,8,24
stencils --workload stencil --stencil star,box --radius 1 $large --benchmark_filter=-/cpu/|(ldg|stride|texture)/f64
box-mean --workload box_mean --type f32,u8 --size 1920x1080,8192 --border valid --benchmark_filter=-cpu/.*/r([2-9]|16)|(ldg|stride|texture)/u8
product --workload product --type f32 --size 1920x1080,8192
batches $mean --type f32,u8 --size 28,37,256 --batch 1024,65536 --radius 1,4 --benchmark_filter=(28|37)/batch65536|256/batch1024
halves $mean --type f16,bf16 --size 8192,8191 --radius 1,4,32 --benchmark_filter=-bf16/8191
thin $mean --type f32,u8 --size 8000001x9,33x2000001 --radius 1,4,8
npp $mean,npp,npp_advanced --type f32,u8 --size 8192,16384 --border replicate --radius 1,2,8,32,128 --benchmark_filter=f32/8192|u8/16384
stencil-peers --workload stencil --stencil star --radius 1 $large --variant auto,torch,torch_compiled,cupy
peers --size 8192 --radius 1,2,8,32 --benchmark_filter=-compiled.*/r2/
wide-stencils --variant auto,radius_loop,shared_tile,registers,streaming --stencil star,box --radius 2,4 $large --benchmark_filter=(f32|auto/f64)/(.*/star|.*8192/box/r2)/|auto/.*x512/box/r4/
gaussians --variant auto,separable --stencil gaussian --radius 8,16 --size 8192 --benchmark_filter=f32|auto
dense --variant auto --stencil box --radius 7,15 --size 8192
other-steps --variant auto --type f32 --stencil star --radius 1 --size 1024,10007x9973,10240 --steps 13,97,1000 --border fixed,replicate --benchmark_filter=x1024/.*s1000/fixed|9973/.*s97/fixed|10240/.*(s13/fixed|s97/replicate)
radii --workload box_mean --type f32,u8 --size 8192 --border valid --radius 64,128,256,512,1024 --benchmark_filter=/(auto|registers|sweep|bands|rings)/
u16 $mean --type u16 --size 8192 --radius 1,2,4,8,16,32,128,512
odd-sizes $mean --type f32,u8 --size 8191,3840x2160 --radius 1,8,32
channels $mean --type f32,u8 --size 8192 --border replicate --channels 3 --radius 1,8,32,128
borders $mean --type f32 --size 8192 --radius 1,32 --border reflect,mirror,wrap,zero"
mapfile -t all_runs < <(cut -d ' ' -f 1 <<<"$runs")

# measure RUN...: sets `new`.
measure() {
  local gpu bench python name flags program left status troubled=() limit=${STENCILS_SECONDS:-86400}
  [[ $limit =~ ^[1-9][0-9]*$ ]] || die "STENCILS_SECONDS is '$limit'; it must be a whole number from 1"
  for name in "$@"; do
    [[ " ${all_runs[*]} " == *" $name "* ]] || die "'$name' is none of the runs: ${all_runs[*]}"
  done
  gpu=$(nvidia-smi --query-gpu=name --format=csv,noheader 2>/dev/null | head -n 1) ||
    die "there is no GPU to measure"
  if [[ $* == *peers* ]]; then
    { python=$(find_python torch cupy) && "$python" "$root/scripts/time_peers.py" --help; } >/dev/null ||
      die "the peers need a Python with PyTorch, CuPy and this package: pip install ."
  fi
  [[ -v STENCILS_BENCH ]] || set_up bench_stencils matplotlib numpy
  # Relative paths, because the records hold their command lines.
  bench=$(realpath --relative-to="$root" "${STENCILS_BENCH:-$build/bench_stencils}")
  cd "$root"
  # "NVIDIA H100 80GB HBM3" becomes h100.
  new=results/$(sed -E 's/^NVIDIA //; s/ [0-9]+GB.*//; s/[^[:alnum:]]+/-/g' <<<"$gpu" |
    tr '[:upper:]' '[:lower:]').new
  mkdir -p "$new"

  SECONDS=0
  for name in "$@"; do
    left=$((limit - SECONDS))
    if ((left <= 0)); then
      say "no time is left for $name"
      continue
    fi
    read -ra flags < <(grep -E "^$name( |$)" <<<"$runs")
    program=("./$bench")
    if [[ $name == *peers ]]; then program=("$python" scripts/time_peers.py); fi
    say "measuring $name (at $SECONDS s)"
    status=0
    timeout --foreground --signal=INT --kill-after=5 "$left" "${program[@]}" "${flags[@]:1}" \
      --json "$new/$name.json" --csv "$new/$name.csv" >/dev/null || status=$?
    if ((status != 0 && SECONDS >= limit)); then
      say "$name was cut short"
    elif ((status != 0)); then
      troubled+=("$name")
    fi
  done
  ((${#troubled[@]} == 0)) ||
    die "${troubled[*]} had a wrong or failed case, or could not run; the records are in $new"
  say "measured into $new (at $SECONDS s)"
}

# report FOLDER: the old results stay until the new ones are whole.
report() {
  local new=${1%/} name
  [[ $new == *.new && -d $new ]] || die "'$new' is no folder such as results/h100.new"
  for name in "${all_runs[@]}"; do
    [[ -f $new/$name.json ]] || say "$new lacks the run $name"
  done
  "$root/scripts/report.py" "$new"/*.json -o "$new/README.md"
  rm -rf "${new%.new}"
  mv "$new" "${new%.new}"
  "$root/scripts/fill_tables.py"
}

case $#:${1:-} in
  0:)
    measure "${all_runs[@]}"
    report "$new"
    ;;
  1:measure) measure "${all_runs[@]}" ;;
  *:measure) measure "${@:2}" ;;
  2:report) report "$2" ;;
  *) die "usage: publish.sh [measure [RUN...] | report FOLDER]" ;;
esac
