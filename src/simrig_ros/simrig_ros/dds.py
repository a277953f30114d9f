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


def be_patient_with_new_clients() -> None:
    """Let a service wait 5 s for a new client to be discovered. After 0.1 s it drops the answer."""
    os.environ.setdefault(_VARIABLE, str(_PROFILES / "patient_services.xml"))


def make_room_for_large_messages() -> None:
    """Let a node that offers no service publish camera frames whole.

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
