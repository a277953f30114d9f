"""The private folder of a run, and clearing up after runs that were killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simrig_ros.shared_memory import clear_files

SHARED_MEMORY_LIST = "simrig-shared-memory"
"""In every run's folder. It is made once the run holds the folder's lock, so a folder that has it
and is not locked is a dead run's."""

_PREFIX = "simrig-"
_FALLBACK_PARENT = "/tmp"
_LONGEST_PARENT = 60
"""Bytes; leaves room for a socket's name within the 107 that its path may have."""


@contextmanager
def private_folder() -> Iterator[Path]:
    """Yield a new folder, which is removed afterwards. First clear what dead runs have left."""
    parent = tempfile.gettempdir()
    live_folders()
    is_usable = len(os.fsencode(parent)) <= _LONGEST_PARENT and parent.split() == [parent]
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent if is_usable else _FALLBACK_PARENT))
    with _opened(folder) as descriptor:
        try:
            with suppress(OSError):  # A file system with no locks: nobody will clear this one.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                (folder / SHARED_MEMORY_LIST).touch()
            yield folder
        finally:
            _clear(folder)


def live_folders() -> list[Path]:
    """Clear the folders of the user's dead runs, and return those of the living."""
    parents = {tempfile.gettempdir(), _FALLBACK_PARENT}
    return [f for each in parents for f in Path(each).glob(f"{_PREFIX}*") if _lives(f)]


def _lives(folder: Path) -> bool:
    with suppress(OSError), _opened(folder) as descriptor:
        if os.fstat(descriptor).st_uid == os.getuid() and (folder / SHARED_MEMORY_LIST).is_file():
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            _clear(folder)
    return False


def _clear(folder: Path) -> None:
    clear_files(folder / SHARED_MEMORY_LIST)
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
