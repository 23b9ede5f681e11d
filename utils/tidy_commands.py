#!/usr/bin/env python3
"""Writes BUILD/tidy/compile_commands.json, with commands that reach each tracked C or C++ source.

The build knows those that it compiles. The examples and the tests' programs get theirs here.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Sources that are wrong on purpose, or are only parts of a program.
NOT_PROGRAMS = ["test/diagnostics", "test/kernels", "test/docs/Inputs/call_manual.c"]


def output(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build
    built = {entry["file"]: entry for entry in json.loads((build / "compile_commands.json").read_text())}
    flags = ["-Iinclude", "-Itest/support", "-Itest/layer", '-DTEST_KIND="auto"',
             "-isystem/usr/include/eigen3", *output("mpicc", "--showme:compile").split()]

    commands = list(built.values())
    covered = set(built)
    for path in built:  # a unity build includes its sources
        covered.update(re.findall(r'#include "(/.*\.cpp)"', Path(path).read_text()))
    excluded = (f":!{path}" for path in NOT_PROGRAMS)
    for name in output("git", "ls-files", "*.c", "*.cpp", *excluded).splitlines():
        path = str(ROOT / name)
        compiler = ["clang"] if name.endswith(".c") else ["clang++", "-std=c++20"]
        if path not in covered:
            commands.append({"directory": str(ROOT), "file": path, "arguments": [*compiler, *flags, path]})
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy" / "compile_commands.json").write_text(json.dumps(commands, indent=1))


if __name__ == "__main__":
    main()
