"""The meshes and textures that a recording brings with it."""

import os
from pathlib import Path
from urllib.parse import unquote

from rclpy.serialization import deserialize_message, serialize_message
from visualization_msgs.msg import MarkerArray

from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_record.reading.bag import Bag
from simrig_record.reading.mcap_file import read_attachment


def unpack(bag: Bag, folder: Path) -> dict[str, str]:
    """Write the files into a folder, each under its whole path. Return the old URIs' new ones."""
    moved = {}
    for uri, place in bag.attachments.items():
        if uri.startswith("file:///"):
            # From the root, so that no `..` leads out of the folder.
            path = os.path.normpath(unquote(uri.removeprefix("file://"))).lstrip("/")
            try:
                (file := folder / path).parent.mkdir(parents=True, exist_ok=True)
                write_file(file, read_attachment(*place))
                moved[uri] = file.as_uri()
            except (OSError, ValueError, InputError) as error:
                bag.remarks.append(f"{uri} is left out: {error}")
    return moved


def with_moved_meshes(markers: bytes, moved: dict[str, str]) -> bytes:
    """Return a serialized MarkerArray that names the unpacked files."""
    scene = deserialize_message(markers, MarkerArray)
    for marker in scene.markers:
        marker.mesh_resource = moved.get(marker.mesh_resource, marker.mesh_resource)
    return bytes(serialize_message(scene))
