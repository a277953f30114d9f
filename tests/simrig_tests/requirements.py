"""The lists of PyPI packages in env/."""

from pathlib import Path


def requirements(path):
    """Return the lines of a pip requirements file that name a package."""
    return [line for line in Path(path).read_text().splitlines() if line[:1].isalpha()]
