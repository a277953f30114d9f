"""The parameters of simrig_marine's driver node, from the same resolution as the model."""

from simrig_composer.hydrodynamics import LINEAR, QUADRATIC
from simrig_composer.vehicle import Vehicle

Parameters = dict[str, str | float | list[str] | list[float]]


def driver_parameters(vehicle: Vehicle) -> Parameters:
    """Return them by their dotted names. Positions are from the point where drag acts."""
    parameters: Parameters = {
        "root_frame": vehicle.frame_id(vehicle.root),
        "odometry_topic": vehicle.topics.odometry.ros_topic,
        "cmd_vel_topic": vehicle.topics.cmd_vel,
        "linear_damping": vehicle.hydrodynamics.values(LINEAR),
        "quadratic_damping": vehicle.hydrodynamics.values(QUADRATIC),
    }
    if vehicle.thrusters:  # ROS cannot load an empty list.
        parameters["thrusters"] = [thruster.instance.name for thruster in vehicle.thrusters]
    for thruster in vehicle.thrusters:
        instance, drive, thrust, command_topic = thruster
        pose = instance.frame.in_root
        offset = zip(pose.position, vehicle.hydrodynamics.centre, strict=True)
        settings: Parameters = {
            "command_topic": command_topic,
            "thrust_topic": thrust.ros_topic,
            "position": [round(a - b, 12) + 0.0 for a, b in offset],
            "direction": list(thruster.direction),
            "max_thrust": drive.max_thrust,
            "min_thrust": drive.min_thrust,
            "deadband": drive.deadband,
        }
        parameters |= {f"thruster.{instance.name}.{key}": value for key, value in settings.items()}
    return parameters
