#!/usr/bin/env bash
# scripts/bench.sh and its set-up, around a project that builds in no time and a pretended conda.
# shellcheck source=tests/scripts/support.sh
source "$(dirname "$0")/support.sh"
unset "${!STENCILS_@}"

mkdir -p project/{scripts,cmake/probe} elsewhere
cp "$source_dir"/scripts/{bench,toolchain}.sh project/scripts
echo "name: first" >project/environment.yml
printf 'cmake_minimum_required(VERSION 3.25)\nproject(pretended NONE)\n' |
  tee project/cmake/probe/CMakeLists.txt >project/CMakeLists.txt
cat >>project/CMakeLists.txt <<'EOF'
add_custom_target(bench_stencils)
file(COPY bench_stencils DESTINATION .)
EOF
program project/bench_stencils <<'EOF'
echo "ran $*"
while [ $# -gt 0 ]; do
  case $1 in --json) echo results >"$2" ;; --exit) exit "$2" ;; esac
  shift
done
EOF
# It has every module, and its report is a copy of the results.
program bin/python3 <<'EOF'
[ "$1" = -c ] || cp "$4" "${2#--output=}"
EOF
program bin/micromamba <<'EOF'
mkdir -p "$4/conda-meta" && echo "conda ran" && [ ! -e offline ]
EOF
cd elsewhere
bench=../project/scripts/bench.sh

echo "A complete system is used, stdout is the program's alone, and paths are the caller's."
expect 0 "ran" $bench --json "a b.json"
[[ $(<../out) == "ran --json a b.json" ]]
test -f "a b.json"
test ! -e ../project/.env

echo "A report is made of this run's results, and of no others."
expect 0 "ran --size 8 --json $work/project/build/runs/" $bench --size 8 --report a.html
expect 1 "ran" $bench --report=b.md --json "a b.json" --exit 1
[[ $(cat a.html b.md) == $'results\nresults' ]]
expect 2 "no report" $bench --exit 2 --json "a b.json" --report c.html
test ! -e c.html
expect 2 "needs a .html or .md file" $bench --report
expect 2 "cannot write the report" $bench --report absent/a.html

echo "An incomplete system names what it lacks, and falls back on conda."
echo 'message(FATAL_ERROR "install libabsent-dev")' >>../project/cmake/probe/CMakeLists.txt
expect 2 "install libabsent-dev" env STENCILS_TOOLCHAIN=system $bench
echo SECRET=1 >../project/.env
expect 2 "is in the way" $bench
rm ../project/.env
touch offline
expect 2 "could not create" $bench
rm offline
expect 0 "replacing" $bench
grep -q "^STENCILS_SETUP.*conda" ../project/build/CMakeCache.txt

echo "The environment is made again only when its file changes."
expect 0 "ran" $bench
if grep "conda ran" ../err; then exit 1; fi
echo "name: second" >../project/environment.yml
expect 0 "conda ran" $bench

echo "A checkout may move."
mv ../project ../moved
bench=../moved/scripts/bench.sh
expect 0 "conda ran" $bench

echo "A folder configured by hand is left alone."
rm -r ../moved/build
cmake -S ../moved -B ../moved/build -DCMAKE_BUILD_TYPE=Debug >/dev/null
expect 0 "build-scripts" $bench
grep -q "^CMAKE_BUILD_TYPE.*=Debug" ../moved/build/CMakeCache.txt
