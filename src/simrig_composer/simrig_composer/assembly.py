"""Fits a config's parts together: which part sits where, and under which names."""

import math
from typing import NamedTuple

from simrig_composer.catalogue import EMPTY, Catalogue, Part, Slot
from simrig_composer.config import Config, Entry
from simrig_composer.devices import tuned
from simrig_composer.payload import PAYLOAD, resized
from simrig_core.errors import Faults, InputError, Place, unknown_choice
from simrig_core.transforms import Transform, Vector, from_rpy

MAX_PARTS = 128
HULL_LINK = "hull_displacement"
WINDAGE_LINK = "windage"


_OPTICAL = Transform(rotation=from_rpy(-math.pi / 2, 0, -math.pi / 2))


class Frame(NamedTuple):
    """A link of the URDF: a part, a slot, or a frame that a part declares."""

    name: str
    parent: "Frame | None" = None
    pose: Transform = Transform()
    """In the parent."""
    spin_axis: Vector | None = None
    """The axis of a continuous joint to the parent. None for a fixed one."""

    @property
    def joint(self) -> str:
        """The name of the joint to the parent."""
        return f"{self.name}_joint"

    @property
    def in_root(self) -> Transform:
        """The pose in the root frame, with every joint at zero."""
        return self.parent.in_root @ self.pose if self.parent else self.pose

    @property
    def body(self) -> str:
        """The link that this one is lumped into in Gazebo, which may be itself."""
        return self.parent.body if self.parent and not self.spin_axis else self.name


class Instance(NamedTuple):
    """A fitted part."""

    frame: Frame
    part: Part
    collision: bool
    entry: Entry | None
    """None for a slot's default that the config does not mention."""
    place: Place

    @property
    def name(self) -> str:
        """The name of the part's link, and by default of its topics."""
        return self.frame.name

    @property
    def sensor_link(self) -> str:
        """The link that carries the part's sensor in Gazebo."""
        return f"{self.name}_sensor"

    @property
    def sensor_frame(self) -> str:
        """The frame along whose +x the part's sensor looks."""
        sensor = self.part.sensor
        return f"{self.name}_{sensor.frame}" if sensor and sensor.frame else self.name

    @property
    def optical_frame(self) -> str:
        """A camera's frame with z forward and y down."""
        return f"{self.name}_optical"


class Assembly(NamedTuple):
    """Every frame and part, each after its parent."""

    frames: dict[str, Frame]
    instances: dict[str, Instance]
    slots: list[tuple[str, Slot]]
    """Each slot, filled or not, after the name of its carrier."""


def assemble(config: Config, catalogue: Catalogue, faults: Faults) -> Assembly:
    """Return as much as can be fitted, and record why the rest cannot."""
    return _Assembler(config, catalogue, faults).run()


