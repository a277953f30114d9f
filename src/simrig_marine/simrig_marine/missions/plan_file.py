"""QGroundControl's .plan files: MAVLink mission items, in JSON."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from simrig_core.errors import InputError, Place
from simrig_core.yaml_reader import Value, parse_yaml
from simrig_marine.missions.route import Route
from simrig_marine.waypoints import MOST_WAYPOINTS, Waypoint

# MAVLink's MAV_CMD and MAV_FRAME.
_WAYPOINT, _LOITER, _LOITER_TURNS, _LOITER_TIME, _RETURN, _LAND, _TAKEOFF = range(16, 23)
_LOITER_TO_ALTITUDE, _SPLINE, _DELAY, _JUMP, _CHANGE_SPEED = 31, 82, 93, 177, 178
_HOLDING = (_WAYPOINT, _SPLINE, _LOITER_TIME)
_PLACES = (*_HOLDING, _LOITER, _LOITER_TURNS, _LOITER_TO_ALTITUDE, _LAND, _TAKEOFF)
_IGNORED = {
    command: kind
    for kind, commands in {
        "camera": (200, 202, 203, 206, 214, *range(530, 535), *range(2000, 2006), 2500, 2501),
        "gimbal and region-of-interest": (80, 195, 196, 197, 198, 201, 204, 205, 220, 1000, 1001),
        "servo, relay and payload": (181, 182, 183, 184, 187, 211, 216, 42600),
        "CONDITION": (112, 113, 114, 115, 4501),  # They hold back other commands, not the vehicle.
        "fence": (207,),
        "marker": (189, 600),
    }.items()
    for command in commands
}
_RELATIVE_FRAMES, _OTHER_GLOBAL_FRAMES = (2, 3, 6), (0, 5, 10, 11)
_MOST_STEPS = 20 * MOST_WAYPOINTS


class _Item(NamedTuple):
    number: int
    """As QGroundControl shows it, and as a jump names it."""
    command: int
    frame: int
    params: list[float]
    """MAVLink's seven, with 0 for none."""
    place: Place

    def error(self, problem: str) -> InputError:
        return InputError(f"item {self.number} (command {self.command}) {problem}", self.place)


def read_plan(path: Path, text: str, route: Route) -> None:
    """Add the waypoints of a plan, whose content is `text`, to the route."""
    plan = _parse(path, text).mapping(required=("fileType", "version", "mission"))
    plan["fileType"].choice(["Plan"])
    mission = plan["mission"].mapping(required=("items",))
    for version, newest in ((plan["version"], 1), (mission.get("version"), 2)):
        if version and version.integer(at_least=1) > newest:
            raise version.error(f"version must be at most {newest}, not {version.text():.60}")
    for key, kind in (("geoFence", "the fence"), ("rallyPoints", "the rally points")):
        parts = plan[key].mapping().values() if key in plan else ()
        if any(isinstance(part.content, list) and part.content for part in parts):
            route.remark(f"ignoring {kind}", plan[key].place)

    speed = None
    for item in _in_order(list(_items(mission["items"], route))):
        first, second = item.params[:2]
        if item.command in _PLACES:
            _visit(item, speed, route)
            if item.command == _LOITER:
                route.remark("the mission ends at this unlimited loiter", item.place)
                break
        elif item.command == _RETURN:
            home = plan["mission"].mapping(required=("plannedHomePosition",))["plannedHomePosition"]
            latitude, longitude, _ = _numbers(home, 3)
            x, y = route.locate(latitude, longitude, home.place)
            route.add(Waypoint(x, y, speed=speed), item.place)
        elif item.command == _DELAY:
            if first < 0:
                raise item.error("waits for a time of day; give it a number of seconds")
            _stay(item, None, None, first, route)
        elif item.command == _CHANGE_SPEED:
            if first > 1:
                route.remark("ignoring speeds of climb and descent", item.place)
            elif second > 0 or second == -2:  # -2 is the vehicle's default, and -1 no change.
                speed = second if second > 0 else None
        elif item.command in _IGNORED:
            route.remark(f"ignoring {_IGNORED[item.command]} commands", item.place)
        else:
            raise item.error(
                "cannot be followed; valid: waypoints, loiters, takeoff, land, return to launch, "
                "delays, changes of speed and jumps"
            )


