"""The README in a vehicle's folder, which says what the model needs in order to run."""

from lxml import etree

from simrig_composer.hydrodynamics import LONGEST_STEP
from simrig_composer.sdf.sensors import DEPTH_MODULE, stock_systems
from simrig_composer.sdf.water import VESSEL_MODULE, stock_buoyancy_system
from simrig_composer.summary import specifications
from simrig_composer.vehicle import Vehicle


def readme_text(vehicle: Vehicle) -> str:
    """Return the README, in Markdown."""
    name = vehicle.name
    kinds = {fitted.sensor.kind for fitted in vehicle.sensors}
    systems = ["Physics", *stock_systems(vehicle)]
    lines = [
        f"# {name}",
        "",
        "A Gazebo Harmonic model, composed by simrig from `vehicle.yaml`.",
        "",
        *(f"- {line}" for line in specifications(vehicle)),
        "",
        "## What it needs",
        "",
        f"- This folder can be moved, but must be named `{name}`, with its parent on",
        f"  `GZ_SIM_RESOURCE_PATH`. A world then includes `model://{name}`.",
        f"- Water below z = 0, and a physics step of {LONGEST_STEP * 1000:g} ms or less.",
        f"- These systems in the world: {', '.join(systems)}.",
        *(["- `<spherical_coordinates>` in the world, for the GPS."] if "gps" in kinds else []),
        *([f"- `{DEPTH_MODULE}`, for the depth sensor."] if "depth" in kinds else []),
        *_buoyancy_needs(vehicle),
        "",
        "## For ROS 2",
        "",
        "| file | for |",
        "|---|---|",
        "| `ros_gz_bridge.yaml` | `config_file` of ros_gz_bridge, or of simrig's topic_bridge |",
        "| `robot_description.yaml` | the parameters of robot_state_publisher |",
        "| `driver.yaml` | the parameters of simrig_marine's driver, for `cmd` and `cmd_vel` |",
    ]
    return "\n".join(lines) + "\n"


def _buoyancy_needs(vehicle: Vehicle) -> list[str]:
    if vehicle.hull is None:
        return []
    if not vehicle.config.stock_buoyancy:
        return [
            "- Gazebo's Python bindings (`gz.sim8`), and simrig's workspace sourced so that Gazebo",
            f"  can import `{VESSEL_MODULE}`. Without them the vehicle sinks.",
            "- No Buoyancy system that acts on this model: it floats by itself.",
        ]
    plugin = stock_buoyancy_system([vehicle.name], vehicle.hull.density)
    etree.indent(plugin)
    snippet = etree.tostring(plugin, encoding="unicode")
    return [
        f"- This in the world, and the model spawned as `{vehicle.name}`:",
        "",
        "```xml",
        snippet,
        "```",
    ]
