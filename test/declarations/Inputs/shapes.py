"""shapes.py PLAN: prints a line for each array that a plan's loops use."""

import json
import sys

with open(sys.argv[1]) as file:
    plan = json.load(file)
for loop in plan["loops"]:
    for use in loop["uses"]:
        array = use["array"]
        words = [f"{array['name']}: {array['element_type'] or '?'}", f"({'; '.join(array['extents'])})"]
        if array["storage"] != array["extents"]:
            words.append(f"within ({'; '.join(array['storage'])})")
        if array["capacity"]:
            words.append(f"of {array['capacity']}")
        print(*words, f"in {array['order']}.")
