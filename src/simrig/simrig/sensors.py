"""A robot's sensors, read in step with the simulation. docs/sensors.md is the manual."""

import time
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from simrig.link import Link
from simrig_core.errors import SimrigError

if TYPE_CHECKING:
    from simrig.decoding import Decoder


class Sample(NamedTuple):
    """What a sensor measured at one moment."""

    stamp: float
    """That moment, in simulated seconds."""
    data: NDArray[Any]
    """The caller's own copy. Its shape and fields depend on the kind of sensor."""


class Calibration(NamedTuple):
    """A camera's matrices, as `sensor_msgs/CameraInfo` and OpenCV have them."""

    k: NDArray[Any]
    """The intrinsics, 3 x 3."""
    d: NDArray[Any]
    """The distortion: k1, k2, p1, p2, k3."""
    p: NDArray[Any]
    """The projection, 3 x 4."""


class Sensor:
    """A sensor of any kind. `robot.sensor(name)` gives it."""

    def __init__(self, spec: Mapping[str, Any], link: Link) -> None:
        self._spec, self._link = spec, link
        self.name: str = spec["name"]
        self.kind: str = spec["kind"]
        """Such as `camera`, `lidar` or `force_torque`; docs/sensors.md lists them."""

    def __repr__(self) -> str:
        return f"<{self.kind} sensor {self.name!r} of {self._spec['model']}>"

    def read(self) -> Sample:
        """Return the newest sample that is due by `sim.time`. This waits for its rendering.

        Raises SimrigError if none is due yet, as for an IMU before the first step.
        """
        stamp_ns, messages = self._newest()
        return Sample(stamp_ns / 1e9, self._decoder.data(messages))

    def calibration(self) -> Calibration:
        """Return a camera's calibration. Like `read`, it needs a sample."""
        if not self._decoder.info_topic:
            raise SimrigError(f"{self!r} has no calibration; only a camera has")
        self.read()
        if (matrices := self._decoder.matrices) is None:
            raise SimrigError(f"Gazebo gives no calibration for {self!r}")
        return Calibration(*matrices)

    def directions(self) -> NDArray[Any]:
        """Return the unit vector of each of a lidar's rays, in its frame. It needs a sample."""
        if self.kind != "lidar":
            raise SimrigError(f"{self!r} has no rays; only a lidar has")
        return self._decoder.directions(self._newest()[1][0])

    @cached_property
    def _decoder(self) -> "Decoder":
        from simrig.decoding import Decoder  # Gazebo's messages are slow to load.

        return Decoder(self._spec, lambda topic: self._link.sample(topic).data)

    def _newest(self) -> tuple[int, list[Any]]:
        """Return the stamp of the sample that is due, and its message on each topic."""
        deadline = time.monotonic() + self._link.patience
        topics = self._decoder.topics
        found = [self._message(topic, 0, deadline) for topic in topics]
        # In a world that runs free, one topic may be a sample ahead of the other.
        while len(stamps := {stamp for stamp, _ in found}) > 1:
            found = [
                each if each[0] == max(stamps) else self._message(topic, max(stamps), deadline)
                for topic, each in zip(topics, found, strict=True)
            ]
        return stamps.pop(), [message for _, message in found]

    def _message(self, topic: str, earliest_ns: int, deadline: float) -> tuple[int, Any]:
        held = self._link.sample(topic)
        asked_ns = held.now_ns
        while True:
            if held.now_ns < earliest_ns - self._link.step_ns:  # It has been reset meanwhile.
                earliest_ns = 0
            asked_ns = min(asked_ns, held.now_ns)
            due_ns = self._due(asked_ns, held.since_ns)
            if held.data is not None:
                stamp_ns, message = self._decoder.parse(held.data)
                # One from the future was still being rendered when the world was reset.
                if max(due_ns or 0, earliest_ns) <= stamp_ns <= held.now_ns + self._link.step_ns:
                    # Gazebo leaves the colours out of the first frame that anybody listens to.
                    if not (self.kind == "rgbd" and held.serial == 1 and not any(message.data)):
                        return stamp_ns, message
                    due_ns = None
            if due_ns is None and not earliest_ns:
                first = "trigger it" if self._spec["period_ns"] is None else "step the simulation"
                raise SimrigError(f"{self!r} has no sample by {asked_ns / 1e9:g} s; {first} first")
            if (seconds := deadline - time.monotonic()) <= 0:
                raise SimrigError(
                    f"{self!r} did not give its sample of {(due_ns or earliest_ns) / 1e9:g} s "
                    f"within {self._link.patience:g} s"
                )
            held = self._link.sample(topic, held.serial, seconds)

    def _due(self, now_ns: int, since_ns: int) -> int | None:
        """Return the stamp of the last sample by now, if it is certain to have been listened to."""
        period, step = self._spec["period_ns"], self._link.step_ns
        if period is None:
            return None
        due = now_ns - now_ns % period if period else now_ns
        due += -due % step  # The first step that reaches it.
        if not self._spec["is_rendered"]:
            due = max(due, step)  # Only rendering works in a pause.
        return due if due <= now_ns and (due > since_ns or since_ns == 0) else None