class _Assembler:
    def __init__(self, config: Config, catalogue: Catalogue, faults: Faults) -> None:
        self._config, self._catalogue, self._faults = config, catalogue, faults
        self._assembly = Assembly({}, {}, [])
        self._waiting = list(config.entries)
        self._owners = dict.fromkeys(
            (HULL_LINK, WINDAGE_LINK, f"{HULL_LINK}_joint", f"{WINDAGE_LINK}_joint"),
            "the Gazebo model",
        )
        self._broken: set[str] = set()
        """Instances with a fault of their own: what hangs on them is not reported as well."""

    def run(self) -> Assembly:
        base = self._config.base
        if base.type:
            self._try_fit(Frame(self._config.root), base.type, base, None, ())
        if not self._assembly.instances:
            self._broken.add(self._config.root)
        while entry := self._next_free_placement():
            self._waiting.remove(entry)
            if entry.name and entry.type:
                frame = Frame(entry.name, self._assembly.frames[entry.carrier], entry.pose)
                self._try_fit(frame, entry.type, entry, None, ())
            elif entry.name:
                self._broken.add(entry.name)
        self._report_leftovers()
        return self._assembly

    def _next_free_placement(self) -> Entry | None:
        frames = self._assembly.frames
        return next((e for e in self._waiting if e.slot is None and e.carrier in frames), None)

    def _try_fit(
        self,
        frame: Frame,
        type_name: str,
        entry: Entry | None,
        slot: Slot | None,
        defaults: tuple[str, ...],
    ) -> None:
        """Fit a part and all that it brings. `defaults` are the unlisted types that led to it."""
        place = entry.keys.place if entry else slot.place if slot else self._config.source.place
        type_place = entry.keys.place_of("type") if entry else place
        try:
            part = self._catalogue.part(type_name, type_place)
            if slot and slot.accepts is not None and type_name not in slot.accepts:
                valid = ", ".join([*sorted(slot.accepts), EMPTY])
                problem = f"slot {slot.name!r} does not take {type_name!r}; valid: {valid}"
                raise InputError(problem, type_place)
            if type_name in defaults:
                cycle = " -> ".join([*defaults[defaults.index(type_name) :], type_name])
                raise InputError(f"the slots' defaults form a cycle: {cycle}", place)
            if entry and entry.sensor:
                if part.sensor is None:
                    raise entry.sensor.error(f"{type_name} has no sensor to set")
                part = part._replace(sensor=tuned(part.sensor, entry.sensor, self._faults))
            if entry and (entry.mass or entry.size):
                if type_name != PAYLOAD:
                    problem = f"mass and size are for the type {PAYLOAD}; {type_name} has its own"
                    raise InputError(problem, entry.keys.place)
                part = part._replace(shape=resized(part.shape, entry.mass, entry.size))
            instance = _instance(frame, part, entry, slot, place)
            self._add(instance)
        except InputError as error:
            self._faults.add(error)
            self._broken.add(frame.name)
            return
        self._fill_slots(instance, () if entry else (*defaults, type_name))

    def _add(self, instance: Instance) -> None:
        name, part, entry = instance.name, instance.part, instance.entry
        if len(self._assembly.instances) >= MAX_PARTS:
            raise InputError(f"more than {MAX_PARTS} parts", self._config.source.place)
        owner, place = f"the {part.type} at {instance.place}", instance.place
        if entry:
            place = entry.keys.place_of("name")
        elif name in self._owners and instance.frame.parent and instance.frame.parent.parent:
            carrier = self._assembly.instances[instance.frame.parent.parent.name]
            raise InputError(
                f"duplicate name {name!r}: {carrier.name} brings a {part.type} of that name, which "
                f"{self._owners[name]} has; add {{slot: {name}, of: {carrier.name}, name: ...}}",
                carrier.place,
            )
        self._add_frame(instance.frame, owner, place)
        self._assembly.instances[name] = instance
        for frame_name, pose in part.frames.items():
            self._add_frame(Frame(f"{name}_{frame_name}", instance.frame, pose), owner, place)
        if part.sensor:
            self._claim(instance.sensor_link, owner, place)
        if part.sensor and part.sensor.kind == "camera":
            lens = self._assembly.frames[instance.sensor_frame]
            self._add_frame(Frame(instance.optical_frame, lens, _OPTICAL), owner, place)

    def _add_frame(self, frame: Frame, owner: str, place: Place) -> None:
        self._claim(frame.name, owner, place)
        self._assembly.frames[frame.name] = frame

    def _claim(self, link: str, owner: str, place: Place) -> None:
        """Take a link's name and its joint's: in SDF, links, joints and frames share one scope."""
        names = (link, f"{link}_joint")
        for name in names:
            if name in self._owners:
                problem = f"duplicate name {name!r}, which {self._owners[name]} has; choose another"
                raise InputError(problem, place)
        self._owners |= dict.fromkeys(names, owner)

    def _fill_slots(self, carrier: Instance, defaults: tuple[str, ...]) -> None:
        extra = [slot for of, slot in self._config.slots if of == carrier.name]
        for slot in (*carrier.part.slots, *extra):
            frame = Frame(f"{carrier.name}_{slot.name}", carrier.frame, slot.pose)
            with self._faults.gather():
                self._add_frame(frame, f"the slot {slot.name} of {carrier.name}", slot.place)
                self._assembly.slots.append((carrier.name, slot))
                self._fill(slot, frame, self._take_entry(carrier.name, slot), defaults)

    def _take_entry(self, carrier: str, slot: Slot) -> Entry | None:
        names = (slot.name, *slot.aliases)
        entries = [e for e in self._waiting if e.carrier == carrier and e.slot in names]
        for entry in entries:
            self._waiting.remove(entry)
            if entry is not entries[0]:
                problem = (
                    f"slot {slot.name!r} is set twice, first on line {entries[0].keys.place.line}"
                )
                self._faults.add(InputError(problem, entry.keys.place))
        return entries[0] if entries else None

    def _fill(
        self, slot: Slot, frame: Frame, entry: Entry | None, defaults: tuple[str, ...]
    ) -> None:
        if entry is None:
            if self._config.slot_defaults and slot.default != EMPTY:
                self._try_fit(Frame(slot.name, frame), slot.default, None, slot, defaults)
        elif (type_name := entry.type or slot.default) != EMPTY:
            self._try_fit(
                Frame(entry.name or slot.name, frame, entry.pose), type_name, entry, slot, ()
            )
        elif "type" not in entry.keys.values:
            valid = ", ".join([*sorted(slot.accepts or self._catalogue.types), EMPTY])
            problem = f"slot {slot.name!r} has no default, so it needs a type; valid: {valid}"
            raise InputError(problem, entry.keys.place)

    def _report_leftovers(self) -> None:
        carriers = {name: e.carrier for e in self._waiting if (name := e.name or e.slot)}
        for entry in self._waiting:
            with self._faults.gather():
                self._explain(entry, carriers)
            if entry.type not in (None, EMPTY):
                with self._faults.gather():
                    self._catalogue.part(entry.type, entry.keys.place_of("type"))
        for carrier, slot in self._config.slots:
            if carrier not in self._assembly.instances and not self._is_excused(carrier, carriers):
                self._faults.add(
                    unknown_choice("instance", carrier, self._assembly.instances, slot.place)
                )
            for type_name in {*(slot.accepts or ()), slot.default} - {EMPTY}:
                with self._faults.gather():
                    self._catalogue.part(type_name, slot.place)

    def _explain(self, entry: Entry, carriers: dict[str, str]) -> None:
        """Raise the reason why an entry was never fitted, unless it is another's fault."""
        instances = self._assembly.instances
        if entry.slot and entry.carrier in instances:
            valid = [slot.name for of, slot in self._assembly.slots if of == entry.carrier]
            kind = f"slot of {entry.carrier}"
            raise unknown_choice(kind, entry.slot, valid, entry.keys.place_of("slot"))
        place = entry.keys.place_of("of" if entry.slot else "parent")
        chain = [entry.name or entry.slot or ""]
        while (carrier := _owner(carriers.get(chain[-1], ""), carriers)) and carrier not in chain:
            chain.append(carrier)
        if carrier and carrier == chain[0]:
            cycle = " -> ".join([*chain, carrier])
            raise InputError(f"these parts carry each other in a cycle: {cycle}", place)
        if not self._is_excused(entry.carrier, carriers):
            if entry.slot:
                raise unknown_choice("instance", entry.carrier, instances, place)
            raise unknown_choice("parent", entry.carrier, self._assembly.frames, place)

    def _is_excused(self, frame: str, carriers: dict[str, str]) -> bool:
        """Whether a frame is missing because of a fault that is reported elsewhere."""
        unfitted = dict.fromkeys([*carriers, *self._broken], "")
        return not self._assembly.instances or _owner(frame, unfitted) is not None


def _owner(frame: str, instances: dict[str, str]) -> str | None:
    """Return the instance that a frame's name belongs to, as `ping` for `ping_beam`."""
    owners = [name for name in instances if frame == name or frame.startswith(f"{name}_")]
    return max(owners, key=len, default=None)


def _instance(
    frame: Frame, part: Part, entry: Entry | None, slot: Slot | None, place: Place
) -> Instance:
    """Settle joint, axis and collision: the entry's word, else the slot's, else the part's."""
    voices = [voice for voice in (entry, slot) if voice]
    joint = next((v.joint for v in voices if v.joint), "continuous" if part.drive else "fixed")
    axis = next((v.axis for v in voices if v.axis), part.axis)
    collision = next((v.collision for v in voices if v.collision is not None), True)
    if joint == "continuous" and frame.parent:
        frame = Frame(frame.name, frame.parent, frame.pose, axis)
    return Instance(frame, part, collision, entry, place)
