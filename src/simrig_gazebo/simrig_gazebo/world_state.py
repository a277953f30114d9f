"""Gazebo's whole state, which is safe to ask for only while its loop turns.

Gazebo waits up to 5 s for an iteration, in the thread that takes all its requests. During a hold
that would stall the order that ends it. So in a run, only the world node asks.
"""

import contextlib
import socket
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.bindings import message_type
from simrig_gazebo.requests import Requests
from simrig_systems.channel import Connection
from simrig_systems.lockstep import DESK, NEWS
from simrig_systems.run_folder import run_file

_STATE = message_type("SerializedStepMap", "serialized_map")


def state_from_gazebo(world: str, seconds: float) -> Any:
    """Return a gz.msgs.SerializedStepMap, or raise SimrigError."""
    return Requests().ask(f"/world/{world}/state", _STATE, seconds)


def state_from_run(world: str, seconds: float) -> Any:
    """Return the same, through the world node if there is one here.

    While a script holds the world, the models are as they are now, but their poses are older.
    """
    if not ((desk := run_file(DESK, ".sock")) and desk.exists()):
        return state_from_gazebo(world, seconds)
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as end:
        end.settimeout(seconds)
        end.connect(str(desk))
        (connection := Connection(end)).send((NEWS + 1, "state"))
        while (answer := connection.receive())[0] == NEWS:
            pass
        if not answer[1]:
            return _STATE.FromString(answer[2])
    raise SimrigError("the world node did not give Gazebo's state")
