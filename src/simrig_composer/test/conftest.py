from pathlib import Path

import pytest

from simrig_composer.folder import vehicle_files
from simrig_composer.vehicle import resolve
from simrig_core.errors import InputError

HULL = (
    "hull_displacement: "
    "{length: 1.05, width: 0.18, height: 0.18, x: 0.027, y: 0.361, z: 0.059, segments: 6}\n"
)


class Yard:
    """Writes configs and parts in a test's folder. A config's first part stands on line 4."""

    shipped = Path(__file__).parents[3] / "config" / "vehicles"

    def __init__(self, folder):
        self.folder = folder
        self.path = folder / "boat.yaml"
        self.part_folders = []

    def config(self, *parts, more="", base="{type: blueboat_chassis}", hull=HULL):
        entries = "".join(f"  - {part}\n" for part in parts)
        self.path.write_text(f"base: {base}\n{hull}parts:\n{entries}{more}")
        return self.path

    def part(self, name, data="", *, mass=1, body=""):
        folder = self.folder / "parts" / name
        folder.mkdir(parents=True)
        (folder / "part.yaml").write_text(data)
        (folder / "part.xacro").write_text(
            f'<robot xmlns:xacro="http://www.ros.org/wiki/xacro"><xacro:macro name="{name}">'
            f'<inertial><mass value="{mass}"/>'
            '<inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>'
            f"{body}</xacro:macro></robot>"
        )
        self.part_folders = [folder.parent]
        return folder

    def vehicle(self, *parts, **keys):
        return resolve(self.config(*parts, **keys), parts=self.part_folders)

    def files(self, *parts, **keys):
        return vehicle_files(self.vehicle(*parts, **keys))

    def refusal(self, *parts, **keys):
        with pytest.raises(InputError) as caught:
            self.vehicle(*parts, **keys)
        return str(caught.value).replace(f"{self.folder}/", "")


@pytest.fixture
def yard(tmp_path):
    return Yard(tmp_path)
