"""One stock Thruster system for each propeller."""

from simrig_composer.displacement import SEA_WATER
from simrig_composer.sdf.elements import add_stock_system
from simrig_composer.vehicle import Vehicle
from simrig_core.xml_reader import Element, add_element

THRUST_COEFFICIENT = 0.02
"""Sets only how fast a propeller is seen to spin, and by its sign which way."""


def add_thrusters(model: Element, vehicle: Vehicle) -> None:
    """Add the systems. They take newtons."""
    for instance, drive, thrust, _ in vehicle.thrusters:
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
            fluid_density=vehicle.hull.density if vehicle.hull else SEA_WATER,
            max_thrust_cmd=drive.max_thrust,
            min_thrust_cmd=drive.min_thrust,
            # Its PID mode diverges for a propeller this light.
            velocity_control=True,
        )
        if drive.deadband:
            add_element(plugin, "deadband", drive.deadband)
