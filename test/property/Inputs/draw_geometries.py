#!/usr/bin/env python3
"""Prints a C program of loops with random geometry, for geometry_model.h."""

import argparse
import random
from dataclasses import dataclass

UNSIGNED = {1: "uint8_t", 2: "uint16_t", 4: "uint32_t", 8: "uint64_t"}
ODD_SIZES = [3, 6, 12, 16, 24, 136]


@dataclass
class Form:
    """What must be known to rewrite a loop."""

    role: str
    rank: int
    axis: int
    host_order: str
    device_order: str
    element: int
    within: bool
    extra: str
    zeroed: bool
    memory: str

    @property
    def chunked(self) -> bool:
        return self.role not in ("WHOLE", "SUM")


def draw(rng: random.Random, index: int) -> Form:
    role = rng.choice(["IN", "OUT", "INOUT", "INOUT", "INOUT", "SCRATCH", "WHOLE", "SUM", "STATEMENTS"])
    # Every rank occurs, and the usual ones more often.
    rank = [1, 2, 3, 4, 2, 5, 3, 6, 2, 7, 1, 8][index % 12]
    host_order = rng.choice("CF")
    kinds = ["", "", "", "buffer", "pinned"] + ["host_ptr"] * (role != "STATEMENTS")
    form = Form(
        role, rank, 0, host_order, rng.choice([host_order, "C", "F"]),
        element=rng.choice([*UNSIGNED] + ODD_SIZES * (role != "SUM")),
        within=rng.random() < 0.5, extra="NO_EXTRA",
        zeroed=role in ("OUT", "SCRATCH", "SUM") and rng.random() < 0.5,
        memory=rng.choice(kinds))
    if form.chunked:
        form.axis = rng.choice([0, rank - 1, rng.randrange(rank)])
    if form.chunked and role != "STATEMENTS":
        form.extra = rng.choice(["NO_EXTRA", "HALO", "OVERLAP"])
    return form


def declaration(form: Form) -> str:
    def each_axis(name: str) -> str:
        return ", ".join(f"t->{name}[{axis}]" for axis in range(form.rank))

    notes = [f"MR_ARRAY_{form.host_order}({each_axis('extents')})"]
    notes += [f"MR_WITHIN({each_axis('storage')})"] * form.within
    notes += [f"MR_MEMORY({form.memory})"] * bool(form.memory)
    element = UNSIGNED.get(form.element, f"struct {{ char bytes[{form.element}]; }}")
    return f"  typedef {element} Element;\n  {' '.join(notes)} Element *a = t->section;"


def options(form: Form) -> str:
    chosen = [f"MR_AXIS({form.axis})"] * (form.axis != 0)
    chosen += [f"MR_ORDER({form.device_order})"] * (form.device_order != form.host_order)
    chosen += [f"MR_{form.extra}(t->before, t->after)"] * (form.extra != "NO_EXTRA")
    chosen += ["MR_ZEROED"] * form.zeroed
    return "".join(f", {option}" for option in chosen)


def loop(form: Form) -> str:
    role = f"MR_{form.role}(a{options(form)})"
    body = [f"get_chunk(c, {role}, found_in(t, c.offset), t->chunk_bytes);"]
    if form.role not in ("IN", "WHOLE"):
        body.append(f"put_chunk(c, {role}, left_in(t, c.offset), t->chunk_bytes);")
    if form.chunked:
        body.append("EXPECT_EQ(MR_ROWS(a), rows_in_use(t, c.offset));")
        body += [f"EXPECT_EQ(MR_STRIDE(a, {k}), t->device_strides[{k}]);" for k in range(form.rank)]
    body.append("if (c.offset == t->last_offset) break;")
    return ("  MR_FOR_CHUNKS(c, t->n, t->dev, MR_FROM(t->first), MR_PER_RUN(t->per_run)) {\n"
            + "".join(f"    {line}\n" for line in body) + "  }")


def statements(form: Form) -> str:
    return f"""\
  mr_buffer d;
  MR_ALLOC(d, a, t->dev, MR_PER_RUN(t->per_run){options(form)});
  for (size_t offset = t->first; offset <= t->last_offset; offset += t->per_run) {{
    MR_UPLOAD(d, a, offset, rows_in_use(t, offset));
    MR_MAP(Element, p, d, read_write) {{
      memcpy(found_in(t, offset), p, t->chunk_bytes);
      memcpy(p, left_in(t, offset), t->chunk_bytes);
    }}
    MR_DOWNLOAD(a, d, offset, rows_in_use(t, offset));
  }}
  MR_FREE(d);"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    forms = [draw(rng, index) for index in range(args.count)]

    print('#include "geometry_model.h"')
    for index, form in enumerate(forms):
        code = statements(form) if form.role == "STATEMENTS" else loop(form)
        print(f"\nstatic void form_{index}(const Trial *t) {{\n{declaration(form)}\n{code}\n}}")
    print("\nstatic const Form forms[] = {")
    for index, f in enumerate(forms):
        print(f"    {{form_{index}, ROLE_{f.role}, {f.extra}, {f.rank}, {f.axis}, {f.element}, "
              f"'{f.host_order}', '{f.device_order}', {int(f.within)}, {int(f.zeroed)}}},")
    print(f"}};\n\nint main(void) {{ return try_forms(forms, {args.count}, {args.seed}); }}")


if __name__ == "__main__":
    main()
