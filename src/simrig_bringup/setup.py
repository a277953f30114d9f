import os

from setuptools import Command, find_packages, setup
from setuptools.command.develop import develop

# isort: split
# Python 3.12 has no distutils until setuptools, above, supplies it.
from distutils.command.install_data import install_data

PACKAGE = "simrig_bringup"


def shared_files(*folders: str) -> list[tuple[str, list[str]]]:
    """Return data_files entries for these folders, which link to the top of the workspace."""
    return [
        (f"share/{PACKAGE}/{folder}", [os.path.join(folder, name) for name in files])
        for top in folders
        for folder, _, files in os.walk(top)
        if files and "__pycache__" not in folder
    ]


def install_default_vehicle(command: Command) -> None:
    """Compose `model://blueboat`. A bad config ends the build, with the composer's message."""
    # Not at the top: colcon reads this file before it has built anything.
    from simrig_composer.cli import configure_vehicle

    prefix = command.get_finalized_command("install_data").install_dir
    folder = os.path.join(prefix, "share", PACKAGE, "models", "blueboat")
    config = os.path.join("config", "vehicles", "blueboat.yaml")
    if status := configure_vehicle(["--config", config, "--name", "blueboat", "--out-dir", folder]):
        raise SystemExit(status)


class InstallData(install_data):
    """The step of an ordinary build that installs data_files."""

    def run(self) -> None:
        """Add the default vehicle."""
        super().run()
        install_default_vehicle(self)


class Develop(develop):
    """What `colcon build --symlink-install` runs instead."""

    def run(self) -> None:
        """Add the default vehicle."""
        super().run()
        install_default_vehicle(self)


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
        (f"share/{PACKAGE}/hooks", ["hooks/models.dsv"]),
        *shared_files("launch", "worlds", "models", "config"),
    ],
    cmdclass={"install_data": InstallData, "develop": Develop},
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "monitor = simrig_bringup.monitor:main",
            "simrig = simrig_bringup.cli:main",
        ]
    },
)
