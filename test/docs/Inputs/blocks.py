#!/usr/bin/env python3
"""Prints the fenced blocks of one language from Markdown pages."""

import argparse
import re
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument("--first", action="store_true", help="only each page's first block")
    args = parser.parse_args()
    for page in args.pages:
        blocks = re.findall(rf"(?ms)^```{args.language}\n(.*?)^```$", page.read_text())
        print("".join(blocks[:1] if args.first else blocks), end="")


if __name__ == "__main__":
    main()
