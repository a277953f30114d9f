"""How far a crosswind sets a boat off its course.

./simrig sweep examples/crosswind.py wind=0:16:4 --out drift.csv --plot drift.png
"""

import simrig


def trial(wind: float) -> dict[str, float]:
    """Sail east at 1 m/s for 10 s, in a wind of this many m/s that blows north."""
    with simrig.start("boat", wind=(0, wind), rosbridge=False) as sim:
        boat = sim.robot()
        boat.drive(forward=1.0)
        sim.step(seconds=10)
        east, north, _ = boat.pose.position
        return {"east": east, "north": north}
