"""Wheeled robots of every kind, from Classic, Harmonic and ros2_control files."""

import yaml

RADIUS, TRACK, WHEELBASE = 0.1, 0.4, 0.5
CORNERS = {
    "front_left": (1, 1),
    "front_right": (1, -1),
    "rear_left": (-1, 1),
    "rear_right": (-1, -1),
}


def _link(name, mass, radius=None, x=0.0):
    inertia = " ".join(f'i{axis * 2}="{mass * 0.01}"' for axis in "xyz")
    ball = f'<collision><geometry><sphere radius="{radius}"/></geometry></collision>'
    return f"""<link name="{name}"><inertial><origin xyz="{x} 0 0"/><mass value="{mass}"/>
      <inertia {inertia} ixy="0" ixz="0" iyz="0"/></inertial>{ball if radius else ""}</link>"""


def joint(name, parent, xyz, axis, kind="continuous", radius=RADIUS):
    """Return a joint and its link, `NAME_link`."""
    limit = '<limit lower="-0.7" upper="0.7" effort="50" velocity="5"/>' * (kind == "revolute")
    return f"""{_link(f"{name}_link", 0.4, radius)}<joint name="{name}" type="{kind}">
      <parent link="{parent}"/><child link="{name}_link"/>
      <origin xyz="{xyz}"/><axis xyz="{axis}"/>{limit}</joint>"""


def wheel(name, x, y, parent="base_link"):
    return joint(name, parent, f"{x} {y} 0", "0 1 0")


def _steered(name, x, y, axis="0 0 1", kind="revolute"):
    pivot = joint(f"{name}_pivot", "base_link", f"{x} {y} 0", axis, kind, None)
    return pivot + wheel(name, 0, 0, f"{name}_pivot_link")


_AXLE = wheel("left", 0, TRACK / 2) + wheel("right", 0, -TRACK / 2)
_CASTOR = joint("swivel", "base_link", "0.3 0 0", "0 0 1", radius=None) + wheel(
    "castor", -0.04, 0, "swivel_link"
)
_FOOTPRINT = """<link name="base_footprint"/><joint name="foot" type="fixed">
  <parent link="{}"/><child link="{}"/><origin xyz="0 0 {}"/></joint>"""
ABOVE = _FOOTPRINT.format("base_footprint", "base_link", RADIUS)
BELOW = _FOOTPRINT.format("base_link", "base_footprint", -RADIUS)


def _four(length):
    return "".join(wheel(n, x * length / 2, y * TRACK / 2) for n, (x, y) in CORNERS.items())


def _car(axis):
    sides = (("front_left", TRACK / 2), ("front_right", -TRACK / 2))
    return _AXLE + "".join(_steered(name, WHEELBASE, y, axis) for name, y in sides)


def _drum(text):
    """Make the driven wheels cylinders, 0.1 m wide."""
    drum = f'<origin rpy="1.5708 0 0"/><geometry><cylinder radius="{RADIUS}" length="0.1"/>'
    return text.replace(f'<geometry><sphere radius="{RADIUS}"/>', drum)


ARM = joint("shoulder", "base_link", "0 0 0.3", "0 1 0", "revolute", None).replace(
    '<origin xyz="0.0 0 0"/>', '<origin xyz="0.25 0 0"/>'
)
"""0.4 kg at 0.25 m in front of its joint."""
DRUMS = (_drum(_AXLE) + _CASTOR, 0.08)
TWO_WHEELS = (_AXLE + _CASTOR, 0.08)
IDLERS = (_AXLE + wheel("idle_left", 0.2, TRACK / 2) + wheel("idle_right", 0.2, -TRACK / 2), 0.05)
SKID, MECANUM = (_four(0.25), 0.0), (_four(WHEELBASE), 0.0)
CAR, CAR_WITH_AXES_DOWN = (_car("0 0 1"), 0.25), (_car("0 0 -1"), 0.25)
TRICYCLE = (_AXLE + _steered("front", WHEELBASE, 0, kind="continuous"), 0.2)
"""Each is its joints, and how far forward its centre of mass is."""


def urdf(chassis, *extras):
    joints, centre = chassis
    return f'<robot name="cart">{_link("base_link", 6, x=centre)}{joints}{"".join(extras)}</robot>'


def plugin(filename, name, **settings):
    tags = "".join(
        f"<{tag}>{each}</{tag}>" for tag, value in settings.items() for each in str(value).split()
    )
    return f'<gazebo><plugin filename="{filename}" name="{name}">{tags}</plugin></gazebo>'


def classic(library, **settings):
    return plugin(f"libgazebo_ros_{library}.so", "drive", **settings)


def harmonic(file, system, **settings):
    return plugin(f"gz-sim-{file}-system", f"gz::sim::systems::{system}", **settings)


def controlled(folder, name, kind, *, tags="", others=(), **parameters):
    """Write the YAML of a controller `base`, and return the tags that load it.

    `others` are further controllers by name, each with its `type` among its parameters.
    """
    nodes = {"controller_manager": {"base": {"type": kind}}, "base": parameters, **dict(others)}
    document = {node: {"ros__parameters": values} for node, values in nodes.items()}
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(document))
    loader = plugin("gz_ros2_control-system", "gz_ros2_control::Plugin", parameters=f"{name}.yaml")
    return f'<ros2_control name="c" type="system">{tags}</ros2_control>{loader}'


