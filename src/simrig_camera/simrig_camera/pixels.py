"""Work on pixels. OpenCV is slow to load, so the relay imports this only if it must."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from simrig_camera.calibration import Calibration
from simrig_core.errors import InputError
from simrig_gazebo.pixel_formats import Frame

# OpenCV names a mosaic after its second row and column, ROS after its first.
_TO_BGR = {
    "rgb8": cv2.COLOR_RGB2BGR,
    "rgb16": cv2.COLOR_RGB2BGR,
    "rgba8": cv2.COLOR_RGBA2BGR,
    "bgra8": cv2.COLOR_BGRA2BGR,
    "bayer_rggb8": cv2.COLOR_BayerBG2BGR,
    "bayer_bggr8": cv2.COLOR_BayerRG2BGR,
    "bayer_gbrg8": cv2.COLOR_BayerGR2BGR,
    "bayer_grbg8": cv2.COLOR_BayerGB2BGR,
}
_UNDISTORT_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-3)
_MOST_LENS_ERROR = 0.1
"""In pixels. A pixel with no ray that lands this close to it is outside what the lens can show."""

# A pool of threads costs more CPU in all, and the simulator needs the other cores.
cv2.setNumThreads(0)


def as_array(frame: Frame) -> NDArray[Any]:
    """Return a read-only view of the pixels, indexed by row, column and channel."""
    pixels = np.frombuffer(frame.data, frame.pixel_format.dtype)
    return pixels.reshape(frame.height, frame.width, frame.pixel_format.channels)


def to_jpeg(frame: Frame, quality: int) -> tuple[str, bytes]:
    """Return the format, as image_transport words it, and the data of a CompressedImage."""
    pixels, encoding = as_array(frame), frame.pixel_format.encoding
    if pixels.dtype.kind == "f":
        raise InputError(f"JPEG cannot hold {encoding} pixels; listen to the plain image topic")
    if pixels.itemsize == 2:
        pixels = (pixels >> 8).astype(np.uint8)
    is_grey = encoding.startswith("mono")
    if encoding in _TO_BGR:
        pixels = cv2.cvtColor(pixels, _TO_BGR[encoding])
    _, jpeg = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, quality))
    stored = "mono8" if is_grey else "bgr8"
    # A subscriber converts back to the first encoding, which it can do only between these two.
    return f"{'rgb8' if encoding == 'rgb8' else stored}; jpeg compressed {stored}", jpeg.tobytes()


class Lens:
    """Turns Gazebo's pinhole picture, which follows P, into the one that K and D describe."""

    def __init__(self, calibration: Calibration, like: Frame) -> None:
        """Work out where each pixel comes from, for frames of this size and format."""
        pixel = np.dstack(np.meshgrid(range(like.width), range(like.height))).astype(np.float32)
        source = _rendered_positions(pixel, calibration)
        if like.pixel_format.is_bayer:
            # Only a pixel of the same place in the mosaic has the same colour.
            source = pixel + 2 * np.round((source - pixel) / 2)
        self._columns, self._rows = cv2.split(source)
        # Blending two depths would invent a surface between them.
        is_depth = like.pixel_format.encoding == "32FC1"
        self._blend = cv2.INTER_NEAREST if is_depth else cv2.INTER_LINEAR
        self._unseen = (np.nan if is_depth else 0.0,) * 4

    def distort(self, frame: Frame) -> Frame:
        """Return the frame as the lens shows it. What Gazebo did not render is black, or NaN."""
        pixels = cv2.remap(
            as_array(frame), self._columns, self._rows, self._blend, borderValue=self._unseen
        )
        return frame._replace(data=pixels.tobytes())


def _rendered_positions(pixel: NDArray[Any], calibration: Calibration) -> NDArray[Any]:
    """Return where each pixel's ray meets the pinhole picture; outside it if there is no ray."""
    k, p = (np.array(matrix, float).reshape(3, -1) for matrix in (calibration.k, calibration.p))
    d, points = np.array(calibration.d or (0,) * 5, float), pixel.reshape(-1, 1, 2)
    # OpenCV 5 merged the function that takes a limit into the plain one.
    undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)
    rays = undistort(points, k, d, R=np.eye(3), P=np.eye(3), criteria=_UNDISTORT_UNTIL)
    x, y = rays.reshape(-1, 2).astype(np.float64).T
    k1, k2, p1, p2, k3 = d[:5]
    with np.errstate(all="ignore"):
        r2 = x * x + y * y
        radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        u = k[0, 0] * (x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)) + k[0, 2]
        v = k[1, 1] * (y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y)) + k[1, 2]
        lands = np.hypot(u - points[:, 0, 0], v - points[:, 0, 1]) < _MOST_LENS_ERROR
    source = np.column_stack((p[0, 0] * x + p[0, 2], p[1, 1] * y + p[1, 2]))
    return np.where(lands[:, None], source, -10).astype(np.float32).reshape(pixel.shape)
