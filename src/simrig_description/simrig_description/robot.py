"""A robot, read from any format and ready for Gazebo Harmonic and ROS."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from lxml import etree

from simrig_core.errors import InputError, Place
from simrig_core.xml_reader import Element, xml_text
from simrig_description.classic.plugins import convert_model_plugins
from simrig_description.classic.sensors import convert_sensors
from simrig_description.control import Control, is_control_plugin, read_control
from simrig_description.elements import (
    attribute,
    by_name,
    pose_of,
    remove_all,
    set_pose,
    unmarked_copy,
)
from simrig_description.model.flattening import convert
from simrig_description.model.gazebo_check import check_with_gazebo
from simrig_description.model.inertia import mend_inertias
from simrig_description.model.names import name_apart
from simrig_description.model.shapes import lowest_point
from simrig_description.model.tree import make_tree
from simrig_description.model.urdf_writer import write_urdf
from simrig_description.model.wiring import Wiring
from simrig_description.reading.documents import SDF_VERSION, Document, Loading, read_document
from simrig_description.reading.uris import Resolver
from simrig_description.report import Report


class Robot:
    """One model. `load_robot` makes it.

    Attributes:
        name: The model's name in Gazebo.
        namespace: Of its topics, without outer slashes; empty for none.
        frame_prefix: What stands before each of its frames in TF.
        root_link: The link at the top of its tree.
        root_offset: The root link's pose in the model's frame.
        pose: The model's pose in the world. Assign another to move it.
        is_fixed_to_world: Whether the root link is welded to the world.
        links: The names of its links.
        joints: Every edge of its tree, parents first, with those of frames that are no links.
        movable_joints: Those of them that have a position.
        driven_joints: The names of the joints that its own Gazebo plugins move.
        drives: Those of its plugins that take a Twist.
        cameras: Its image streams.
        bridge: The topics of its other sensors, and of its drive.
        systems: The stock systems, such as `Imu`, that it needs in the world.
        geodetic_origin: Latitude, longitude and height of the world's origin, if its GPS says.
        report: What was changed or left out; print it.
    """

    def __init__(
        self, model: Element, report: Report, namespace: str = "", extras: Sequence[Element] = ()
    ) -> None:
        """Take over a flat model. `extras` are passed on to the URDF as they are."""
        self._control_plugins = list(filter(is_control_plugin, model.iterfind("plugin")))
        wiring = wire(Wiring(model, namespace.strip("/"), report))
        tree = make_tree(model, report)
        mend_inertias(model, report)
        self._model, self._extras = model, extras
        links = by_name(model, "link")
        self.name = attribute(model)
        self.namespace, self.frame_prefix = wiring.namespace, wiring.frame_prefix
        self.root_link, self.is_fixed_to_world = tree.root, tree.is_fixed_to_world
        self.root_offset, self.pose = pose_of(links[tree.root]), pose_of(model)
        self.links = tuple(links)
        self.joints = (*tree.joints, *wiring.frames.values())
        self.movable_joints = tuple(joint for joint in self.joints if joint.is_movable)
        self.driven_joints = tuple(dict.fromkeys(wiring.driven_joints))
        self.drives = tuple(wiring.drives)
        self.cameras, self.bridge = tuple(wiring.cameras), tuple(wiring.bridge)
        self.systems, self.geodetic_origin = tuple(wiring.systems), wiring.geodetic_origin
        self.report = report

    @property
    def source(self) -> Element:
        """Its `<model>`, whose elements know their files and lines. Only to be read."""
        return self._model

    def check(self) -> None:
        """Raise InputError if Gazebo would refuse the model, and report what it would ignore."""
        check_with_gazebo(self._model, self.report)

    def control(self, report: Report, files: Sequence[Path] = ()) -> Control | None:
        """Read its ros2_control set-up, if it has one. `files` hold further controllers."""
        tags = [each for each in (*self._extras, *self._model) if each.tag == "ros2_control"]
        return read_control(tags, self._control_plugins, self.namespace, report, files)

    def model(self, *, keep_mimics: bool = False) -> Element:
        """Return a new `<model>` for a world. Harmonic's default physics refuses `<mimic>`."""
        model = unmarked_copy(self._model)
        set_pose(model, self.pose)
        if not keep_mimics:
            remove_all(model, "joint/axis/mimic")
        return model

    def sdf(self) -> str:
        """Return the model's SDF file. Its paths are absolute."""
        root = etree.Element("sdf", version=SDF_VERSION)
        root.append(self.model(keep_mimics=True))
        return xml_text(root)

    def urdf(self) -> str:
        """Return the URDF for TF and RViz, rooted at `root_link`."""
        return write_urdf(self._model, self.joints, self._extras)

    def lowest_point(self) -> float:
        """Return the height of the lowest corner of its shapes above the model's own origin."""
        return lowest_point(self._model, self.pose.rotation)


def wire(wiring: Wiring) -> Wiring:
    """Convert the sensors and plugins of a flat model."""
    name_apart(wiring)
    convert_sensors(wiring)
    convert_model_plugins(wiring)
    return wiring


def load_robot(
    path: str | os.PathLike[str],
    *,
    search_paths: Sequence[Path] = (),
    xacro_args: Mapping[str, str] | None = None,
    name: str | None = None,
    namespace: str = "",
) -> Robot:
    """Read a URDF, a xacro file, an SDF model of any version, or a model folder.

    Args:
        path: The file or folder. A xacro file is code, and is run.
        search_paths: Further folders that hold models, for `model://`.
        xacro_args: Values for the xacro file's arguments.
        name: Replaces the model's own name.
        namespace: Goes before the robot's topics and frames.

    Raises:
        InputError: A file is faulty. The message gives the file and line.
    """
    loading = Loading(Resolver(search_paths))
    document = read_document(Path(path), loading, xacro_args)
    return robot_of(document, loading, name, namespace)


def robot_of(
    document: Document, loading: Loading, name: str | None = None, namespace: str = ""
) -> Robot:
    """Return the robot of a document that has been read."""
    model = document.element
    if model.tag != "model":
        raise InputError(f"this is a {model.tag}, not a robot", Place(document.path))
    convert(model, document, loading, [])
    model.set("name", name or attribute(model))
    return Robot(model, loading.report, namespace, document.urdf_extras)
