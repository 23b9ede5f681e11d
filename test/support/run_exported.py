#!/usr/bin/env python3
"""Builds the runtime alone, then builds and runs the exported tests, on a
machine that has a device to try but need not have LLVM.
"""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from implementations import FEATURES, Implementation
from programs import ROOT, Failure, Program, execute

LINES_PER_FAILURE = 4


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("exported", type=Path, help="the folder that MEMREWRITE_EXPORT named")
    add("--only", default="", help="run the programs whose path holds this")
    add("--build", type=Path, default=ROOT / "build-runtime",
        help="where to build the runtime")
    add("--device", default="gpu", help="a selector (default: %(default)s)")
    add("--lacks", default="two-devices,mpi",
        help=f"some of {', '.join(FEATURES)} (default: %(default)s)")
    add("-j", type=int, default=len(os.sched_getaffinity(0)),
        help="programs at once")
    return parser.parse_args()


def build_runtime(build: Path, jobs: int) -> None:
    execute(["cmake", "-S", str(ROOT), "-B", str(build), "-DMEMREWRITE_TOOL=OFF"],
            quiet=False)
    execute(["cmake", "--build", str(build), "--parallel", str(jobs)],
            quiet=False)


def main() -> int:
    args = parse_arguments()
    build = args.build.resolve()
    exported = args.exported.resolve()
    device = Implementation({"MEMREWRITE_DEVICE": args.device},
                            frozenset(args.lacks.split(",")))
    paths = [path for path in sorted(exported.rglob("*.json"))
             if args.only in str(path.relative_to(exported))]
    if not paths:
        sys.exit(f"no exported tests match in {exported}")
    try:
        build_runtime(build, args.j)
        print(execute([str(build / "bin" / "memrewrite-cl"), "devices"],
                      quiet=False))
    except Failure as failure:
        sys.exit(str(failure))

    def attempt(path: Path) -> str:
        program = Program.load(path)
        if reason := device.reason_to_skip(program.needs):
            return f"skipped because {reason}"
        try:
            program.compile(build / "lib")
            # Drivers write notes of their own to standard error.
            program.run(build, device.environment, quiet=False)
        except Failure as failure:
            lines = str(failure).splitlines()[:LINES_PER_FAILURE]
            title = f"FAILED {path.relative_to(exported).with_suffix('')}"
            print("\n  ".join([title, *(line[:200] for line in lines)]),
                  flush=True)
            return "failed"
        return "passed"

    with ThreadPoolExecutor(args.j) as pool:
        counts = Counter(pool.map(attempt, paths))
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