DIFF = {"left_joint": "left", "right_joint": "right", "wheel_separation": TRACK}
CLASSIC_DIFF = classic("diff_drive", **DIFF, wheel_diameter=2 * RADIUS)
HARMONIC_DIFF = harmonic("diff-drive", "DiffDrive", **DIFF, wheel_radius=RADIUS)
TRUE_ODOMETRY = harmonic(
    "odometry-publisher",
    "OdometryPublisher",
    odom_topic="odom",
    odom_frame="odom",
    robot_base_frame="base_link",
)
_TURNED = """<joint name="left"><command_interface name="velocity"/>
  <state_interface name="position"><param name="initial_value">2</param></state_interface>
</joint>"""
_TRAJECTORY_CONTROLLER = "joint_trajectory_controller/JointTrajectoryController"
DIFF_CONTROLLER = "diff_drive_controller/DiffDriveController"
DIFF_PARAMETERS = {
    "left_wheel_names": ["left"],
    "right_wheel_names": ["right"],
    "wheel_separation": TRACK,
    "wheel_radius": RADIUS,
}
_PIVOTS = {f"{side}_steering_joint": f"front_{side}_pivot" for side in ("left", "right")}
CLASSIC_CAR = classic(
    "ackermann_drive", rear_left_joint="left", rear_right_joint="right", **_PIVOTS
)
CLASSIC_TRICYCLE = classic(
    "tricycle_drive",
    steering_joint="front_pivot",
    actuated_wheel_joint="front",
    encoder_wheel_left_joint="left",
)


def fleet(folder):
    """Return each robot's URDF by its name, and write the controllers' files."""
    sides = {side: [f"front_{side}", f"rear_{side}"] for side in ("left", "right")}
    skid = {
        f"{side}{end}Joint": f"{end.lower()}_{side}" for side in sides for end in ("Front", "Rear")
    }
    corners = {f"{name.replace('rear', 'back')}_joint": name for name in CORNERS}
    footed = classic("diff_drive", **DIFF, wheel_diameter=0.2, robot_base_frame="base_footprint")
    return {
        "classic": urdf(TWO_WHEELS, ABOVE, footed),
        "footed": urdf(TWO_WHEELS, BELOW, footed),
        "idlers": urdf(IDLERS, CLASSIC_DIFF),
        "skid": urdf(
            SKID, classic("skid_steer_drive", **skid, wheelSeparation=TRACK, wheelDiameter=0.2)
        ),
        "classic_car": urdf(CAR_WITH_AXES_DOWN, CLASSIC_CAR),
        "classic_tricycle": urdf(TRICYCLE, CLASSIC_TRICYCLE),
        "planar": urdf(MECANUM, classic("planar_move", robot_base_frame="base_footprint")),
        "mixed": urdf(TWO_WHEELS, HARMONIC_DIFF, TRUE_ODOMETRY),
        "drums": urdf(DRUMS, HARMONIC_DIFF),
        "porter": urdf(
            TWO_WHEELS,
            ARM,
            controlled(
                folder,
                "porter",
                DIFF_CONTROLLER,
                tags=_TURNED,
                others={"arm": {"type": _TRAJECTORY_CONTROLLER, "joints": ["shoulder"]}},
                **DIFF_PARAMETERS,
            ),
        ),
        "car": urdf(
            CAR,
            harmonic(
                "ackermann-steering",
                "AckermannSteering",
                **DIFF,
                **_PIVOTS,
                wheel_radius=RADIUS,
                wheel_base=WHEELBASE,
                kingpin_width=TRACK,
                steer_p_gain=10,
            ),
        ),
        "mecanum": urdf(
            MECANUM,
            harmonic(
                "mecanum-drive",
                "MecanumDrive",
                **corners,
                wheel_separation=TRACK,
                wheelbase=WHEELBASE,
                wheel_radius=RADIUS,
            ),
        ),
        "glider": urdf(MECANUM, _FRICTIONLESS, harmonic("velocity-control", "VelocityControl")),
        "limited": urdf(
            TWO_WHEELS,
            controlled(
                folder,
                "limited",
                DIFF_CONTROLLER,
                **DIFF_PARAMETERS,
                cmd_vel_timeout=0.25,
                odom_frame_id="start",
                pose_covariance_diagonal=[1.0, 2.0, 3.0, 4.0, 5.0, 6.0],
                linear={"x": {"max_velocity": 0.6, "max_acceleration": 2.0}},
            ),
        ),
        "steered": urdf(
            CAR,
            controlled(
                folder,
                "steered",
                "ackermann_steering_controller/AckermannSteeringController",
                traction_joints_names=["right", "left"],
                steering_joints_names=["front_right_pivot", "front_left_pivot"],
                traction_wheels_radius=RADIUS,
                wheelbase=WHEELBASE,
                open_loop=True,
            ),
        ),
        "trike": urdf(
            TRICYCLE,
            controlled(
                folder,
                "trike",
                "tricycle_steering_controller/TricycleSteeringController",
                rear_wheels_names=["right", "left"],
                front_wheels_names=["front_pivot"],
                rear_wheels_radius=RADIUS,
                wheel_track=TRACK,
                wheelbase=WHEELBASE,
            ),
        ),
        "rollers": urdf(
            MECANUM,
            controlled(
                folder,
                "rollers",
                "mecanum_drive_controller/MecanumDriveController",
                **{f"{name}_wheel_command_joint_name": name for name in CORNERS},
                kinematics={
                    "wheels_radius": RADIUS,
                    "sum_of_robot_center_projection_on_X_Y_axis": (TRACK + WHEELBASE) / 2,
                },
            ),
        ),
    }


_FRICTIONLESS = "".join(
    f'<gazebo reference="{name}_link"><mu1>0</mu1><mu2>0</mu2></gazebo>' for name in CORNERS
)
