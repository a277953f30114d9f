"""What a camera does to its picture and Gazebo does not. The relay and scripts both use it."""

from collections.abc import Callable, Iterable

from simrig_camera.calibration import Calibration
from simrig_camera.noise import Noise
from simrig_gazebo.pixel_formats import Frame


class Optics:
    """One camera's lens and noise. Its arguments are the relay's parameters of the same names."""

    def __init__(
        self, baseline: float, noise_mean: float = 0, noise_stddev: float = 0, noise_seed: int = 0
    ) -> None:
        self._baseline = baseline
        self._mean, self._stddev, self._seed = noise_mean, noise_stddev, noise_seed
        self._noise: Noise | None = None
        self._distort: Callable[[Frame], Frame] | None = None
        self.calibration: Calibration | None = None

    def calibrate(
        self, k: Iterable[float], d: Iterable[float], p: Iterable[float], like: Frame
    ) -> Calibration:
        """Take Gazebo's calibration for such frames, and return that of the developed ones."""
        self.calibration = Calibration.from_gazebo(k, d, p, self._baseline)
        if not self.calibration.is_as_rendered:
            from simrig_camera.pixels import Lens

            self._distort = Lens(self.calibration, like).distort
        return self.calibration

    def develop(self, frame: Frame) -> Frame:
        """Return one of Gazebo's frames as the camera gives it."""
        if self._distort:
            frame = self._distort(frame)
        if not (self._mean or self._stddev) or not frame.pixel_format.dtype.startswith("u"):
            return frame
        self._noise = self._noise or Noise(self._mean, self._stddev, frame, self._seed)
        return self._noise.add_to(frame)
