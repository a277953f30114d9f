"""Back a cart into a bay, and record it: ./simrig exec python examples/plan_and_park.py."""

import math

import simrig

with simrig.start("parking", record="parking.mcap") as sim:
    tug = sim.robot()
    tug.go_to(0, -2.9, yaw=math.pi / 2)  # It ends facing out of the bay, so it must reverse in.
    sim.run_until(lambda: tug.progress.is_done, timeout=120, every=0.2)
    print(f"{tug.progress.message}, after {sim.time:.0f} s")
