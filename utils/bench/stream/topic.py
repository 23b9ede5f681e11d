"""Loops that stream every byte, and plain copies."""

from collections.abc import Iterator

from results import KIB, MIB, Group, Target, Trials, at_least, at_most, by_size, cores, rate, seconds

OPENCL = ("opencl",)
GROUPS = {
    "pageable": Group(), "pinned": Group(), "shapes": Group(), "points": Group(), "overlap": Group(),
    "sizes": Group(), "copies": Group(), "first-call": Group(),
    "two-cores": Group(cpus=2),
    "unbound": Group(environment={"OMP_PROC_BIND": "false"}),
    "bound": Group(environment={"OMP_PROC_BIND": "true", "OMP_PLACES": "threads"}),
    "memory": Group(quick=False, environment={"OMP_PROC_BIND": "false"}),
    "huge": Group(languages=OPENCL, quick=False),
    "plain-c": Group(languages=OPENCL, quick=False),
    "shared": Group("cpu", OPENCL, quick=False),
    "two-cores-cpu": Group("cpu", OPENCL, quick=False, cpus=2),
}


def copies(trials: Trials) -> Iterator[Target]:
    def worst(way: str, other: str, least: int) -> float:
        theirs = by_size(trials, f"{other} {way}")
        return min(rate(trial) / rate(theirs[size]) for form in ("statement", "function")
                   for size, trial in by_size(trials, f"memrewrite, {form} {way}").items() if size >= least)

    large = min(64 * MIB, max(by_size(trials, "pinned up")))
    yield at_least(f"copies of `malloc` memory from {large // MIB} MiB on, against pinned (up, down)", 0.8,
                   worst("up", "pinned", large), worst("down", "pinned", large))
    yield at_least("copies at their least favourable size, against the driver's own call (up, down)", 0.95,
                   worst("up", "driver", 0), worst("down", "driver", 0))


def sizes(trials: Trials) -> Iterator[Target]:
    ours, by_hand = by_size(trials, "memrewrite"), by_size(trials, "by hand")
    yield at_least("a loop at its least favourable size, against by hand", 0.95,
                   min(rate(ours[size]) / rate(by_hand[size]) for size in ours))
    if 16 * MIB in ours:
        yield at_least("a loop of 16 MiB each way, against the link", 0.5, rate(ours[16 * MIB]) / rate(trials["link"]))
    yield at_most("cores kept busy by loops of 256 KiB", 2, cores(ours[256 * KIB]))


def targets(group: str, trials: Trials, groups: dict[str, Trials]) -> Iterator[Target]:
    def speedup(ours: str, other: str) -> float:
        return rate(trials[ours]) / rate(trials[other])

    def both_orders(other: str) -> list[float]:
        return [speedup(f"memrewrite, {order}", other) for order in "CF"]

    def by_order(other: str) -> list[float]:
        return [speedup(f"memrewrite, {order}", f"{other}, {order}") for order in "CF"]

    def best(*names: str) -> str:
        return max((name for name in trials if name.startswith(names)), key=lambda name: rate(trials[name]))

    def took(name: str) -> float:
        return seconds(trials[name])

    def cpu(name: str) -> float:
        return cores(trials[name]) * took(name)

    match group:
        case "pageable":
            yield at_least("`malloc` arrays against the link (C, F)", 0.9, *both_orders("link"))
            yield at_least("`malloc` arrays against the best peer (C, F)", 1.5,
                           *both_orders(best("staging ring", "pinning", "managed", "classic", "pipelined", "Boost")))
            yield at_least("`malloc` arrays against the classic loop (C, F)", 5, *both_orders(best("classic")))
            yield at_least("`malloc` arrays against the pipelined loop (C, F)", 5, *both_orders(best("pipelined")))
            if "managed memory, C" in trials:
                yield at_least("`malloc` arrays against managed memory (C, F)", 2, *both_orders("managed memory, C"))
        case "pinned":
            yield at_least("pinned arrays against the link (C, F)", 0.95, *both_orders("link"))
            if "memrewrite, default stream" in trials:
                yield at_least("pinned arrays against the link, with a launch on the default stream", 0.95,
                               speedup("memrewrite, default stream", "link"))
        case "shapes":
            budget = trials["memrewrite, budget"]
            yield at_least("twelve arrays in and twelve out, against one and one", 0.85,
                           speedup("memrewrite, twelve", "memrewrite, C"))
            yield at_least("F order, 2,809 columns against 64", 0.85, speedup("memrewrite, wide F", "memrewrite, F"))
            yield at_least("`MR_ORDER` against no reordering", 0.7, speedup("memrewrite, reordered", "memrewrite, C"))
            yield at_least("data 8 times the budget, against no budget", 0.9,
                           speedup("memrewrite, budget", "memrewrite, C"))
            yield at_most("peak device memory over that budget", 1,
                          budget["peak_device_bytes"][0] / (budget["bytes"][0] / 8))
            yield at_most("time for ten times the rows (10 is in proportion)", 11,
                          took("memrewrite, C") / took("memrewrite, a tenth"))
        case "points":
            yield at_least("pinned `(n, 3)` floats with `MR_ORDER`, against the link", 0.85,
                           speedup("memrewrite", "link"))
            yield at_most("cores kept busy by that reordering", 1.1, cores(trials["memrewrite"]))
        case "overlap":
            alone, slow = "memrewrite, transfers alone", "memrewrite, slow kernel"
            yield at_most("time with an equally slow kernel, over the slower of the two alone", 1.15,
                          took("memrewrite, equal kernel") / max(took("kernel alone"), took(alone)))
            # The driver spins on the calling thread while that waits, as it does for code written by hand.
            yield at_most("the copy threads' processor time with a kernel 5 times slower, over that without", 1,
                          (cpu(slow) - took(slow)) / (cpu(alone) - took(alone)))
        case "sizes":
            yield from sizes(trials)
        case "copies":
            yield from copies(trials)
        case "first-call":
            yield at_most("time for the first and only call on 1 MiB, over by hand", 1.2,
                          took("memrewrite") / took("by hand"))
        case "two-cores":
            yield at_least("two cores, against pinning on each call (C, F)", 1, *both_orders("pinning on each call, C"))
        case "bound" if "unbound" in groups:
            yield at_least("with `OMP_PROC_BIND` and `OMP_PLACES`, against without", 0.9,
                           rate(trials["memrewrite"]) / rate(groups["unbound"]["memrewrite"]))
        case "memory":
            yield at_most("growth of resident host memory, MiB", 256, trials["C"]["extra_host_bytes"][0] / MIB)
        case "huge":
            yield at_most("growth of resident host memory for an array past the largest allocation, MiB", 256,
                          trials["bytes"]["extra_host_bytes"][0] / MIB)
        case "two-cores-cpu":
            yield at_least("two cores and the CPU device, against `--memory=buffer` (C, F)", 1, *by_order("buffer"))
        case "shared":
            yield at_least("page-aligned arrays on a CPU device, against the bare kernel on them", 0.9,
                           speedup("default", "in place"))
            yield at_least("`malloc` arrays there with `--memory=host-ptr`, against the same", 0.9,
                           speedup("host-ptr", "in place"))
        case "plain-c":
            yield at_least("`--lang=c` against a `memcpy` loop (C, F)", 1, *by_order("memcpy loop"))
