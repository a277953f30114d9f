"""Camera frames, Gazebo's pixel formats, and ROS's names for them."""

from typing import Any, NamedTuple

from simrig_core.errors import InputError, unknown_choice
from simrig_gazebo.stamps import stamp_ns


class PixelFormat(NamedTuple):
    """How an image's pixels are laid out."""

    gz_name: str
    encoding: str
    channels: int
    dtype: str
    """One channel's type, as numpy spells it; the digit is its size in bytes."""

    @property
    def pixel_bytes(self) -> int:
        """The size of one pixel."""
        return self.channels * int(self.dtype[-1])

    @property
    def is_bayer(self) -> bool:
        """Whether each pixel holds one colour of a 2 x 2 mosaic."""
        return self.encoding.startswith("bayer")


class Frame(NamedTuple):
    """One picture: rows from the top, with no padding, little-endian."""

    stamp_ns: int
    frame_id: str
    width: int
    height: int
    pixel_format: PixelFormat
    data: bytes

    @property
    def step(self) -> int:
        """The size of one row in bytes."""
        return self.width * self.pixel_format.pixel_bytes


# ROS has no names for the half floats, and its 32-bit integers are signed.
PIXEL_FORMATS = (
    PixelFormat("L_INT8", "mono8", 1, "u1"),
    PixelFormat("L_INT16", "mono16", 1, "u2"),
    PixelFormat("RGB_INT8", "rgb8", 3, "u1"),
    PixelFormat("RGBA_INT8", "rgba8", 4, "u1"),
    PixelFormat("BGRA_INT8", "bgra8", 4, "u1"),
    PixelFormat("RGB_INT16", "rgb16", 3, "u2"),
    PixelFormat("BGR_INT8", "bgr8", 3, "u1"),
    PixelFormat("BGR_INT16", "bgr16", 3, "u2"),
    PixelFormat("R_FLOAT32", "32FC1", 1, "f4"),
    PixelFormat("RGB_FLOAT32", "32FC3", 3, "f4"),
    PixelFormat("BAYER_RGGB8", "bayer_rggb8", 1, "u1"),
    PixelFormat("BAYER_BGGR8", "bayer_bggr8", 1, "u1"),
    PixelFormat("BAYER_GBRG8", "bayer_gbrg8", 1, "u1"),
    PixelFormat("BAYER_GRBG8", "bayer_grbg8", 1, "u1"),
)
_BY_GZ_NAME = {entry.gz_name: entry for entry in PIXEL_FORMATS}
_BY_ENCODING = {entry.encoding: entry for entry in PIXEL_FORMATS}


def format_of_gz_image(image: Any) -> PixelFormat:
    """Return the format of a `gz.msgs.Image`. Raises InputError if ROS has no name for it."""
    enum = image.DESCRIPTOR.fields_by_name["pixel_format_type"].enum_type
    name = enum.values_by_number[image.pixel_format_type].name
    if name not in _BY_GZ_NAME:
        raise unknown_choice("pixel format", name, _BY_GZ_NAME)
    return _BY_GZ_NAME[name]


def frame_of_gz_image(image: Any, frame_id: str = "") -> Frame:
    """Return a `gz.msgs.Image` as a frame. Raises InputError if its data is of another size."""
    pixel_format = format_of_gz_image(image)
    frame = Frame(stamp_ns(image), frame_id, image.width, image.height, pixel_format, image.data)
    if len(frame.data) != frame.step * frame.height:
        raise InputError(
            f"{len(frame.data)} bytes are not {frame.width} x {frame.height} pixels"
            f" of {pixel_format.encoding}"
        )
    return frame


def format_of_encoding(encoding: str) -> PixelFormat:
    """Return the format with this ROS encoding. Raises InputError if Gazebo has none."""
    if encoding not in _BY_ENCODING:
        raise unknown_choice("image encoding", encoding, _BY_ENCODING)
    return _BY_ENCODING[encoding]
