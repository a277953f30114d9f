"""Writing a command's results into a folder that may also hold the user's own files.

The folder itself is never moved or replaced: it may be a mount point, or a shell's working
directory. A record in it, in `sha256sum`'s format, shows which files simrig wrote.
"""

import fcntl
import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from simrig_core.errors import InputError, Place
from simrig_core.files import hidden_sibling

RECORD = ".simrig-files"

Signs = Mapping[str, bytes]
"""How to know an output that has no record: for each file's name, in which `*` is a wildcard, a
regular expression that its start matches. The first is a file that every such output has."""

_WRITTEN_TOGETHER = 5.0
"""Seconds. A file whose time is further from that of the rest of its output has been edited."""

_RECORD_LINE = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)


def write_output(
    folder: Path, files: Mapping[str, bytes], signs: Signs, *, is_cache: bool = False
) -> None:
    """Write all the files, by their relative paths, or raise InputError and change nothing.

    Files of an earlier output are replaced, or removed if this one has none of that name. Any
    other file stays, and is an error if it is in the way. In a cache, which nobody edits, a
    damaged file is replaced too.
    """
    try:
        with _all_or_nothing() as change:
            change.make_folder(folder)
            change.lock(folder)
            ours = _earlier_output(folder, files, signs)
            changed = {n: data for n, data in files.items() if _content(folder / n) != data}
            if is_cache:
                ours |= {name: _digest(data) for name, data in files.items()}
            else:
                _check_nothing_is_in_the_way(folder, changed, ours)
            new = {n: _digest(data) for n, data in files.items() if n in changed or n in ours}
            if changed:
                # Should the process be killed halfway, this covers the old files and the new.
                change.write({folder / RECORD: _record([*ours.items(), *new.items()])})
                change.write({folder / name: data for name, data in changed.items()})
            for name in ours.keys() - files.keys():
                change.remove(folder / name, up_to=folder)
            if _content(folder / RECORD) != (record := _record(new.items())):
                change.write({folder / RECORD: record})
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", Place(folder)) from None


def _earlier_output(folder: Path, wanted: Collection[str], signs: Signs) -> dict[str, str]:
    """Return the digest of each file that is still as simrig wrote it."""
    if (record := _content(folder / RECORD)) is None:
        return _unrecorded_output(folder, wanted, signs)
    return {
        name: digest
        for digest, name in _RECORD_LINE.findall(os.fsdecode(record))
        if not (Path(name).is_absolute() or ".." in Path(name).parts)
        and (content := _content(folder / name)) is not None
        and _digest(content) == digest
    }


def _unrecorded_output(folder: Path, wanted: Collection[str], signs: Signs) -> dict[str, str]:
    marker = next(iter(signs))
    found = {
        name: _digest(content)
        for name in (marker, *wanted)
        if (content := _content(folder / name)) is not None
        and any(fnmatchcase(name, n) and re.match(s, content, re.DOTALL) for n, s in signs.items())
    }
    if marker not in found:
        return {}
    written = (folder / marker).stat().st_mtime
    return {
        name: digest
        for name, digest in found.items()
        if abs((folder / name).stat().st_mtime - written) <= _WRITTEN_TOGETHER
    }


def _check_nothing_is_in_the_way(
    folder: Path, changed: Collection[str], ours: Collection[str]
) -> None:
    if theirs := [name for name in changed if name not in ours and os.path.lexists(folder / name)]:
        raise InputError(
            f"this would replace {', '.join(theirs)}, which simrig did not write or which has "
            "been edited since; move or delete that, or choose another folder",
            Place(folder),
        )
    # A new volume or repository is not quite empty.
    others = [n for n in os.listdir(folder) if not n.startswith(".") and n != "lost+found"]
    if others and not ours and not (folder / RECORD).exists():
        raise InputError(
            "this folder holds other files and no earlier output; choose a new or empty one",
            Place(folder),
        )


def _content(path: Path) -> bytes | None:
    """Return a plain file's bytes. simrig writes no links, so one is never taken for its own."""
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _record(digests: Collection[tuple[str, str]]) -> bytes:
    return os.fsencode("".join(f"{digest}  {name}\n" for name, digest in sorted(set(digests))))


class _Change:
    """Steps that are each undone by a rename or a removal, so even on a full disk."""

    def __init__(self, undo: ExitStack, finish: ExitStack, always: ExitStack) -> None:
        self._undo, self._finish, self._always = undo, finish, always

    def lock(self, folder: Path) -> None:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        self._always.callback(os.close, descriptor)
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)

    def make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self.make_folder(folder.parent)
            folder.mkdir(exist_ok=True)
            self._undo.callback(_remove_empty_folders, folder, folder.parent)

    def write(self, files: Mapping[Path, bytes]) -> None:
        drafts = {path: hidden_sibling(path) for path in files}
        for path, draft in drafts.items():
            self.make_folder(path.parent)
            self._undo.callback(draft.unlink, missing_ok=True)
            draft.write_bytes(files[path])
            with suppress(OSError):
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            if _content(path) is not None:
                self.remove(path, up_to=path.parent)
            self._undo.callback(_take_back, draft, path)
            draft.rename(path)

    def remove(self, path: Path, *, up_to: Path) -> None:
        aside = hidden_sibling(path)
        self._undo.callback(_put_back, aside, path)
        path.rename(aside)
        self._finish.callback(_remove_empty_folders, path.parent, up_to)
        self._finish.callback(aside.unlink)


@contextmanager
def _all_or_nothing() -> Iterator[_Change]:
    finish = ExitStack()
    with ExitStack() as always, ExitStack() as undo:
        yield _Change(undo, finish, always)
        undo.pop_all()
        finish.close()


def _take_back(draft: Path, path: Path) -> None:
    if not draft.exists():
        path.unlink()


def _put_back(aside: Path, path: Path) -> None:
    if aside.exists():
        aside.rename(path)


def _remove_empty_folders(folder: Path, up_to: Path) -> None:
    with suppress(OSError):
        while folder != up_to:
            folder.rmdir()
            folder = folder.parent
