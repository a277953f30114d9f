"""One tug as data: all that a planner needs. Nothing here writes a file or starts a process.

A planner calls `describe_tug`, writes `Tug.files`, and puts `Tug.model` in the world, which needs
the stock system Contact. Once the world is whole, it writes `Tug.obstacle_file(world)`. It starts
these nodes in the tug's namespace:

- simrig_tug's `tug_driver` (`simrig_tug.driver:TugDriver`), beside Gazebo;
- simrig_footprint's `footprint_checker` (`simrig_footprint.nodes.checker:FootprintChecker`);
- a state publisher, with `Tug.urdf` and `Names.frame_prefix`.

The driver publishes `joint_states` and the root's TF. A verdict comes only if there is a route.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from simrig_core.errors import Place
from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.bridge_config import BridgeEntry
from simrig_description.model.wiring import entry_to_ros
from simrig_description.report import Report
from simrig_description.robot import Robot
from simrig_footprint import read_footprint, read_path
from simrig_footprint.readers.values import located
from simrig_tug.follower import Follower
from simrig_tug.layout import lay_out
from simrig_tug.model import mesh_files, tug_model
from simrig_tug.names import WORLD_FRAME, Names
from simrig_tug.world_obstacles import obstacle_file, world_obstacles

_ORIGIN = Transform()


@dataclass(frozen=True)
class Tug:
    """A tug and its carts. `describe_tug` makes it."""

    names: Names
    pose: Transform
    """Of `names.root_frame` in the world, at the start."""
    height: float
    """Of the load, in metres above the tug's floor."""
    model: Element
    """A flat `<model>`, at `pose`."""
    urdf: str
    bridge: tuple[BridgeEntry, ...]
    files: Mapping[Path, bytes]
    """The meshes that the model names; none for rectangles and circles."""
    footprint: Path
    route: Path | None

    def obstacle_file(self, world: Element) -> str:
        """Return the text of the checker's obstacle file: the rest of a whole `<world>`."""
        floor = self.pose.position[2]
        return obstacle_file(
            world_obstacles(world, self.height, floor=floor, leave_out=self.names.model)
        )

    def checker_parameters(self, obstacles: Path) -> dict[str, object]:
        """Return those of `footprint_checker`, given where `obstacle_file` was written."""
        return {
            "footprint": str(self.footprint),
            "obstacles": str(obstacles),
            "frame": WORLD_FRAME,
            "floor": float(self.pose.position[2]),
            "require_map": False,
        }

    def driver_parameters(self, world: str, speed: float, drive: bool) -> dict[str, object]:
        """Return those of `tug_driver`.

        Args:
            world: The world's name in Gazebo.
            speed: On the route, in m/s; at most `simrig_tug.model.TOP_SPEED`.
            drive: False only has the route checked.
        """
        return {
            "model": self.names.model,
            "footprint": str(self.footprint),
            "pose": [float(value) for value in (*self.pose.position, *self.pose.rpy)],
            "route": str(self.route or ""),
            "speed": speed,
            "drive": drive,
            "world": world,
        }


def describe_tug(
    footprint: Path,
    names: Names,
    folder: Path,
    *,
    pose: Transform = _ORIGIN,
    route: Path | None = None,
) -> Tug:
    """Return the tug of a footprint file. Raises InputError, with the file and line.

    Args:
        footprint: A footprint or Nav2 parameter file.
        names: The model's name and its namespace.
        folder: Where its meshes are to go: an absolute path, of this tug alone.
        pose: Where it stands; z is the height of its floor.
        route: A path file. The tug starts at its beginning, and only the z of `pose` counts.
    """
    layout = lay_out(read_footprint(footprint))
    if route:
        with located(Place(route)):
            x, y, yaw = Follower(read_path(route), speed=1.0).poses[0].tolist()
        pose = Transform.from_xyz_rpy((x, y, pose.position[2]), (0, 0, yaw))
    robot = Robot(tug_model(layout, names, folder), Report(), names.namespace)
    robot.pose = pose
    odometry = entry_to_ros(names.odometry, names.odometry, "nav_msgs/Odometry", "Odometry")
    return Tug(
        names=names,
        pose=pose,
        height=layout.height,
        model=robot.model(),
        urdf=robot.urdf(),
        bridge=(*robot.bridge, odometry),
        files={folder / name: mesh for name, mesh in mesh_files(layout).items()},
        footprint=footprint,
        route=route,
    )
