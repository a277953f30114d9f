from pathlib import Path

import simrig

ROVER = Path(__file__).with_name("rover.urdf")


def approach(sim, gap):
    """Drive ahead until the lidar sees something `gap` metres away, and stop there."""
    rover = sim.robot()
    for _ in range(100):
        sim.step(seconds=0.1)
        to_go = rover.sensor("lidar").read().data.min() - gap
        if to_go < 0.005:
            break
        rover.drive(forward=min(0.5, 2 * to_go))
    rover.drive(forward=0)
    sim.step(seconds=0.5)


if __name__ == "__main__":
    with simrig.start(ROVER, hold=False) as sim:
        sim.spawn("wall", box=(0.2, 2, 0.5), pose=(2, 0), static=True, colour="red")
        approach(sim, gap=0.5)
        print(f"stopped at x = {sim.robot().pose.position[0]:.2f} m after {sim.time:.1f} s")
