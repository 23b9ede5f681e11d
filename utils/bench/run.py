#!/usr/bin/python3
"""Rewrites, builds and runs the benchmark, saves its results, and prints and draws them."""

import argparse
import json
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from report import Group, Results, draw, tables

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# The device that each group of stream/Main.cpp wants, by the name that it has in the results.
GROUPS = {
    "pageable": "gpu", "pinned": "gpu", "shapes": "gpu", "overlap": "gpu", "small": "gpu",
    "memory": "gpu", "huge": "gpu", "two-cores": "gpu", "examples": "gpu",
    "shared": "cpu", "plain-c": "cpu", "two-cores-cpu": "cpu",
}
# Each example's order, and its size argument for data of so many bytes.
EXAMPLES: dict[str, tuple[str, Callable[[int], int]]] = {
    "rates.c": ("F", lambda size: size // (8 * 53 * 53)),
    "heat.c": ("C", lambda size: int((size / 4) ** 0.5)),
    "kmeans.cpp": ("C", lambda size: size // 64),
    "matmul.cpp": ("C", lambda size: size // (4 * 80)),
}


def rewrite(folder: Path) -> None:
    subprocess.run([ROOT / "utils/setup.sh", "bench"], check=True)
    build = ROOT / "build"
    if not (build / "CMakeCache.txt").exists():
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-G", "Ninja"], check=True)
    subprocess.run(["cmake", "--build", build, "--target", "memrewrite"], check=True)
    folder.mkdir(parents=True, exist_ok=True)

    def one(source: Path, name: str, *options: str) -> None:
        subprocess.run([build / "bin/memrewrite", source.relative_to(ROOT), "-o", folder / name,
                        *options], cwd=ROOT, check=True)

    one(HERE / "stream/Annotated.cpp", "Annotated.cpp")
    one(HERE / "stream/AnnotatedPlainC.cpp", "AnnotatedPlainC.cpp", "--lang=c")
    for name, (order, _) in EXAMPLES.items():
        source = ROOT / "docs/examples" / name
        for kind in ("auto", "buffer"):
            one(source, f"{source.stem}-{kind}{source.suffix}", f"--order={order}", f"--memory={kind}")


def run_stream(programs: Path, name: str, device: str, mib: int, runs: int) -> Group:
    command = [str(programs / "stream"), device, str(mib), str(runs), name.removesuffix("-cpu")]
    if name.startswith("two-cores"):
        command[:0] = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))]
    first, *lines = subprocess.check_output(command, text=True).splitlines()
    group = Group(device=first, trials={})
    for line in lines:
        trial, key, *values = line.split("\t")
        group["trials"].setdefault(trial, {})[key] = [float(value) for value in values]
    return group


def run_examples(programs: Path, device: str, mib: int) -> Group:
    group = Group(device="", trials={})
    for name, (_, size_for) in EXAMPLES.items():
        size = size_for(mib << 20)
        for kind in ("auto", "buffer"):
            program = f"{Path(name).stem}-{kind}"
            done = subprocess.run([programs / program, str(size)], check=True, text=True, capture_output=True,
                                  env={**os.environ, "MEMREWRITE_DEVICE": device, "MEMREWRITE_LOG": "1"})
            first, *later = map(float, re.findall(r"seconds:(.*)", done.stdout)[0].split())
            group["device"] = done.stderr.split(": ")[2]
            group["trials"][program] = {"size": [size], "first": [first], "seconds": later}
    return group


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of: {', '.join(GROUPS)}")
    parser.add_argument("--gpu", default="gpu", metavar="SELECTOR", help="the discrete device")
    parser.add_argument("--cpu", default="cpu", metavar="SELECTOR", help="the CPU device")
    parser.add_argument("--mib", type=int, default=2048, help="MiB each way")
    parser.add_argument("--runs", type=int, default=5, help="timed runs; three times as many of fast ones")
    parser.add_argument("--folder", type=Path, default=ROOT / "build-bench", help="where all is written")
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--rewrite-only", action="store_true", help="stop after the step that needs LLVM")
    step.add_argument("--rewritten", action="store_true", help="go on from there, on any machine")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"unknown group: {', '.join(unknown)}")

    folder = args.folder.resolve()
    if not args.rewritten:
        rewrite(folder / "rewritten")
    if args.rewrite_only:
        return
    programs = folder / "programs"
    subprocess.run(["cmake", "-S", HERE, "-B", programs, "-DCMAKE_BUILD_TYPE=Release",
                    f"-DREWRITTEN={folder / 'rewritten'}", "--log-level=WARNING"], check=True)
    cpus = len(os.sched_getaffinity(0))
    subprocess.run(["cmake", "--build", programs, "--parallel", str(cpus)], check=True,
                   stdout=subprocess.DEVNULL)

    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    results = Results(host=f"{cpus} CPUs of {model[0] if model else 'an unknown model'}", groups={})
    for name in args.groups or GROUPS:
        print(f"measuring: {name}", flush=True)
        device = args.gpu if GROUPS[name] == "gpu" else args.cpu
        results["groups"][name] = (run_examples(programs, device, args.mib) if name == "examples"
                                   else run_stream(programs, name, device, args.mib, args.runs))
        (folder / "results.json").write_text(json.dumps(results) + "\n")
    print(tables(results))
    print(f"\nSaved in {folder / 'results.json'}")
    if {"pageable", "pinned"} <= set(results["groups"]):
        draw(results, folder / "chart.svg")


if __name__ == "__main__":
    main()
