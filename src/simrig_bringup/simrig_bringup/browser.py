"""The Chromium that the viewer's tests drive. conda-forge has none, so it is set up apart."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def _download_folder() -> Path:
    return Path(os.environ.get("SIMRIG_WORKSPACE", ".simrig/workspace")).with_name("browser")


def find_browser() -> str | None:
    """Return the program that SIMRIG_BROWSER names, or one on PATH, or the one we downloaded."""
    names = ("chromium", "chromium-browser", "google-chrome")
    candidates = (
        os.environ.get("SIMRIG_BROWSER"),
        *map(shutil.which, names),
        *map(str, _download_folder().glob("*/*/*headless?shell")),
    )
    return next(filter(None, candidates), None)


def ensure_browser() -> None:
    """Install Chromium if there is none: Debian's where we are root, else Playwright's build."""
    attempts = [[sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        install = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends", "chromium"]
        attempts[:0] = [["apt-get", "update", "-qq"], install]
    variables = {
        **os.environ,
        "DEBIAN_FRONTEND": "noninteractive",
        "PLAYWRIGHT_BROWSERS_PATH": str(_download_folder()),
    }
    for command in attempts:
        if find_browser():
            return
        print(f"\nThe viewer's tests need Chromium:\n$ {' '.join(command)}", flush=True)
        subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, check=False)
