"""Getting Fast DDS out of a race of its own, which leaves a process deaf to others for good.

A process listens on a *port*, a file in /dev/shm that its senders map too. Senders remove and
remake that file while its listener is stalled or starting, and may remove the one that the listener
has just made. Those who have mapped this orphan carry on, and all others send to a file that nobody
reads. Fast DDS opens a port anew once it is marked as broken, so an orphan only needs that mark.
"""

import ctypes
import mmap
import re
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from simrig_ros.shared_memory import FOLDER

LOOK_SECONDS = 1.0

_ORPHAN = re.compile(rb"(\w+)-(\w+) rw-s \S+ \S+ (\d+) +/dev/shm/fastrtps_port(\d+) \(deleted\)")
_LAYOUT = b"port_node_abi5"
"""Fast DDS's name for the layout of `_PortHead`. A port with another is left alone."""
_MREMAP_MAYMOVE = 1
_MAP_FAILED = ctypes.c_size_t(-1).value

_libc = ctypes.CDLL(None)
_libc.mremap.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int
_libc.mremap.restype = ctypes.c_size_t
_libc.munmap.argtypes = ctypes.c_void_p, ctypes.c_size_t


class _Orphan(NamedTuple):
    address: int
    size: int
    inode: int
    number: int


class _PortHead(ctypes.Structure):
    _fields_ = (
        ("number", ctypes.c_uint32),
        ("listeners", ctypes.c_uint32),
        ("health_timeout_ms", ctypes.c_uint32),
        ("wait_timeout_ms", ctypes.c_uint32),
        ("capacity", ctypes.c_uint32),
        ("waiting", ctypes.c_uint32),
        ("is_ok", ctypes.c_uint32, 1),
    )


class PortWatch:
    """Marks as broken each port that this process has mapped, and whose file is gone."""

    def __init__(self) -> None:
        self._change_times = deque([0], maxlen=3)

    def look(self) -> None:
        """Call this every `LOOK_SECONDS`."""
        with suppress(OSError):  # The process may be out of file descriptors for a while.
            # A search takes 2 ms, so only a change of the folder earns one. It earns a second for
            # what happened in the same tick of the folder's clock.
            self._change_times.append(FOLDER.stat().st_mtime_ns)
            if len(set(self._change_times)) > 1:
                for orphan in _orphans():
                    _mark_broken(orphan)

    def look_in_background(self) -> None:
        """Look from a thread of its own, for the rest of the process."""

        def keep_looking() -> None:
            while True:
                time.sleep(LOOK_SECONDS)
                self.look()

        threading.Thread(target=keep_looking, name="port watch", daemon=True).start()


def _orphans() -> list[_Orphan]:
    orphans = []
    for line in Path("/proc/self/maps").read_bytes().split(b"\n"):
        if line.endswith(b"(deleted)") and (match := _ORPHAN.fullmatch(line)):
            start, end = int(match[1], 16), int(match[2], 16)
            orphans.append(_Orphan(start, end - start, int(match[3]), int(match[4])))
    return orphans


def _mark_broken(orphan: _Orphan) -> None:
    # Fast DDS may unmap the port at any moment, so work on a second mapping, which an old size of 0
    # asks for. Whether the address was still the port's shows afterwards.
    own = orphan._replace(address=_libc.mremap(orphan.address, 0, orphan.size, _MREMAP_MAYMOVE))
    if own.address == _MAP_FAILED:
        return
    try:
        if own in _orphans() and (head := _head_of(own)):
            head.is_ok = 0
    finally:
        _libc.munmap(own.address, own.size)


def _head_of(port: _Orphan) -> _PortHead | None:
    """Find the head, which follows the bookkeeping of Boost's allocator."""
    if _LAYOUT not in ctypes.string_at(port.address, port.size):
        return None
    for offset in range(0, mmap.PAGESIZE - ctypes.sizeof(_PortHead), ctypes.alignment(_PortHead)):
        head = _PortHead.from_address(port.address + offset)
        if head.number == port.number and 0 < head.wait_timeout_ms == head.health_timeout_ms // 3:
            return head
    return None
