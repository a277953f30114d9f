"""How water resists a vehicle: damping and added mass, named as in SNAME and in Gazebo."""

from typing import NamedTuple

from simrig_composer import fields
from simrig_composer.devices import not_positive
from simrig_composer.fields import ZERO, Fields
from simrig_composer.mass import MassProperties
from simrig_core.errors import Faults, InputError, Place
from simrig_core.transforms import Vector
from simrig_core.yaml_reader import Value

# Each in the order surge, sway, heave, roll, pitch, yaw.
LINEAR = ("xU", "yV", "zW", "kP", "mQ", "nR")
QUADRATIC = ("xUabsU", "yVabsV", "zWabsW", "kPabsP", "mQabsQ", "nRabsR")
ADDED_MASS = ("xDotU", "yDotV", "zDotW", "kDotP", "mDotQ", "nDotR")

LONGEST_STEP = 0.004
"""Seconds. A composed vehicle is stable at this physics step and at any shorter one."""
_BRISK_SPEED = 2.0
"""m/s or rad/s: where the quadratic terms are checked."""


class Hydrodynamics(NamedTuple):
    """The terms that a chassis or a config gives. All are negative; a missing one is 0."""

    terms: dict[str, float]
    places: dict[str, Place]
    centre: Vector = ZERO
    """Where the forces act, in the root frame."""

    def values(self, names: tuple[str, ...]) -> list[float]:
        """Return the six terms of LINEAR, QUADRATIC or ADDED_MASS."""
        return [self.terms.get(name, 0.0) for name in names]

    def updated(self, value: Value, faults: Faults) -> "Hydrodynamics":
        """Return these terms, with those of a `hydrodynamics` mapping in their place."""
        names = (*LINEAR, *QUADRATIC, *ADDED_MASS)
        given = Fields(value, faults, (*names, "centre"))
        terms = {name: given.get(name, not_positive, 0.0) for name in names if name in given.values}
        return Hydrodynamics(
            self.terms | terms,
            self.places | {name: given.place_of(name) for name in terms},
            given.get("centre", fields.vector, self.centre),
        )

    def check_stability(self, mass: MassProperties, faults: Faults) -> None:
        """Record the terms that would make Gazebo's explicit integration diverge."""
        for axis, inertia in enumerate(self.inertias(mass)):
            unit = "kg" if axis < 3 else "kg m^2"
            added = ADDED_MASS[axis]
            # Gazebo takes it from the last step's acceleration, which diverges at the body's own
            # inertia. The other half of that margin is left to the damping.
            if -self.terms.get(added, 0) > inertia / 2:
                problem = (
                    f"{added} {self.terms[added]:g} would make Gazebo diverge: the vehicle itself "
                    f"has {inertia:.4g} {unit} there; valid: {-inertia / 2:.4g} to 0"
                )
                faults.add(InputError(problem, self.places[added]))
            slopes = {
                LINEAR[axis]: -self.terms.get(LINEAR[axis], 0),
                QUADRATIC[axis]: -2 * _BRISK_SPEED * self.terms.get(QUADRATIC[axis], 0),
            }
            if sum(slopes.values()) * LONGEST_STEP > inertia:
                problem = (
                    f"this damping would make Gazebo diverge: |{LINEAR[axis]}| + "
                    f"{2 * _BRISK_SPEED:g} |{QUADRATIC[axis]}| is {sum(slopes.values()):g}; valid "
                    f"for {inertia:.4g} {unit}: up to {inertia / LONGEST_STEP:.4g}"
                )
                faults.add(InputError(problem, self.places[max(slopes, key=slopes.__getitem__)]))

    def inertias(self, mass: MassProperties) -> list[float]:
        """Return what resists each force and moment. A push off the centre of mass also turns."""
        arm = [a - b for a, b in zip(self.centre, mass.centre, strict=True)]
        masses = [
            1 / (1 / mass.total + arm[j] ** 2 / mass.moments[k] + arm[k] ** 2 / mass.moments[j])
            for j, k in ((1, 2), (2, 0), (0, 1))
        ]
        return [*masses, *mass.moments]


NO_DRAG = Hydrodynamics({}, {})
