"""Sensor noise. Gazebo's ogre2 raises each sample to the power 2.1, which leaves none of 0.007."""

import numpy as np

from simrig_gazebo.pixel_formats import Frame


class Noise:
    """Adds gaussian noise to frames of 8 or 16 bits; with one seed, the same at the same stamp."""

    def __init__(self, mean: float, stddev: float, like: Frame, seed: int) -> None:
        """Take `mean` and `stddev` as shares of the full range."""
        self._seed, dtype = seed, np.dtype(like.pixel_format.dtype)
        # Two frames' worth, once. Drawing anew would cost more than relaying does.
        count, white = 2 * len(like.data) // dtype.itemsize, np.iinfo(dtype).max
        samples = np.random.default_rng(seed).standard_normal(count, np.float32)
        levels = np.rint((mean + stddev * samples) * white)
        self._up = levels.clip(0, white).astype(dtype)
        self._down = (-levels).clip(0, white).astype(dtype)

    def add_to(self, frame: Frame) -> Frame:
        """Return the frame with a stretch of the samples added, stopping at black and white."""
        clean = np.frombuffer(frame.data, self._up.dtype)
        start = np.random.default_rng((self._seed, frame.stamp_ns, 1)).integers(len(clean))
        up, down = (part[start : start + len(clean)] for part in (self._up, self._down))
        pixels = ~up
        np.minimum(pixels, clean, out=pixels)
        pixels += up
        np.maximum(pixels, down, out=pixels)
        pixels -= down
        return frame._replace(data=pixels.tobytes())
