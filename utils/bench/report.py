#!/usr/bin/env python3
"""Prints the benchmark's saved results as tables, and draws their chart."""
from statistics import median
from typing import TypedDict

class Group(TypedDict):
    device: str
    trials: dict[str, dict[str, list[float]]]

class Results(TypedDict):
    host: str
    groups: dict[str, Group]

def tables(results):
    out=[]
    for g,G in results["groups"].items():
        for t,T in G["trials"].items():
            s=T["seconds"]; b=T.get("bytes",[0])[0]/1e9
            out.append(f"{g:14}{t:22} {median(s):.4f}s {b/median(s):6.1f} [{b/max(s):.1f} {b/min(s):.1f}] " + " ".join(f"{k}={v[0]:.4g}" for k,v in T.items() if k not in("seconds","bytes")))
    return "\n".join(out)
