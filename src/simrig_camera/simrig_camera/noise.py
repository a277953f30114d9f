"""Sensor noise. Gazebo's ogre2 raises each sample to the power 2.1, which leaves none of 0.007."""

import numpy as np

from simrig_gazebo.pixel_formats import Frame

_WHITE = 255


class Noise:
    """Adds gaussian noise to 8-bit frames. `mean` and `stddev` are shares of the full range."""

    def __init__(self, mean: float, stddev: float, like: Frame) -> None:
        """Draw two frames' worth of samples. Drawing anew would cost more than relaying does."""
        self._random = np.random.default_rng()
        samples = self._random.standard_normal(2 * len(like.data), np.float32)
        levels = np.rint((mean + stddev * samples) * _WHITE)
        self._up = levels.clip(0, _WHITE).astype(np.uint8)
        self._down = (-levels).clip(0, _WHITE).astype(np.uint8)

    def add_to(self, frame: Frame) -> Frame:
        """Return the frame with a random stretch of the samples added, stopping at 0 and 255."""
        start = self._random.integers(len(frame.data))
        up, down = (part[start : start + len(frame.data)] for part in (self._up, self._down))
        pixels = ~up
        np.minimum(pixels, np.frombuffer(frame.data, np.uint8), out=pixels)
        pixels += up
        np.maximum(pixels, down, out=pixels)
        pixels -= down
        return frame._replace(data=pixels.tobytes())
