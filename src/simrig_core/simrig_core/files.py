"""Reading files as people save them, and writing files whole or not at all."""

import codecs
import os
from pathlib import Path

from simrig_core.errors import InputError, Place

MEBIBYTE = 1024 * 1024


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Return a file's content. Raises InputError if it cannot be read or is too large."""
    try:
        with open(path, "rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", Place(path)) from None
    if len(content) > max_bytes:
        raise InputError(f"larger than the limit of {max_bytes / MEBIBYTE:g} MiB", Place(path))
    return content


def read_text(path: Path, max_bytes: int) -> str:
    """Return a UTF-8, UTF-16 or Windows-1252 file's text, with no BOM and plain line feeds."""
    content = read_bytes(path, max_bytes)
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("not a text file; save it as UTF-8", Place(path))


def hidden_sibling(path: Path) -> Path:
    """Return an unused hidden name beside the path, so that a rename stays on one file system."""
    return path.with_name(f".{path.name[:64]}.{os.urandom(6).hex()}")


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step. On failure the old file stays, and InputError says why."""
    draft = hidden_sibling(path)
    try:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", Place(path)) from None
