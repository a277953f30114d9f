import os

from setuptools import find_packages, setup

PACKAGE = "simrig_bringup"


def shared_files(*folders: str) -> list[tuple[str, list[str]]]:
    """Return data_files entries for these folders, which link to the top of the workspace."""
    return [
        (f"share/{PACKAGE}/{folder}", [os.path.join(folder, name) for name in files])
        for top in folders
        for folder, _, files in os.walk(top)
        if files and "__pycache__" not in folder
    ]


setup(
    name=PACKAGE,
    version="0.1.0",
    description="Scenarios, launch files and the simrig command.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        *shared_files("launch", "worlds", "models", "config"),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "monitor = simrig_bringup.monitor:main",
            "simrig = simrig_bringup.cli:main",
        ]
    },
)
