"""Setting Fast DDS up, before `rclpy.init`. A profile of the user's own is kept."""

import os
import shutil
import sys
from pathlib import Path

from simrig_core.files import MEBIBYTE
from simrig_ros import shared_memory

_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"
_PROFILES = Path(__file__).with_name("profiles")
_LEAST_FREE = 32 * MEBIBYTE
"""Twice what the profile takes. A container has 64 MiB in all, and other nodes need some too."""


def profile_variables() -> dict[str, str]:
    """Return what to add to a node's environment for `profiles/node.xml`, which says why."""
    return {} if _VARIABLE in os.environ else {_VARIABLE: str(_PROFILES / "node.xml")}


def use_profile() -> None:
    """Give this process that profile, unless it has one."""
    os.environ.update(profile_variables())


def make_room_for_large_messages() -> None:
    """Let this process publish camera frames whole. The profile has all that `node.xml` has.

    Fast DDS passes messages between processes through 512 KiB of the sender's shared memory. A
    larger message overwrites its own beginning, and a best-effort listener such as RViz loses the
    frame. Only the sender needs more room, so listeners need no set-up.
    """
    if (
        shared_memory.FOLDER.is_dir()
        and shutil.disk_usage(shared_memory.FOLDER).free >= _LEAST_FREE
    ):
        os.environ.setdefault(_VARIABLE, str(_PROFILES / "large_messages.xml"))


def keep_log_off_stdout() -> None:
    """Send what Fast DDS prints to stderr, for the rest of the process. `print` is not affected."""
    sys.stdout.flush()
    own = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = os.fdopen(own, "w", 1, sys.stdout.encoding, sys.stdout.errors)
