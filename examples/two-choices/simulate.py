"""Prints the numbers in paper.tex."""

import random
from statistics import mean

random.seed(1)
for probes in (1, 2, 3):
    for servers in (10, 100, 1_000, 10_000, 100_000):
        longest, idle = [], []
        for _ in range(10):
            loads = [0] * servers
            for _ in range(servers):
                asked = [random.randrange(servers) for _ in range(probes)]
                loads[min(asked, key=loads.__getitem__)] += 1
            longest.append(max(loads))
            idle.append(loads.count(0) / servers)
        print(f"d={probes} n={servers}: maximum load {mean(longest):.1f}, idle {mean(idle):.0%}")
