"""A Nav2 map like one that a lidar makes of a warehouse."""

import numpy as np
from PIL import Image

RESOLUTION = 0.05
ORIGIN = (-3.0, -3.0)


def write_warehouse(folder, width=600, height=300):
    """Write `warehouse.yaml`, and return its path and its occupied cells, lowest row first.

    The outer walls are 2 cells thick. From x = 3 on there are racks, with ragged outlines.
    """
    occupied = np.pad(np.zeros((height - 4, width - 4), bool), 2, constant_values=True)
    dice = np.random.default_rng(5)
    for row in range(20, height - 40, 60):
        for column in range(120, width - 50, 70):
            rim = np.pad(np.zeros((20, 36), bool), 2, constant_values=True)
            occupied[row : row + 24, column : column + 40] |= rim & (dice.random(rim.shape) < 0.8)
    Image.fromarray(np.where(occupied[::-1], 0, 254).astype(np.uint8)).save(
        folder / "warehouse.pgm"
    )
    (path := folder / "warehouse.yaml").write_text(
        f"image: warehouse.pgm\nresolution: {RESOLUTION}\norigin: [{ORIGIN[0]}, {ORIGIN[1]}, 0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    return path, occupied
