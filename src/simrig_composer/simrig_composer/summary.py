"""A vehicle's figures, in words."""

import math

from simrig_composer.vehicle import Vehicle


def specifications(vehicle: Vehicle) -> list[str]:
    """Return lines that give the mass, draft, thrust and parts."""
    centre = ", ".join(f"{round(value, 3) + 0.0:.3f}" for value in vehicle.mass.centre)
    thrusts = [
        f"{instance.name} {drive.max_thrust:+g} / {drive.min_thrust:+g} N"
        for instance, drive, _, _ in vehicle.thrusters
    ]
    parts = [f"{name} ({each.part.type})" for name, each in vehicle.assembly.instances.items()]
    return [
        f"mass: {vehicle.mass.total:.3f} kg, centred at ({centre}) m",
        *_flotation(vehicle),
        f"thrust: {', '.join(thrusts) or 'none'}",
        f"parts: {', '.join(parts)}",
    ]


def _flotation(vehicle: Vehicle) -> list[str]:
    hull = vehicle.hull
    if hull is None:
        return ["draft: none; with no hull_displacement or buoyancy it does not float"]
    reserve = f"{round(hull.capacity - vehicle.mass.total, 3) + 0.0:.3f} kg"
    if hull.rest is None:
        return [f"draft: submersible, with a net buoyancy of {reserve} at {hull.density:g} kg/m^3"]
    roll, pitch, _ = (round(math.degrees(angle), 1) + 0.0 for angle in hull.rest.pose.rpy)
    return [
        f"draft: {hull.rest.draft * 1000:.1f} mm amidships, at {roll:g} deg of roll and "
        f"{pitch:g} deg of pitch, with {reserve} of buoyancy in reserve",
        "metacentric height: {:.2f} m in roll, {:.2f} m in pitch".format(
            *hull.rest.metacentric_heights
        ),
    ]
