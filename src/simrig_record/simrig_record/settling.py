"""How a script, which has no ROS, waits for its run's recorder to catch up."""

import contextlib
import socket
import threading
from collections.abc import Callable
from pathlib import Path

SOCKET = "recorder.sock"
"""In the run's folder."""

_PATIENCE = 30.0


def serve(path: Path, settle: Callable[[], str]) -> None:
    """Answer each connection with what `settle` returns, for as long as the process lives."""
    server = socket.socket(socket.AF_UNIX)
    server.bind(str(path))
    server.listen()

    def answer() -> None:
        while True:
            with server.accept()[0] as script, contextlib.suppress(OSError):
                script.sendall(settle().encode(errors="replace"))

    threading.Thread(target=answer, daemon=True).start()


def settle(folder: Path) -> str:
    """Wait for the recorder of the run in a folder, if it has one. Return why it has failed."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as recorder:
        recorder.settimeout(_PATIENCE)
        recorder.connect(str(folder / SOCKET))
        return recorder.recv(4096).decode(errors="replace")
    return ""
