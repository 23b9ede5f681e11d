#!/usr/bin/env bash
# Installs what is missing, builds the rewriter, then rewrites, compiles and
# runs an example on an OpenCL device. No GPU is needed.
set -euo pipefail
cd "$(dirname "$0")/.."

utils/setup.sh demo
if [[ ! -f build/CMakeCache.txt ]]; then
  cmake -S . -B build -G Ninja -DMEMREWRITE_TESTS=OFF --log-level=WARNING
fi
cmake --build build --parallel "$(nproc)" --target memrewrite memrewrite-opencl
mkdir -p build/demo
PATH=$PWD/build/bin:$PATH

# Shows a command line, then runs it.
step() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

step "memrewrite docs/examples/rates.c --order=F --explain"
step "memrewrite docs/examples/rates.c --order=F -o build/demo/rates.c"
step "cc -O2 -iquote docs/examples build/demo/rates.c $(memrewrite --flags) -o build/demo/rates"
step "MEMREWRITE_LOG=1 build/demo/rates"
printf '\nThe generated transfers are in build/demo/rates.c.\n'
