#!/usr/bin/env python3
"""take_names.py SOURCE CC INCLUDE: takes the names that SOURCE's output declares,
and checks that the output still compiles and shadows none of them."""

import re
import subprocess
import sys
from pathlib import Path

SOURCE, CC, INCLUDE = sys.argv[1:]
ANCHOR = "#include <memrewrite.h>\n"


def words(code: str) -> set[str]:
    code = re.sub(r'(?s)/\*.*?\*/|"(\\.|[^"\\])*"|//[^\n]*|#[^\n]*', " ", code)
    return set(re.findall(r"\b[a-z]\w*", code))


def rewrite(text: str, option: str) -> str:
    Path("in.c").write_text(text)
    subprocess.run(["memrewrite", "in.c", option, "-o", "out.c"], check=True)
    subprocess.run([CC, "-fsyntax-only", "-Wall", "-Wshadow", "-Werror", "-I", INCLUDE, "out.c"],
                   check=True)
    return Path("out.c").read_text()


def declared_variables(path: str) -> set[str]:
    dump = subprocess.check_output(["clang", "-fsyntax-only", "-I", INCLUDE, "-Xclang", "-ast-dump",
                                    "-fno-color-diagnostics", path], text=True)
    return set(re.findall(r"-VarDecl .*? (\w+) '", dump))


def main() -> None:
    kernel = Path(__file__).with_name("host_kernel.h").read_text()
    source = kernel + Path(SOURCE).read_text()
    for option in ("--memory=auto", "--memory=buffer", "--memory=pinned", "--lang=c"):
        added = words(rewrite(source, option)) - words(source)
        # Names that start with mr_ are reserved.
        names = sorted(name for name in added if not name.startswith("mr_"))
        variables = sorted(declared_variables("out.c") & set(names))
        assert len(variables) > 5, variables
        for pattern in ("extern char {};\n", "#define {} 1 +\n"):
            taken = "".join(map(pattern.format, variables))
            rewrite(source.replace(ANCHOR, ANCHOR + taken), option)


if __name__ == "__main__":
    main()
