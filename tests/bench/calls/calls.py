"""See ../bindings.py."""

import time

from tarrochi import Fighter, Terrain, skirmish

a, b, terrain, times = Fighter.MERCAMENTE, Fighter.CHAVERO, Terrain.LIGHT_WOODS, []
for _ in range(20):
    start = time.perf_counter()
    wounds = sum(skirmish(a, b, terrain, seed=seed).a.wounds for seed in range(5000))
    times.append(1e6 * (time.perf_counter() - start) / 5000)
print(min(times), wounds)
