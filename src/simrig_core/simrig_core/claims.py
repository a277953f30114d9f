"""Names that only one process on a machine may use at a time."""

import errno
import hashlib
import socket


def claim(name: str) -> socket.socket | None:
    """Claim a name until the result is closed or the process ends. None means that it is taken.

    An abstract socket leaves no file behind, and is private to a network namespace just as the
    ports that the name stands for are.
    """
    holder = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    try:
        holder.bind("\0simrig-" + hashlib.sha256(name.encode()).hexdigest())
    except OSError as error:
        holder.close()
        if error.errno == errno.EADDRINUSE:
            return None
        raise
    return holder