def _parse(path: Path, text: str) -> Value:
    try:
        json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", Place(path, error.lineno)) from None
    except RecursionError:
        raise InputError("not a plan: it is nested too deeply", Place(path)) from None
    # JSON is YAML, whose reader knows each value's line. A tab in valid JSON is only a space.
    return parse_yaml(text.replace("\t", " "), path)


def _numbers(value: Value, count: int) -> list[float]:
    if len(items := value.items()) != count:
        raise value.error(f"{value.name} must be {count} numbers, not {len(items)}")
    return [0.0 if item.is_null or item.content == "NaN" else item.number() for item in items]


def _items(values: Value, route: Route) -> Iterator[_Item]:
    """Yield the simple items, and those that QGroundControl generated for complex ones."""
    for index, value in enumerate(values.items(), 1):
        keys = value.mapping()
        if kind := keys.get("complexItemType"):
            transects = keys.get("TransectStyleComplexItem", value).mapping()
            if "Items" not in transects or not transects["Items"].items():
                raise value.error(
                    f"the {kind.text()!r:.60} item holds no waypoints; "
                    "valid: a survey or corridor scan that was saved with its Items"
                )
            yield from _items(transects["Items"], route)
            continue
        value.mapping(required=("command", "frame", "params"))
        if "coordinate" in keys:
            params = _numbers(keys["params"], 4) + _numbers(keys["coordinate"], 3)
        else:
            params = _numbers(keys["params"], 7)
        if "autoContinue" in keys and not keys["autoContinue"].switch():
            route.remark("ignoring autoContinue: the mission does not pause", value.place)
        number = keys["doJumpId"].integer() if "doJumpId" in keys else index
        yield _Item(number, keys["command"].integer(), keys["frame"].integer(), params, value.place)


def _in_order(items: list[_Item]) -> Iterator[_Item]:
    """Yield the items as they are carried out. A jump that is used up stays so."""
    indexes = {item.number: index for index, item in reversed(list(enumerate(items)))}
    jumps: Counter[int] = Counter()
    index = 0
    for _ in range(len(items) + _MOST_STEPS):
        if index == len(items):
            return
        item, index = items[index], index + 1
        target, repeats = item.params[:2]
        if item.command != _JUMP:
            yield item
        elif repeats < 0:
            raise item.error("jumps for ever; give it a number of repeats")
        elif target not in indexes:
            raise item.error(f"jumps to item {target:g}, which the plan does not have")
        elif jumps[index] < repeats:
            jumps[index] += 1
            index = indexes[int(target)]
    raise items[jumps.most_common(1)[0][0] - 1].error(f"repeats over {_MOST_STEPS} items")


def _visit(item: _Item, speed: float | None, route: Route) -> None:
    hold, _, _, compass, latitude, longitude, z = item.params
    if item.frame not in _RELATIVE_FRAMES + _OTHER_GLOBAL_FRAMES:
        raise item.error(f"is in frame {item.frame}; valid: a frame of latitude and longitude")
    if item.frame in _OTHER_GLOBAL_FRAMES and z > 0:
        route.remark("ignoring altitudes above sea level or terrain", item.place)
    if item.command == _LOITER_TURNS:
        route.remark("ignoring a loiter's turns: the route goes through its centre", item.place)
    wait = hold if item.command in _HOLDING else 0.0
    has_yaw = compass and item.command in (_WAYPOINT, _LOITER)
    yaw = route.origin.to_yaw(compass) if has_yaw and route.origin else None
    if latitude or longitude or (item.command == _WAYPOINT and route.is_near(0, 0)):
        x, y = route.locate(latitude, longitude, item.place)
        route.add(Waypoint(x, y, z, yaw, speed, wait), item.place)
    else:  # MAVLink's way to say "where the vehicle is".
        _stay(item, z, yaw, wait, route)


def _stay(item: _Item, z: float | None, yaw: float | None, wait: float, route: Route) -> None:
    """Dive, turn or wait at the last waypoint."""
    is_move = (z or 0) < 0 or yaw is not None
    if not route.waypoints:
        if is_move:
            raise item.error("has no position, and follows no waypoint; give it one")
        route.remark("ignoring takeoffs and waits before the first waypoint", item.place)
    elif is_move:
        route.add(route.waypoints[-1]._replace(z=z, yaw=yaw, wait=wait), item.place)
    else:
        last = route.waypoints.pop()
        route.add(last._replace(wait=last.wait + wait), item.place)
