"""The parts of the self-contained environment that are installed when they are first needed."""

import importlib
import os
import site
import subprocess
import sysconfig
from functools import cache
from typing import Literal

from simrig_core.errors import SimrigError


@cache
def require(part: Literal["reach", "sweep", "video"]) -> None:
    """Make a part's libraries importable. With any other Python, they are the user's to install."""
    if not (installer := os.environ.get("SIMRIG_INSTALL_PARTS")):
        return
    if subprocess.run([installer, part], stdin=subprocess.DEVNULL, check=False).returncode:
        raise SimrigError(f"the libraries for '{part}' could not be installed; they need PyPI")
    site.addsitedir(sysconfig.get_path("purelib"))  # Pinocchio is found through a .pth file.
    importlib.invalidate_caches()
