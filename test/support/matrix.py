#!/usr/bin/env python3
"""Rewrites a program under several settings, compiles each result once, and
runs it on several OpenCL implementations.

Every step must exit with status 0 and write nothing to standard error. For
FileCheck, FOLDER keeps KIND.ORDER.text, the rewritten code without its comment
lines and with wrapped lines joined, and KIND.ORDER.IMPLEMENTATION.out, the
program's output.

If MEMREWRITE_EXPORT names a folder, the rewritten programs are saved there for
run_exported.py instead of being compiled.
"""

import argparse
import itertools
import os
import re
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from implementations import FEATURES, Implementation, implementations
from programs import INCLUDES, WARNINGS, Failure, Program, execute

DEFAULT_KINDS = "c,auto,buffer,pinned,host-ptr,svm,auto-1.1"


def names(text: str) -> list[str]:
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("source", type=Path)
    add("folder", type=Path, help="for the files made; emptied first")
    add("arguments", nargs="*", help="for the program")
    add("--build", type=Path, required=True, help="the build folder")
    add("--kinds", type=names, default=DEFAULT_KINDS,
        help="`c`, or a --memory with an optional -CL_VERSION "
             "(default: %(default)s)")
    add("--orders", type=names, default="C", help="C (default), F or C,F")
    add("--on", type=names, help="implementations (default: all)")
    add("--not-on", type=names, default=[], help="implementations to omit")
    add("--needs", type=names, default=[], help=", ".join(FEATURES))
    add("--check-mode", action="store_true",
        help="also run with MEMREWRITE_CHECK=1, on the host and PoCL")
    add("--env", action="append", default=[], metavar="NAME=VALUE")
    add("--every-level", action="store_true",
        help="also compile with GCC and Clang at -O0 to -O3, without running")
    add("--std", help="default: c99 or c++11")
    add("--compiler", help="default: cc or c++")
    add("--cflags", type=shlex.split, default=[], help="for the compiler")
    add("--options", type=shlex.split, default=[], help="for memrewrite")
    add("--libs", type=Path, help="a folder with another build of the runtime")
    args = parser.parse_intermixed_args()

    is_c = args.source.suffix == ".c"
    args.std = args.std or ("c99" if is_c else "c++11")
    args.compiler = args.compiler or ("cc" if is_c else "c++")
    if unknown := set(args.needs) - set(FEATURES):
        parser.error(f"unknown needs: {', '.join(unknown)}")
    if unknown := set(args.not_on) - set(implementations(args.build)):
        parser.error(f"unknown implementations: {', '.join(unknown)}")
    return args


def choose_implementations(
        args: argparse.Namespace) -> dict[str, Implementation]:
    known = implementations(args.build)
    chosen = {name: known[name] for name in args.on or known
              if name not in args.not_on}
    if args.check_mode:
        for name in {"host", "pocl"} & set(chosen):
            chosen[f"{name}-check"] = known[name].with_environment(
                MEMREWRITE_CHECK="1")
    return chosen


def rewrite(args: argparse.Namespace, kind: str, order: str) -> Program:
    memory, version = re.findall(r"^(.*?)(?:-(\d\.\d))?$", kind)[0]
    opencl = memory != "c"
    options = [f"--order={order}", *args.options,
               f"--memory={memory}" if opencl else "--lang=c"]
    flags = [f"-std={args.std}", f'-DTEST_KIND="{memory}"']
    needs = args.needs + ["svm"] * (memory == "svm")
    if version:
        # The header then declares nothing newer, so a newer call is an error.
        options.append(f"--cl-version={version}")
        flags += [f"-DCL_TARGET_OPENCL_VERSION={version.replace('.', '')}0",
                  "-DCL_USE_DEPRECATED_OPENCL_1_2_APIS"]
    if version != "1.1":
        needs.append("opencl-2.1" if version > "2.0" else "opencl-1.2")
    compiler = args.compiler
    if "mpi" in needs:
        compiler = "mpicc"
        flags += shlex.split(execute([compiler, "--showme:compile"]))

    output = args.folder / f"{kind}.{order}{args.source.suffix}"
    execute([str(args.build / "bin" / "memrewrite"), str(args.source),
             *options, "-o", str(output), "--", *INCLUDES, *flags])
    # With its comments, a test's FileCheck patterns would match themselves.
    code = re.sub(r"(?m)^[ \t]*(//|#line ).*\n", "", output.read_text())
    output.with_suffix(".text").write_text(re.sub(r"(,|&&)\n\s*", r"\1 ", code))
    return Program(output, compiler, flags + args.cflags, opencl, needs,
                   args.arguments, dict(e.split("=", 1) for e in args.env))


def compile_unrewritten(source: Path, program: Program) -> None:
    """Editors and linters see the source as it is, and must find no fault."""
    language = "-DMR_LANG_OPENCL" if program.opencl else "-DMR_LANG_C"
    execute([program.compiler, "-fsyntax-only", *WARNINGS, *INCLUDES,
             "-Wno-unused-parameter", "-Wno-unused-variable", language,
             *program.flags, str(source)])


def compile_at_every_level(program: Program) -> None:
    """Some warnings come from the optimiser."""
    is_c = program.source.suffix == ".c"
    for compiler, level in itertools.product(
            ["gcc", "clang"] if is_c else ["g++", "clang++"], "0123"):
        execute([compiler, f"-O{level}", *WARNINGS, *INCLUDES, *program.flags,
                 "-S", str(program.source), "-o", os.devnull])


def export(program: Program, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    replace(program, source=Path(shutil.copy(program.source, folder))).save()


def run_everywhere(args: argparse.Namespace, program: Program) -> bool:
    program.compile(args.libs or args.build / "lib")
    results = []
    for name, implementation in choose_implementations(args).items():
        if name.startswith("host") == program.opencl:
            continue
        title = f"{program.source.stem} on {name}"
        if reason := implementation.reason_to_skip(program.needs):
            print(f"skipped {title}: {reason}")
            continue
        try:
            output = program.run(args.build, implementation.environment)
        except Failure as failure:
            print(f"FAILED {title}:\n{failure}")
            results.append(False)
            continue
        program.source.with_suffix(f".{name}.out").write_text(output)
        print(f"passed {title}")
        results.append(True)
    if not results:
        raise Failure("it runs on none of the chosen implementations")
    return all(results)


def main() -> int:
    args = parse_arguments()
    shutil.rmtree(args.folder, ignore_errors=True)
    args.folder.mkdir(parents=True)
    exported = os.environ.get("MEMREWRITE_EXPORT")
    passed = True
    settings = itertools.product(args.kinds, args.orders)
    for index, (kind, order) in enumerate(settings):
        try:
            program = rewrite(args, kind, order)
            if exported:
                name = args.folder.resolve().relative_to(args.build.resolve())
                export(program, Path(exported, *(
                    part for part in name.parts
                    if part not in ("test", "Output"))))
                continue
            if index == 0:
                compile_unrewritten(args.source, program)
            if args.every_level:
                compile_at_every_level(program)
            passed &= run_everywhere(args, program)
        except Failure as failure:
            print(f"FAILED {kind}.{order}:\n{failure}")
            passed = False
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
