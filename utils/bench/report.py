#!/usr/bin/python3
"""Prints the benchmark's saved results as tables, and draws their chart."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import TypedDict

Trial = dict[str, list[float]]
MIB = 1 << 20
MEMORIES = {"pageable": "`malloc`", "pinned": "pinned"}
EXAMPLES = ("rates", "heat", "kmeans", "matmul")


class Group(TypedDict):
    device: str
    trials: dict[str, Trial]


class Results(TypedDict):
    host: str
    groups: dict[str, Group]


def seconds(trial: Trial) -> float:
    return median(trial["seconds"])


def rate(trial: Trial, taken: float | None = None) -> float:
    """GB/s, counting both directions."""
    return trial["bytes"][0] / (taken or seconds(trial)) / 1e9


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines)


def speeds(groups: dict[str, Group]) -> Iterator[list[str]]:
    for group, memory in MEMORIES.items():
        trials = groups[group]["trials"] if group in groups else {}
        for name in sorted(trials, key=lambda name: -rate(trials[name])):
            trial = trials[name]
            slowest, fastest = (rate(trial, pick(trial["seconds"])) for pick in (max, min))
            chunk = f"{trial['chunk_bytes'][0] / MIB:.0f} MiB" if "chunk_bytes" in trial else ""
            # The others have run before: in the search for a chunk size, or to pin their arrays.
            first = f"{rate(trial, trial['first'][0]):.1f}" if "memrewrite" in name and group == "pageable" else ""
            label = f"**{name}**" if "memrewrite" in name else name
            yield [*(["pinned", f"the link, beside the {memory} rows"] if name == "link" else [memory, label]),
                   f"{rate(trial):.1f}", f"{slowest:.1f}–{fastest:.1f}",
                   first, chunk]


def at_least(work: str, goal: float, *measured: float) -> list[str]:
    return judged(work, "≥", goal, measured, min(measured) >= goal)


def at_most(work: str, goal: float, *measured: float) -> list[str]:
    return judged(work, "≤", goal, measured, max(measured) <= goal)


def judged(work: str, relation: str, goal: float, measured: Sequence[float], met: bool) -> list[str]:
    shown = (f"{value:.{3 if round(value, 2) == goal else 2}f}" for value in measured)
    return [work, f"{relation} {goal}", ", ".join(shown), "yes" if met else "**no**"]


def targets(group: str, trials: dict[str, Trial]) -> Iterator[list[str]]:
    def speedup(ours: str, other: str) -> float:
        return rate(trials[ours]) / rate(trials[other])

    def by_order(ours: str, other: str) -> list[float]:
        return [speedup(ours.format(order), other.format(order)) for order in "CF"]

    def took(name: str) -> float:
        return seconds(trials[name])

    match group:
        case "pinned":
            yield at_least("pinned arrays against the link (C, F)", 0.95, *by_order("memrewrite, {}", "link"))
            if "CUDA streams, C" in trials:
                yield at_least("pinned arrays against CUDA streams (C, F)", 1,
                               *by_order("memrewrite, {}", "CUDA streams, {}"))
        case "pageable":
            best = max((name for name in trials if "chunk_bytes" in trials[name]),
                       key=lambda name: rate(trials[name]))
            yield at_least("`malloc` arrays against the best peer (C, F)", 5, *by_order("memrewrite, {}", best))
            yield at_least("`malloc` arrays against the classic loop (C, F)", 3,
                           *by_order("memrewrite, {}", "classic loop, {}"))
            yield at_least("`malloc` arrays against the link (C, F)", 0.85, *by_order("memrewrite, {}", "link"))
        case "shapes":
            budget = trials["budget"]
            yield at_least("F order, 2,809 columns against 64", 0.8, speedup("wide F", "F"))
            yield at_least("`MR_ORDER` against no reordering", 0.7, speedup("reordered", "C"))
            yield at_least("data 8 times the budget, against no budget", 0.9, speedup("budget", "C"))
            yield at_most("peak device memory over that budget", 1,
                          budget["peak_device_bytes"][0] / (budget["bytes"][0] / 8))
            yield at_most("time for ten times the rows", 11, took("C") / took("a tenth"))
        case "overlap":
            yield at_most("time with an equally slow kernel, over the slower of the two alone", 1.15,
                          took("both") / max(took("kernel alone"), took("transfers alone")))
        case "small":
            for columns in (64, 1):
                yield at_most(f"time for 10,000 calls on (1024, {columns}), over code that keeps its buffers",
                              1.25, took(f"memrewrite, {columns}") / took(f"kept buffers, {columns}"))
        case "memory":
            yield at_most("growth of resident host memory, MiB", 256, trials["C"]["extra_host_bytes"][0] / MIB)
        case "huge":
            huge = trials["bytes"]
            yield at_most(f"the same for {huge['bytes'][0] / 2e9:.2f} billion elements, past the largest "
                          f"allocation of {huge['largest_allocation'][0] / 1e9:.2f} GB, at {rate(huge):.0f} GB/s",
                          256, huge["extra_host_bytes"][0] / MIB)
        case "examples":
            for name in EXAMPLES:
                yield at_least(f"`{name}` at size {trials[name + '-auto']['size'][0]:.0f}, against `--memory=buffer`",
                               1, took(f"{name}-buffer") / took(f"{name}-auto"))
        case "two-cores" | "two-cores-cpu":
            device = "CPU device" if group.endswith("cpu") else "GPU"
            yield at_least(f"two cores and the {device}, against `--memory=buffer` (C, F)", 1,
                           *by_order("default, {}", "buffer, {}"))
        case "shared":
            yield at_least("CPU device: the default against the kernel in place", 0.9,
                           speedup("default", "in place"))
            yield at_least("CPU device: `host-ptr` from `malloc` against the same", 0.9,
                           speedup("host-ptr", "in place"))
        case "plain-c":
            yield at_least("`--lang=c` against a `memcpy` loop (C, F)", 1,
                           *by_order("memrewrite, {}", "memcpy loop, {}"))


def tables(results: Results) -> str:
    groups = results["groups"]
    devices = " and ".join(dict.fromkeys(group["device"] for group in groups.values()))
    parts = [f"Measured on {devices}, with {results['host']}."]
    if rows := list(speeds(groups)):
        parts.append(table(["host memory", "code, order", "GB/s", "range", "first call", "best chunk"], rows))
    parts.append(table(["work", "goal", "measured", "met"],
                       [row for name, group in groups.items() for row in targets(name, group["trials"])]))
    return "\n\n".join(parts)


def draw(results: Results, path: Path) -> None:
    from matplotlib import pyplot  # type: ignore

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "memrewrite"})
    figure, panels = pyplot.subplots(1, 2, figsize=(10, 3.6), sharex=True, layout="constrained")
    for panel, (group, memory) in zip(panels, MEMORIES.items()):
        trials = dict(results["groups"][group]["trials"])
        link = rate(trials.pop("link"))
        names = sorted(trials, key=lambda name: rate(trials[name]))
        bars = panel.barh(names, [rate(trials[name]) for name in names],
                          color=["#1f6fb5" if "memrewrite" in name else "#aab2ba" for name in names])
        panel.bar_label(bars, fmt="%.1f", label_type="edge", padding=-24,
                        bbox={"facecolor": "white", "edgecolor": "none", "pad": 1})
        panel.axvline(link, color="black", linestyle="--", linewidth=1)
        panel.set_title(f"from {memory.strip('`')} memory (dashed: the link, {link:.1f})", fontsize=10)
        panel.set_xlabel("GB/s, both directions")
    figure.suptitle(results["groups"]["pageable"]["device"])
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="what run.py saved")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg")
    args = parser.parse_args()
    results: Results = json.loads(args.results.read_text())
    print(tables(results))
    if args.chart:
        draw(results, args.chart)


if __name__ == "__main__":
    main()
