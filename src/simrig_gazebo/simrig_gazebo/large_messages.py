"""Lets a node publish camera frames whole.

Fast DDS passes messages between processes through 512 KiB of the sender's shared memory. A larger
message overwrites its own beginning, and a best-effort listener such as RViz loses the frame.
Only the sender needs more room, so listeners need no set-up.
"""

import os
import shutil
from pathlib import Path

from simrig_core.files import MEBIBYTE

_PROFILE = Path(__file__).with_suffix(".xml")
_SHARED_MEMORY = Path("/dev/shm")
_LEAST_FREE = 32 * MEBIBYTE
"""Twice what the profile takes. A container has 64 MiB in all, and other nodes need some too."""


def make_room_for_large_messages() -> None:
    """Call this before `rclpy.init`. A Fast DDS profile that the user has set is left alone."""
    if _SHARED_MEMORY.is_dir() and shutil.disk_usage(_SHARED_MEMORY).free >= _LEAST_FREE:
        os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(_PROFILE))
