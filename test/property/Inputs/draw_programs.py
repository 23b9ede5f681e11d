#!/usr/bin/env python3
"""Prints a random annotated program. It ends each scenario by comparing its
arrays' checksums with those of a model that this script runs on plain lists.
"""

import argparse
import itertools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field

WORD = 2 ** 32
TABLE_SIZE = 7
# Names that generated code would like for itself.
NAMES = ("a b x loop piece p d_a d_b h_a a_shape shape args arg0 status origin region "
         "host n0 rows guard use box op offset global group size").split()

Index = tuple[int, ...]


def sample(k: int) -> int:
    """As in test.h."""
    return 1 + (k * k * 31 + k * 7919) % 1000003


def checksum(values: list[int]) -> int:
    return sum(value * (2 * k + 1) for k, value in enumerate(values)) % WORD


@dataclass
class Array:
    use: str
    data: str
    order: str
    storage: list[int]
    values: list[int]
    role: str = ""

    def place(self, index: Index) -> int:
        place = 0
        for i, extent in list(zip(index, self.storage))[::1 if self.order == "C" else -1]:
            place = place * extent + i
        return place


@dataclass
class Step:
    """out = compute(inputs), element by element, as `code` does on chunks."""

    code: str
    out: Array
    inputs: list[Array]
    compute: Callable[[list[int]], int]


