"""Move a cube 20 cm by friction alone: ./simrig exec python examples/pick_and_place.py [SEED]."""

import random
import sys

import simrig

DOWN, OPEN, SHUT = (1, 0, 0, 0), 0.04, 0.0
chance = random.Random(sys.argv[1] if len(sys.argv) > 1 else 0)
x, y, z = chance.uniform(0.25, 0.45), chance.uniform(-0.2, 0.0), 0.77

with simrig.start("arm", camera=False) as sim:
    arm = sim.robot()
    sim.set_pose("red_cube", (x, y, z))
    for side, before, after in ((y, OPEN, SHUT), (y + 0.2, SHUT, OPEN)):
        for height, fingers in ((0.08, before), (0.0, before), (0.0, after), (0.08, after)):
            arm.reach("hand", (x, side, z + height), DOWN)
            arm.command({"gripper": fingers})
            sim.run_until(lambda: not arm.is_moving, timeout=5, every=0.01)
    miss = sim.pose("red_cube").position - (x, y + 0.2, z)
    print(f"the cube is {1000 * (miss @ miss) ** 0.5:.2f} mm from its goal after {sim.time:.1f} s")
