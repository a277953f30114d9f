"""Frames from a camera device, or from a video file that plays in a loop."""

import math
import re
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from simrig_core.errors import InputError, Place, SimrigError

PREFERRED_SIZE = (1280, 720)
"""What a device is asked for: the size that RoboyVR's ZED view expects."""

_FALLBACK_RATE = 30.0
_MOST_RATE = 240.0


def source_path(source: str) -> Path:
    """Return the file or device that `real_camera:=` names; `0` is `/dev/video0`."""
    is_number = re.fullmatch(r"[0-9]+", source)
    path = Path(f"/dev/video{source}" if is_number else source).expanduser().absolute()
    if not (path.is_file() or path.is_char_device()):
        raise InputError(
            "no such camera or video; give a device such as 0 or /dev/video0, or a video file",
            Place(path),
        )
    return path


class VideoSource:
    """An open device or file."""

    def __init__(self, source: str) -> None:
        """Open it, and raise InputError unless it gives a frame."""
        self._path = source_path(source)
        self.is_live = self._path.is_char_device()
        self._capture = self._open()
        if not self._capture.read()[0]:
            cause = "is it a camera, and free?" if self.is_live else "is it a video file?"
            raise InputError(f"OpenCV gets no picture from it: {cause}", Place(self._path))
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if math.isfinite(rate) and 0 < rate <= _MOST_RATE else _FALLBACK_RATE
        """Frames a second."""
        self._rewind()

    def read(self) -> NDArray[Any]:
        """Return the next frame as BGR. A device makes this wait for one."""
        for _ in range(2):
            has_frame, pixels = self._capture.read()
            if has_frame:
                return np.asarray(pixels)  # Ubuntu's OpenCV has no type annotations.
            self._rewind()
        raise SimrigError(f"{self._path} has stopped giving pictures")

    def close(self) -> None:
        """Free the device or file."""
        self._capture.release()

    def _open(self) -> cv2.VideoCapture:
        if not self.is_live:
            return cv2.VideoCapture(str(self._path))
        capture = cv2.VideoCapture(str(self._path), cv2.CAP_V4L2)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, PREFERRED_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, PREFERRED_SIZE[1])
        return capture

    def _rewind(self) -> None:
        # Not every container can seek.
        if not self.is_live:
            self.close()
            self._capture = self._open()
