"""verify.py FILE [options] [-- flags]: holds `memrewrite --check` against FILE.

A line that ends in `// expect: NAME...` must get exactly those diagnostics, and
no other line may get any. `NAME(text)` also gives the text that is underlined.
"""

import re
import subprocess
import sys
from pathlib import Path

DIAGNOSTIC = re.compile(r"^(.*?):(\d+):\d+: (?:fatal )?(?:error|warning): .*?(?:\[memrewrite-(.*)\])?$")
EXPECTED = re.compile(r"([a-z-]+)(?:\((.*?)\)(?= |$))?")


def diagnose(path: Path, arguments: list[str]) -> tuple[list[tuple[int, str, str]], str]:
    """Returns each diagnostic's line, name and underlined text, and all the output."""
    done = subprocess.run(["memrewrite", "--check", str(path), *arguments],
                          capture_output=True, text=True, check=False)
    lines = done.stderr.splitlines()
    found = []
    for index, line in enumerate(lines):
        if match := DIAGNOSTIC.match(line):
            source, marks = lines[index + 1:index + 3]
            underlined = re.search(r"[~^]+", marks)
            text = source[underlined.start():underlined.end()] if underlined else ""
            found.append((int(match[2]), match[3] or "clang", text))
    if done.returncode != ("error: " in done.stderr) or (done.stderr and not found):
        sys.exit(f"exit status {done.returncode}\n{done.stderr}")
    return found, done.stderr


def main() -> None:
    path = Path(sys.argv[1])
    found, output = diagnose(path, sys.argv[2:])
    faults = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        for name, text in EXPECTED.findall(line.partition("// expect: ")[2]):
            matches = [one for one in found if one[:2] == (number, name) and text in ("", one[2])]
            if matches:
                found.remove(matches[0])
            else:
                faults.append(f"line {number}: missing {name}({text})")
    faults += [f"line {number}: unexpected {name}({text})" for number, name, text in found]
    if faults:
        sys.exit("\n".join([output, *faults]))


if __name__ == "__main__":
    main()
