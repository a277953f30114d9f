"""Turn Roboy's head, and save what it sees: ./simrig exec python examples/pose_and_look.py."""

import numpy as np
from PIL import Image

import simrig

with simrig.start("roboy", camera_rate=10) as sim:
    roboy, pictures = sim.robot(), []
    for angle in (0.8, 0.0, -0.8):
        roboy.command({"neck_3": angle})
        sim.step(seconds=0.1)
        pictures.append(roboy.sensor("camera").read().data)
        print(f"at {sim.time:.1f} s the neck is at {roboy.joints['neck_3'].position:+.1f} rad")
Image.fromarray(np.hstack(pictures)).save("look.png")
