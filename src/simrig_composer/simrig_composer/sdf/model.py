"""`model.sdf` and `model.config`."""

from pathlib import Path

from lxml import etree

from simrig_composer.expansion import expand
from simrig_composer.sdf.elements import add_children
from simrig_composer.sdf.sensors import add_sensors
from simrig_composer.sdf.water import GZ_NAMESPACE, add_water_forces
from simrig_composer.summary import specifications
from simrig_composer.vehicle import Vehicle
from simrig_core.xml_reader import add_element, xml_text

TEMPLATE = Path(__file__).parent / "model.sdf.xacro"


def model_text(vehicle: Vehicle, urdf_uri: str) -> str:
    """Return the model, which merge-includes the URDF at `urdf_uri`."""
    sdf = expand(
        TEMPLATE,
        name=vehicle.name,
        root=vehicle.root,
        joint_states_topic=vehicle.topics.joint_states.gz_topic,
        odometry_topic=vehicle.topics.odometry.gz_topic,
    )
    model = sdf[0]
    next(model.iter("uri")).text = urdf_uri
    # With no list, the system would also report the fixed joints that only Gazebo has.
    for frame in vehicle.assembly.frames.values():
        if frame.spin_axis:
            add_element(next(model.iter("plugin")), "joint_name", frame.joint)
    add_water_forces(model, vehicle)
    add_sensors(model, vehicle)
    lines = "".join(f"       {line}\n" for line in specifications(vehicle))
    sdf.insert(0, etree.Comment(f" Composed by simrig: edit the config, not this file.\n{lines}  "))
    etree.cleanup_namespaces(sdf, top_nsmap={"gz": GZ_NAMESPACE})
    return xml_text(sdf)


def model_config_text(vehicle: Vehicle) -> str:
    """Return the file by which Gazebo knows a `model://` folder."""
    model = add_children(etree.Element("model"), name=vehicle.name, version="1.0")
    add_element(model, "sdf", "model.sdf", version="1.11")
    add_element(model, "description", "A vehicle composed by simrig. See README.md.")
    return xml_text(model)
