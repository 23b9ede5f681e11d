"""extent.py rank|nesting|tokens SIZE: prints a source with an annotation of that size."""

import sys

size = int(sys.argv[2])
extents = {
    "rank": ", ".join(["1"] * size),
    "nesting": "(" * size + "1" + ")" * size,
    "tokens": "+" * (1 - size % 2) + " + ".join(["1"] * ((size + 1) // 2)),
}[sys.argv[1]]
print(f"""#include <memrewrite.h>
void clear(mr_device *dev, MR_ARRAY({extents}) int *a) {{
  MR_FOR_CHUNKS(c, 1, dev) {{ (void)MR_OUT(a, MR_ZEROED); }}
}}""")
