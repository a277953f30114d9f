"""Clearing up Fast DDS's files in /dev/shm, which a process that is killed leaves for good.

Each file has a lock file beside it, which its owner holds. A run's nodes write down the lock files
that they hold, so that no other program's files are ever touched.
"""

import fcntl
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

VARIABLE = "SIMRIG_SHARED_MEMORY_LIST"
"""Names the file in which they do so."""

FOLDER = Path("/dev/shm")

_LOCK_NAME = re.compile(r"(fast(?:rtps|dds)_\w+)_[es]l")
_LOOK_SECONDS = 0.05


@contextmanager
def noting_files() -> Iterator[None]:
    """Write down the files that this process takes during the block, as it takes them."""
    if not (listing := os.environ.get(VARIABLE)):
        yield
        return
    is_over = threading.Event()

    def look() -> None:
        noted: set[str] = set()
        while True:
            is_last = is_over.wait(_LOOK_SECONDS)
            if new := set(_held_locks()) - noted:
                noted |= new
                with suppress(OSError), open(listing, "a") as file:
                    file.write("".join(new))
            if is_last:
                return

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def _held_locks() -> Iterator[str]:
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            path = descriptor.readlink()
            if path.parent == FOLDER and _LOCK_NAME.fullmatch(path.name):
                yield f"{path.name} {descriptor.stat().st_ino}\n"


def clear_files(listing: Path) -> None:
    """Remove the listed files that no process holds."""
    with suppress(OSError):
        for name, inode in re.findall(r"^(\w+) (\d+)$", listing.read_text(), re.MULTILINE):
            if match := _LOCK_NAME.fullmatch(name):
                with suppress(OSError), open(FOLDER / name) as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    # A port's name is used again, by any program.
                    if (FOLDER / name).stat().st_ino == int(inode):
                        for each in (match[1], f"sem.{match[1]}_mutex", name):
                            (FOLDER / each).unlink(missing_ok=True)