@dataclass
class Scenario:
    """One function, with its declarations, a loop, and checks."""

    rng: random.Random
    number: int
    cxx: bool
    file_scope: list[str] = field(default_factory=list)
    parameters: list[tuple[str, str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    cleanup: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        rng = self.rng
        self.names = rng.sample(NAMES, len(NAMES))
        self.chunk = rng.choice(["c", "chunk", self.names.pop()])
        self.shape = [rng.randint(1, 30), *(rng.randint(1, 4) for _ in range(rng.randrange(3)))]
        self.device_order = rng.choice("CF")
        self.arrays = [self.declare(factor) for factor in range(1, rng.randint(3, 5))]

    def variable(self, value: int, scope: str, members: list[tuple[str, int]]) -> str:
        """Declares a variable where an extent of that scope can name it."""
        name = f"e{self.number}_{len(self.variables) + len(members)}"
        kind = self.rng.choice(["int", "size_t", "short", "unsigned char"])
        if scope == "member":
            members.append((f"{kind} {name}", value))
            return name
        self.variables.append(name)
        if scope == "parameter":
            self.parameters.append((f"{kind} {name}", str(value)))
        elif scope == "global":
            self.file_scope.append(f"static {kind} {name} = {value};")
        else:
            self.lines.append(f"{kind} {name} = {value};")
        return name

    def extent(self, value: int, scope: str, members: list[tuple[str, int]]) -> str:
        """Spells a value, often with an operator that binds more loosely than `*`."""
        form = self.rng.randrange(7)
        if form == 0:
            return str(value)
        if form == 1:
            macro = f"EXTENT_{self.number}_{len(self.file_scope)}"
            self.file_scope.append(f"#define {macro} {value - 1} + 1")
            return macro
        if form == 2:
            return f"sizeof(char[{value}])"
        held, spelling = [(value, "{}"), (value - 1, "{} + 1"), (2 * value, "{} >> 1"),
                          (0, f"{{}} ? 99 : {value}")][form - 3]
        return spelling.format(self.variable(held, scope, members))

    def declare(self, factor: int) -> Array:
        rng = self.rng
        name = self.names.pop()
        form = rng.choice(["local", "parameter", "global", "member", "flat", "typed"] + ["vector"] * 2 * self.cxx)
        order = "C" if form == "typed" else rng.choice("CF")
        within = rng.random() < 0.3
        storage = [extent + within * rng.randrange(3) for extent in self.shape]
        size = math.prod(storage)
        members: list[tuple[str, int]] = []
        position = len(self.parameters)

        def spell(values: list[int]) -> str:
            return ", ".join(self.extent(value, form, members) for value in values)

        if form == "typed":
            notes = f"MR_ARRAY({spell(self.shape) if within else ''})"
        else:
            notes = f"MR_ARRAY{rng.choice(['', '_C']) if order == 'C' else '_F'}({spell(self.shape)})"
            notes += f" MR_WITHIN({spell(storage)})" if within else ""
        if rng.random() < 0.4:
            notes += f" MR_MEMORY({rng.choice(['auto', 'buffer', 'pinned', 'host_ptr'])})"

        use = data = name
        memory = f"new_blank({size})"
        if form == "local":
            self.lines.append(f"{notes} unsigned *{name} = {memory};")
        elif form == "parameter":
            self.parameters.insert(rng.choice([position, len(self.parameters)]), (f"{notes} unsigned *{name}", memory))
        elif form == "global":
            use = data = f"{name}_{self.number}"
            self.file_scope.append(f"{notes} static unsigned *{use};")
            self.lines.append(f"{use} = {memory};")
        elif form == "member":
            tag = f"struct Holder{self.number}_{factor}"
            self.file_scope.append(f"{tag} {{ {notes} unsigned *cells;{''.join(f' {m};' for m, _ in members)} }};")
            self.lines.append(f"{tag} {name}[1] = {{{{{memory}{''.join(f', {v}' for _, v in members)}}}}};")
            use = data = rng.choice([f"{name}->cells", f"{name}[0].cells", f"(*{name}).cells"])
        elif form == "vector":
            self.lines.append(f"{notes} std::vector<unsigned> {name}({size});")
            data = f"{name}.data()"
        else:
            dimensions = storage if form == "typed" else [size]
            self.lines.append(f"{notes} unsigned {name}{''.join(f'[{d}]' for d in dimensions)};")
            data = f"(unsigned *){name}"
        if form in ("local", "parameter", "global", "member"):
            self.cleanup.append(f"release({data});")
        self.lines.append(f"fill({data}, {size}, {factor});")
        return Array(use, data, order, storage, [sample(k) * factor for k in range(size)])

    def mention(self, array: Array, writes: bool, reads: bool) -> str:
        """A role. An array's first mention decides whether it is uploaded."""
        array.role = array.role or ("uploaded" if reads else "OUT")
        role = array.role
        if role == "uploaded":
            role = self.rng.choice(["INOUT", "INOUT" if reads else "OUT"]) if writes else "IN"
        option = f", MR_ORDER({self.device_order})" if array.order != self.device_order else ""
        return f"MR_{role}({array.use}{option})"

    def step(self, arrays: list[Array], table: str) -> Step:
        rng = self.rng
        source, out = rng.sample(arrays, 2)
        form = rng.randrange(4)
        first = self.mention(source, writes=False, reads=True)
        second = self.mention(out, writes=True, reads=form == 0)
        count = f"{self.chunk}.per_run * {math.prod(self.shape[1:])}"

        def launch(kernel: str, arrays: str, more: str = "") -> str:
            return (f"MR_LAUNCH({self.chunk}, KERNEL(dev, {kernel}), MR_GLOBAL({count}), "
                    f"{arrays}, (int)({count}){more});")

        if form == 0:
            return Step(launch("add_to", f"{first}, {second}"), out, [source, out], sum)
        if form == 1:
            addend = rng.randrange(100)
            return Step(launch("twice_plus", f"{first}, {second}", f", {addend}u"), out, [source],
                        lambda v: 2 * v[0] + addend)
        if form == 2:
            return Step(launch("look_up", f"{first}, MR_WHOLE({table}), {second}", f", {TABLE_SIZE}"), out, [source],
                        lambda v: sample(v[0] % TABLE_SIZE))
        return Step(f"MR_COPY({second}, {first});", out, [source], sum)

    def model(self, steps: list[Step], rows: range) -> None:
        for step in steps:
            for index in itertools.product(rows, *map(range, self.shape[1:])):
                inputs = [array.values[array.place(index)] for array in step.inputs]
                step.out.values[step.out.place(index)] = step.compute(inputs) % WORD

    def add_loop(self) -> None:
        rng, c = self.rng, self.chunk
        table, total = f"table_{self.number}", f"total_{self.number}"
        self.file_scope.append(f"MR_ARRAY() static unsigned {table}[{TABLE_SIZE}];")
        self.lines.append(f"fill({table}, {TABLE_SIZE}, 1);")
        n = rng.choice([self.shape[0], rng.randint(0, self.shape[0])])
        first = rng.choice([0, 0, rng.randint(0, n)])
        options = [f"MR_FROM({first})"] * (first > 0)
        steps = [self.step(self.arrays, table) for _ in range(rng.randint(1, 3))]
        body = [step.code for step in steps]
        passes = rng.choice([1, 1, 2])

        if rng.random() < 0.3:
            options += [f"MR_MULTIPLE_OF({rng.randint(1, 5)})"] * rng.randrange(2)
            for _ in range(passes):
                self.model(steps, range(first, n))
        else:
            per_run = rng.randint(1, 9)
            options.append(f"MR_PER_RUN({per_run})")
            offsets = range(first, n, per_run)
            # A jump may skip only what leaves no output unwritten: the sum.
            jump, at = rng.choice(["break", "continue"]), rng.choice([*offsets, n])
            body += [f"if ({c}.offset == {at})", f"  {jump};",
                     f"MR_LAUNCH({c}, KERNEL(dev, count_up), MR_SUM({total}), 1, (unsigned){c}.offset + 1);"]
            end = min(at + per_run, n) if jump == "break" else n
            for _ in range(passes):
                self.model(steps, range(first, end))
            self.lines.append(f"MR_ARRAY() unsigned {total}[1] = {{5}};")
            summed = sum(offset + 1 for offset in offsets if offset != at and offset < end)
            self.cleanup.append(f"EXPECT_EQ({total}[0], {5 + passes * summed});")

        rng.shuffle(options)
        header = f"MR_FOR_CHUNKS({', '.join([c, str(n), 'dev', *options])})"
        loop = [f"{header} {{", *(f"  {line}" for line in body), "}"]
        if len(body) == 1:
            loop = [f"{header} {body[0]}"]
        places = [("{", "}"), ("if (dev)", "else abort();")] + [("[&] {", "}();")] * self.cxx
        above, below = (f"for (int pass = 0; pass < {passes}; pass++)", "") if passes > 1 else rng.choice(places)
        self.lines += [above, *(f"  {line}" for line in loop), below]

    def add_statements(self) -> None:
        """Copies some rows of one array over other rows of another."""
        source, out = self.rng.sample(self.arrays, 2)
        count = self.rng.randint(1, self.shape[0])
        start, to = (self.rng.randint(0, self.shape[0] - count) for _ in range(2))
        shape, buffer = self.names.pop(), self.names.pop()
        self.lines += [
            f"MR_ARRAY({', '.join(map(str, self.shape))}) unsigned *{shape} = NULL;",
            f"mr_buffer {buffer};",
            f"MR_ALLOC({buffer}, {shape}, dev, MR_PER_RUN({count}), MR_ORDER({self.device_order}));",
            f"MR_UPLOAD({buffer}, {source.use}, {start}, {count});",
            f"MR_DOWNLOAD({out.use}, {buffer}, {to}, {count});",
            f"MR_FREE({buffer});"]
        for row, *rest in itertools.product(range(count), *map(range, self.shape[1:])):
            out.values[out.place((to + row, *rest))] = source.values[source.place((start + row, *rest))]

    def text(self) -> str:
        self.add_loop()
        if self.rng.random() < 0.3:
            self.add_statements()
        # Variables that only the extents of an unused array name would be unused.
        checks = [f"EXPECT_EQ(checksum({a.data}, {len(a.values)}), {checksum(a.values)}u);" for a in self.arrays]
        body = self.lines + [f"(void){name};" for name in self.variables] + checks + self.cleanup
        parameters = ", ".join(["mr_device *dev", *(declared for declared, _ in self.parameters)])
        return "\n".join([*self.file_scope, f"static void scenario_{self.number}({parameters}) {{",
                          *(f"  {line}" for line in body), "}", ""])

    def call(self) -> str:
        return f"scenario_{self.number}({', '.join(['dev', *(value for _, value in self.parameters)])});"


PRELUDE = """
static void fill(unsigned *array, size_t count, unsigned factor) {
  FOR(k, count) { array[k] = sample(k) * factor; }
}

static unsigned checksum(const unsigned *array, size_t count) {
  unsigned sum = 0;
  FOR(k, count) { sum += array[k] * (unsigned)(2 * k + 1); }
  return sum;
}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--cxx", action="store_true", help="C++ instead of C")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    scenarios = [Scenario(rng, number, args.cxx) for number in range(args.count)]

    print('#include "test.h"' + "\n#include <vector>" * args.cxx)
    print(PRELUDE)
    for scenario in scenarios:
        print(scenario.text())
    print("int main(void) {\n  mr_device *dev = mr_open(NULL);")
    for scenario in scenarios:
        print(f"  {scenario.call()}")
    print("  mr_close(dev);\n  return 0;\n}")


if __name__ == "__main__":
    main()
