#!/usr/bin/env bash
# Installs what is missing, builds everything and runs all tests.
#   utils/test.sh [CMake options]
# LLVM_VERSION=22 utils/test.sh does so with another LLVM, in build-22.
set -euo pipefail
cd "$(dirname "$0")/.."

build=build${LLVM_VERSION:+-$LLVM_VERSION}
utils/setup.sh test
[[ -f $build/CMakeCache.txt ]] || export CMAKE_GENERATOR=Ninja
cmake -S . -B "$build" -DMEMREWRITE_LLVM_VERSION="${LLVM_VERSION:-19}" \
  -DMEMREWRITE_TESTS=ON -DMEMREWRITE_EDITOR=ON "$@"
cmake --build "$build" --parallel "$(nproc)" --target check
