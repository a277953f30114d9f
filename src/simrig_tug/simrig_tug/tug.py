"""One tug as data: all that a planner needs. Nothing here writes a file or starts a process.

A planner calls `describe_tug`, writes `Tug.files`, and puts `Tug.steered_model` in the world,
which needs the stock system Contact. Once the world is whole, it writes `Tug.obstacle_file(world)`.
It starts these nodes in the tug's namespace:

- simrig_tug's `tug_driver` (`simrig_tug.driver:TugDriver`), beside Gazebo;
- simrig_footprint's `footprint_checker` (`simrig_footprint.nodes.checker:FootprintChecker`);
- a state publisher, with `Tug.urdf` and `Names.frame_prefix`.

The driver publishes `joint_states` and the root's TF. A verdict comes only if there is a route.
"""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element
from simrig_description.bridge_config import BridgeEntry
from simrig_description.model.wiring import entry_to_ros
from simrig_description.report import Report
from simrig_description.robot import Robot
from simrig_description.systems import add_python_system
from simrig_footprint import read_footprint
from simrig_tug.layout import lay_out
from simrig_tug.model import add_contact_sensors, mesh_files, tug_model
from simrig_tug.names import WORLD_FRAME, Names
from simrig_tug.route import read_route
from simrig_tug.steering import SETTING, SYSTEM_MODULE, Steering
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
    max_angles: Mapping[str, float]
    """In radians, by the hitches' joints."""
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

    def driver_parameters(self) -> dict[str, object]:
        """Return those of `tug_driver`."""
        return {
            "model": self.names.model,
            "footprint": str(self.footprint),
            "route": str(self.route or ""),
        }

    def steered_model(self, world: str, speed: float, drive: bool) -> Element:
        """Return a copy of `model`, with the system that steers it.

        Args:
            world: The world's name in Gazebo.
            speed: On the route, in m/s; at most `simrig_tug.model.TOP_SPEED`.
            drive: False leaves the route undriven.
        """
        steering = Steering(
            route=read_route(self.route).tolist() if self.route and drive else [],
            speed=speed,
            max_angles=dict(self.max_angles),
            drive_topic=self.names.drive,
            contacts_topic=self.names.gz_contacts,
            clock_topic=f"/world/{world}/clock",
        )
        model = deepcopy(self.model)
        add_element(add_python_system(model, SYSTEM_MODULE), SETTING, steering.text())
        return model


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
        x, y, yaw = read_route(route)[0].tolist()
        pose = Transform.from_xyz_rpy((x, y, pose.position[2]), (0, 0, yaw))
    robot = Robot(tug_model(layout, names, folder), Report(), names.namespace)
    robot.pose = pose
    add_contact_sensors(model := robot.model(), layout, names)
    odometry = entry_to_ros(names.odometry, names.odometry, "nav_msgs/Odometry", "Odometry")
    return Tug(
        names=names,
        pose=pose,
        height=layout.height,
        model=model,
        max_angles={v.hitch_joint: v.hitch.max_angle for v in layout.vehicles if v.hitch},
        urdf=robot.urdf(),
        bridge=(*robot.bridge, odometry),
        files={folder / name: mesh for name, mesh in mesh_files(layout).items()},
        footprint=footprint,
        route=route,
    )
