"""The propellers, which take newtons: in simrig's system, or else in one of Gazebo's each."""

from simrig_composer.sdf.elements import add_children, add_stock_system
from simrig_composer.vehicle import Thruster, Vehicle
from simrig_core.xml_reader import Element, add_element

THRUST_COEFFICIENT = 0.02
"""Sets only how fast a propeller is seen to spin, and by its sign which way."""


def add_thrusters(model: Element, vehicle: Vehicle, own_system: Element | None) -> None:
    """Add them. simrig's system takes those that keep their place on the hull."""
    density = vehicle.water_density
    for thruster in vehicle.thrusters:
        carrier = thruster.instance.frame.parent
        if own_system is not None and carrier and carrier.body == vehicle.root:
            _add_own(own_system, thruster, density)
        else:
            _add_stock(model, thruster, density)


def _add_own(system: Element, thruster: Thruster, density: float) -> None:
    instance, drive, thrust, _ = thruster
    spin = (density * THRUST_COEFFICIENT * drive.diameter**4) ** -0.5
    add_children(
        add_element(system, "thruster"),
        topic=thrust.gz_topic,
        position=instance.frame.in_root.position,
        direction=thruster.direction,
        max_thrust=drive.max_thrust,
        min_thrust=drive.min_thrust,
        deadband=drive.deadband,
        diameter=drive.diameter,
        joint_name=instance.frame.joint,
        spin=-spin if drive.clockwise else spin,
    )


def _add_stock(model: Element, thruster: Thruster, density: float) -> None:
    instance, drive, thrust, _ = thruster
    # The system always joins these two with a slash: a topic of its own is never absolute.
    namespace, _, topic = thrust.gz_topic.rpartition("/")
    plugin = add_stock_system(
        model,
        "Thruster",
        joint_name=instance.frame.joint,
        namespace=namespace or "/",
        topic=topic,
        thrust_coefficient=-THRUST_COEFFICIENT if drive.clockwise else THRUST_COEFFICIENT,
        propeller_diameter=drive.diameter,
        fluid_density=density,
        max_thrust_cmd=drive.max_thrust,
        min_thrust_cmd=drive.min_thrust,
        # Its PID mode diverges for a propeller this light.
        velocity_control=True,
    )
    if drive.deadband:
        add_element(plugin, "deadband", drive.deadband)
