#!/usr/bin/env bash
# Runs every linter on the tracked files. clang-tidy needs a configured build/.
set -euo pipefail
cd "$(dirname "$0")/.."
utils/setup.sh lint

status=0
# lint PATHSPEC... -- COMMAND...
lint() {
  local paths=()
  while [[ $1 != -- ]]; do
    paths+=("$1")
    shift
  done
  shift
  echo "== $*"
  git ls-files -z -- "${paths[@]}" | xargs -0 -r "$@" || status=1
}

lint '*.c' '*.cpp' '*.h' -- clang-format-19 --dry-run --Werror
lint '*.py' '*lit.local.cfg' -- flake8
lint 'utils/*.py' -- mypy --strict
lint '*.sh' .ci/run -- shellcheck

echo "== clang-tidy-19"
utils/tidy_commands.py build
run-clang-tidy-19 -quiet -p build/tidy -j "$(nproc)" >build/tidy/log 2>&1 || {
  grep -Ev '^(\[|$)|warnings? generated' build/tidy/log
  status=1
}
exit $status
