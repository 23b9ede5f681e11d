#!/usr/bin/env python3
"""Runs the CTest and lit tests of a build folder, and prints their joint count."""

import argparse
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None:
        return "failed"
    return "skipped" if case.find("skipped") is not None else "passed"


def run(command: list[str], report: Path) -> Counter[str]:
    """Runs a command that writes a JUnit report."""
    report.unlink(missing_ok=True)
    status = subprocess.run(command).returncode
    counts = Counter(map(outcome, ElementTree.parse(report).iter("testcase"))) if report.exists() else Counter()
    if status != 0 and not counts["failed"]:
        counts["failed"] = 1  # the runner itself
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build.resolve()
    tests = Path(__file__).resolve().parents[1] / "test"
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    report = build / "test" / "report.xml"

    counts = run(["ctest", "--test-dir", str(build), jobs, "--progress", "--output-on-failure",
                  "--output-junit", str(report)], report)
    counts += run([str(build / "bin" / "lit"), jobs, "-sv", "--show-unsupported",
                   f"--xunit-xml-output={report}", str(tests)], report)

    summary = f"{counts['passed']} passed, {counts['failed']} failed"
    if counts["skipped"]:
        summary = f"{counts['skipped']} skipped\n{summary}"
    (build / "test" / "summary.txt").write_text(summary + "\n")
    print(summary)
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
