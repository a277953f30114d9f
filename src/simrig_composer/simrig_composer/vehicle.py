"""A config, resolved once. Every emitter is handed this, so their files cannot disagree."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from simrig_composer.assembly import Assembly, Instance, assemble
from simrig_composer.catalogue import Catalogue
from simrig_composer.config import Config, read_config
from simrig_composer.devices import Drive, Sensor
from simrig_composer.displacement import SEA_WATER, Hull, Pontoons
from simrig_composer.hydrodynamics import NO_DRAG, Hydrodynamics
from simrig_composer.mass import Inertial, MassProperties, combine
from simrig_composer.topics import Fitting, Topics, name_topics
from simrig_core.errors import Faults
from simrig_core.transforms import Transform, Vector, rotate
from simrig_description.bridge_config import BridgeEntry

MARKER_MASS = 1e-5
MARKER_INERTIA = 1e-8
"""Of the links that only Gazebo has: each sensor's, the hull's and the windage's."""


class Thruster(NamedTuple):
    """A propeller that turns."""

    instance: Instance
    drive: Drive
    thrust: BridgeEntry
    command_topic: str

    @property
    def direction(self) -> Vector:
        """That of positive thrust, in the root frame."""
        frame = self.instance.frame
        x, y, z = rotate(frame.in_root.rotation, frame.spin_axis or self.instance.part.axis)
        return (round(x, 12) + 0.0, round(y, 12) + 0.0, round(z, 12) + 0.0)


class FittedSensor(NamedTuple):
    """A sensor, with its topics by suffix."""

    instance: Instance
    sensor: Sensor
    topics: dict[str, BridgeEntry]


class Vehicle(NamedTuple):
    """A vehicle that is known to be whole, and to float if it has a hull."""

    config: Config
    assembly: Assembly
    topics: Topics
    mass: MassProperties
    hull: Hull | None
    hydrodynamics: Hydrodynamics

    @property
    def name(self) -> str:
        """The model's name, and the prefix of its topics and frames."""
        return self.config.name

    @property
    def root(self) -> str:
        """The root link's name."""
        return self.config.root

    @property
    def has_own_system(self) -> bool:
        """Whether simrig floats and drives it. If not, Gazebo's stock systems do."""
        return self.hull is not None and not self.config.stock_buoyancy

    @property
    def water_density(self) -> float:
        """In kg/m^3."""
        return self.hull.density if self.hull else SEA_WATER

    @property
    def thrusters(self) -> list[Thruster]:
        """The driven propellers. One on a fixed joint is only a shape."""
        return [
            Thruster(instance, instance.part.drive, topics.bridged["thrust"], topics.command)
            for instance in self.assembly.instances.values()
            if instance.part.drive and (topics := self.topics.parts[instance.name]).command
        ]

    @property
    def sensors(self) -> list[FittedSensor]:
        """The fitted sensors."""
        return [
            FittedSensor(instance, instance.part.sensor, self.topics.parts[instance.name].bridged)
            for instance in self.assembly.instances.values()
            if instance.part.sensor
        ]

    def frame_id(self, frame: str) -> str:
        """Return a frame's name as TF has it."""
        return f"{self.name}/{frame}"


def resolve(
    config_file: str | os.PathLike[str],
    *,
    name: str | None = None,
    parts: Iterable[str | os.PathLike[str]] = (),
) -> Vehicle:
    """Return the vehicle that a file describes, with the user's parts from the folders `parts`.

    Raises one InputError that lists every fault.
    """
    faults = Faults()
    config = read_config(Path(config_file), name, faults)
    assembly = assemble(config, Catalogue(map(Path, parts)), faults)
    instances = assembly.instances.values()
    base = assembly.instances.get(config.root)
    hydrodynamics = base.part.hydrodynamics if base else NO_DRAG
    # Figures worked out from half an assembly would mislead.
    is_whole = not faults.errors
    if config.hydrodynamics:
        hydrodynamics = hydrodynamics.updated(config.hydrodynamics, faults)
    fittings = [
        Fitting(i.name, i.part, i.frame.spin_axis is not None, i.entry, i.place) for i in instances
    ]
    topics = name_topics(config, fittings, faults)
    if is_whole:
        mass = _weigh(assembly, config)
        hydrodynamics.check_stability(mass, faults)
        with faults.gather():
            hull = _hull(config, mass)
    faults.errors.sort(key=lambda e: (str(e.place.path), e.place.line or 0) if e.place else ("", 0))
    faults.raise_any()
    return Vehicle(config, assembly, topics, mass, hull, hydrodynamics)


def _weigh(assembly: Assembly, config: Config) -> MassProperties:
    """Return the mass as Gazebo will have it, which a neutral submersible must match exactly."""
    bodies = []
    markers = [Transform(), Transform()] if config.displacement else []
    for instance in assembly.instances.values():
        inertial = instance.part.shape.inertial
        bodies.append(inertial._replace(pose=instance.frame.in_root @ inertial.pose))
        if instance.part.sensor:
            markers.append(assembly.frames[instance.sensor_frame].in_root)
    none = (0.0, 0.0, 0.0)
    return combine([*bodies, *(Inertial(MARKER_MASS, pose, (none,) * 3) for pose in markers)])


def _hull(config: Config, mass: MassProperties) -> Hull | None:
    if isinstance(config.displacement, Pontoons):
        return config.displacement.hull(mass, config.stock_buoyancy)
    return config.displacement.hull(mass) if config.displacement else None
