#!/usr/bin/env python3
"""plan_keeps.py STORED NEW PAGE: NEW has each field of STORED with the same value,
and PAGE names each field of NEW."""

import json
import sys
from pathlib import Path
from typing import Any, Iterator


def differences(stored: Any, new: Any, path: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(new, dict):
        for key in stored:
            yield from differences(stored[key], new.get(key, "(missing)"), f"{path}.{key}")
    elif isinstance(stored, list) and isinstance(new, list) and len(stored) == len(new):
        for index, item in enumerate(stored):
            yield from differences(item, new[index], f"{path}[{index}]")
    elif stored != new:
        yield f"{path} was {stored!r} and is {new!r}"


def main() -> None:
    stored, new, page = (Path(name).read_text() for name in sys.argv[1:])
    problems = list(differences(json.loads(stored), json.loads(new), ""))
    fields: set[str] = set()
    json.loads(new, object_hook=fields.update)
    problems += [f"the manual lacks `{field}`" for field in fields if f"`{field}`" not in page]
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
