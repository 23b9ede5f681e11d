#!/usr/bin/python3
"""Prints the benchmark's saved results as tables, with ranges over the runs, or puts them in the manual."""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import examples
from charts import MEMORIES, draw
from results import (HERE, KIB, LANGUAGES, MIB, Results, Target, Trial, at_least, by_size, cores, rate, seconds,
                     topics)

MANUAL = HERE.parents[1] / "docs"
SIZES = {4 * KIB: "4 KiB", 256 * KIB: "256 KiB", MIB: "1 MiB", 16 * MIB: "16 MiB", 256 * MIB: "256 MiB"}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines) if len(lines) > 2 else ""


def span(values: Sequence[float], digits: int) -> str:
    return "–".join(dict.fromkeys(f"{pick(values):,.{digits}f}" for pick in (min, max))) if values else ""


def for_languages(*figures: str) -> list[str]:
    return [f"{name} {figure}" for name in LANGUAGES.values() for figure in figures]


def speeds(runs: Sequence[Results]) -> Iterator[list[str]]:
    for group, memory in {**MEMORIES, "two-cores": "`malloc`, two cores"}.items():
        found: dict[str, dict[str, list[Trial]]] = defaultdict(lambda: defaultdict(list))
        for run in runs:
            for language, groups in run["groups"].items():
                for name, trial in groups.get(group, {}).items():
                    found[name][language].append(trial)
        for name in sorted(found, key=lambda name: -max(map(rate, sum(found[name].values(), [])))):
            label = f"**{name}**" if name.startswith("memrewrite") else name
            yield [*(["pinned", f"the link, beside the {memory} rows"] if name == "link" else [memory, label]),
                   *(span([figure(trial) for trial in found[name][language]], 1)
                     for language in LANGUAGES for figure in (rate, cores))]


def sizes(runs: Sequence[Results]) -> Iterator[list[str]]:
    def trials(language: str, name: str, size: int) -> list[Trial]:
        found = (by_size(run["groups"].get(language, {}).get("sizes", {}), name) for run in runs)
        return [each[size] for each in found if size in each]

    for size, label in SIZES.items():
        cells = []
        for language in LANGUAGES:
            ours = trials(language, "memrewrite", size)
            cells += [span([1e6 * seconds(trial) for trial in ours], 0), span(list(map(cores, ours)), 1),
                      span([1e6 * seconds(trial) for trial in trials(language, "by hand", size)], 0)]
        if any(cells):
            yield [label, *cells]


def groups_of(names: Sequence[str]) -> list[tuple[str, str]]:
    """Each name is a group or a topic. Gives pairs of a topic and one of its groups."""
    known = {topic: list(module.GROUPS) for topic, module in topics().items()} | {"examples": ["examples"]}
    return [(topic, group) for name in names for topic, groups in known.items() for group in groups
            if name in (topic, group)]


def targets_of(run: Results, language: str, names: Sequence[str], judged: bool) -> Iterator[Target]:
    groups = run["groups"].get(language, {})
    against_opencl = []
    for topic, name in (pair for pair in groups_of(names) if pair[1] in groups):
        yield from (examples.targets(groups[name]) if topic == "examples"
                    else topics()[topic].targets(name, groups[name], groups))
        others = run["groups"].get("opencl", {}).get(name, {})
        against_opencl += [seconds(others[key]) / seconds(trial) for key, trial in groups[name].items()
                           if key.startswith("memrewrite") and key in others]
    if judged and language != "opencl" and against_opencl:
        yield at_least("speed with CUDA against OpenCL, at its worst", 0.95, min(against_opencl))


def figures(found: Sequence[Target], judged: bool) -> str:
    """One for each that the work names. If judged, it is bold where some run misses the goal."""
    shown = []
    for values in zip(*(each.measured for each in found)):
        goal = found[0].goal
        met = min(values) >= goal if found[0].relation == "≥" else max(values) <= goal
        text = span(values, 3 if not met and goal in (round(value, 2) for value in values) else 2)
        shown.append(f"**{text}**" if judged and not met else text)
    return ", ".join(shown)


def ratios(runs: Sequence[Results], names: Sequence[str], judged: bool) -> str:
    found: dict[tuple[str, str], dict[str, list[Target]]] = defaultdict(lambda: defaultdict(list))
    for language in LANGUAGES:
        for run in runs:
            for target in targets_of(run, language, names, judged):
                found[target.work, f"{target.relation} {target.goal}"][language].append(target)
    return table(["work", *["goal"] * judged, *LANGUAGES.values()],
                 ([work, *[goal] * judged, *(figures(by_language[language], judged) for language in LANGUAGES)]
                  for (work, goal), by_language in found.items()))


def hosts(runs: Sequence[Results]) -> str:
    machines = dict.fromkeys(f"{run['devices'][0]}, with {run['host']}" for run in runs if run["devices"])
    gibs = [groups["pageable"]["link"]["bytes"][0] / 2**31
            for run in runs for groups in run["groups"].values() if "pageable" in groups]
    size = f" The large arrays have {' or '.join(dict.fromkeys(f'{each:g}' for each in gibs))} GiB." if gibs else ""
    count = "one run" if len(runs) == 1 else f"{len(runs)} runs"
    return f"The figures are from {count} of the benchmark, on {'; '.join(machines)}.{size}"


def block(runs: Sequence[Results], names: Sequence[str], judged: bool) -> str:
    """What the manual has after a comment with these words."""
    match names:
        case ["hosts"]:
            return hosts(runs)
        case ["speeds"]:
            return table(["host memory", "code, order", *for_languages("GB/s", "cores")], speeds(runs))
        case ["times"]:
            return table(["each way", *for_languages("µs", "cores", "by hand, µs")], sizes(runs))
    return ratios(runs, names, judged)


def tables(runs: Sequence[Results], judged: bool) -> str:
    return "\n\n".join(filter(None, (block(runs, [name], judged)
                                     for name in ("hosts", "speeds", "times", *topics(), "examples"))))


def publish(runs: Sequence[Results]) -> None:
    def filled(found: re.Match[str]) -> str:
        return f"{found[1]}\n{block(runs, found[2].split(), False) or 'Not measured.'}\n\n{found[3]}"

    page = MANUAL / "performance.md"
    page.write_text(re.sub(r"(<!-- ([\w -]+) -->\n).*?(<!-- end -->)", filled, page.read_text(), flags=re.DOTALL))
    (MANUAL / "performance/results.json").write_text(json.dumps(runs, separators=(",", ":")) + "\n")
    draw(runs[-1], MANUAL / "performance")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="what run.py saved")
    parser.add_argument("--goals", action="store_true", help="show each figure's goal, and those that miss it in bold")
    parser.add_argument("--publish", action="store_true",
                        help="rewrite the tables of docs/performance.md, its saved results, and the last run's charts")
    args = parser.parse_args()
    runs: list[Results] = [run for path in args.results for run in json.loads(path.read_text())]
    print(tables(runs, args.goals))
    if args.publish:
        publish(runs)


if __name__ == "__main__":
    main()
