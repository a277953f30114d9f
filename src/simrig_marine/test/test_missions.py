import json
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest

from simrig_core.errors import InputError
from simrig_marine.missions.earth import Origin
from simrig_marine.missions.reading import read_mission
from simrig_marine.waypoints import FASTEST, MOST_WAYPOINTS, Waypoint

SAMPLES = Path(__file__).parent / "missions"
ORIGIN = Origin(43.095, 5.92, 0.0, 0.0)
PIER, BUOY, MOORING = (43.0951, 5.9202), (43.0956, 5.921), (43.0948, 5.9195)
HERE = (0, 0)


def navsat(origin, x, y):
    """Return the latitude and longitude of a world's (x, y, 0), from WGS84's definition."""
    radius, flattening = 6378137.0, 1 / 298.257223563
    e2 = flattening * (2 - flattening)
    lat, lon = np.radians(origin[:2])
    up = np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    east = np.array([-np.sin(lon), np.cos(lon), 0])
    normal = radius / np.sqrt(1 - e2 * np.sin(lat) ** 2)
    offset = complex(x, y) * np.exp(1j * origin.heading)
    point = up * (normal * np.array([1, 1, 1 - e2]) + origin.elevation)
    point += offset.real * east + offset.imag * np.cross(up, east)
    for _ in range(20):
        normal = radius / np.sqrt(1 - e2 * np.sin(lat) ** 2)
        lat = np.arctan2(point[2] + e2 * normal * np.sin(lat), np.hypot(*point[:2]))
    return math.degrees(lat), math.degrees(math.atan2(point[1], point[0]))


def at(degrees, **fields):
    return Waypoint(*ORIGIN.to_world(*degrees), **fields)


def item(command, *params, to=HERE, z=0, **keys):
    params = [*params, *[0] * (4 - len(params)), *to, z]
    return {"type": "SimpleItem", "command": command, "frame": 3, "params": params, **keys}


def plan(*items, **keys):
    mission = {"items": items, "plannedHomePosition": [*MOORING, 12], "cruiseSpeed": 15}
    return json.dumps({"fileType": "Plan", "version": 1, "mission": mission, **keys}, indent="\t")


@pytest.fixture
def read(tmp_path):
    def read(text, origin=ORIGIN):
        (path := tmp_path / "mission").write_text(text)
        return read_mission(path, origin)

    return read


def test_to_world_undoes_a_navsat_to_the_millimetre():
    uniform = random.Random(1).uniform
    origins = [Origin(uniform(-89, 89), uniform(-180, 180), 0, uniform(-7, 7)) for _ in range(200)]
    for origin in [*origins, Origin(-17, 179.999, 0, 0), Origin(-15.8, -69.4, 3812, 1)]:
        x, y = uniform(-35e3, 35e3), uniform(-35e3, 35e3)
        assert origin.to_world(*navsat(origin, x, y)) == pytest.approx((x, y), abs=1e-4)


def test_to_world_undoes_the_transform_that_gazebo_calls():
    import gz.math7 as gz

    kind = gz.SphericalCoordinates
    earth = kind(kind.EARTH_WGS84, gz.Angle(0.7), gz.Angle(-2.0), 400.0, gz.Angle(0.5))
    fix = earth.position_transform(gz.Vector3d(30e3, -20e3, 0), kind.LOCAL2, kind.SPHERICAL)
    origin = Origin(math.degrees(0.7), math.degrees(-2.0), 400.0, 0.5)
    found = origin.to_world(math.degrees(fix.x()), math.degrees(fix.y()))
    assert found == pytest.approx((30e3, -20e3), abs=1e-4)


@pytest.mark.parametrize("heading", [0, 0.6, -2.5])
def test_compass_north_points_at_a_higher_latitude(heading):
    origin = ORIGIN._replace(heading=heading)
    x, y = origin.to_world(origin.latitude + 0.001, origin.longitude)
    assert origin.to_yaw(0) == pytest.approx(math.atan2(y, x))


def test_every_antipode_is_half_way_round():
    for latitude in range(90):
        assert Origin(latitude, 5).distance(-latitude, -175) == pytest.approx(20_015e3, abs=1e3)


def test_the_stored_file_of_metres_opens():
    assert read_mission(SAMPLES / "metres_v1.csv", None) == (
        (
            Waypoint(20.5, 0, None, math.pi / 2, 1.5, 0),
            Waypoint(20.5, 15.25, -2.5, math.pi, 0.8, 10),
            Waypoint(-5, 15.25, -4, -math.pi / 2, 1.2, 0),
        ),
        (),
    )


def test_the_stored_file_of_degrees_opens():
    waypoints, remarks = read_mission(path := SAMPLES / "degrees_v1.csv", ORIGIN)
    assert waypoints == (at(PIER, speed=1.5), at(BUOY, speed=2), at(MOORING, speed=0.75))
    assert remarks == (f"{path}: ignoring the columns 'name'",)


def test_the_stored_plan_opens():
    waypoints, (remark,) = read_mission(SAMPLES / "survey_v1.plan", ORIGIN)
    assert waypoints == (
        at(PIER, yaw=-math.pi / 2, wait=5),
        at(BUOY, z=-2, speed=1.5),
        at(MOORING, z=-2, speed=1.5),
        at(ORIGIN[:2], speed=1.5),
    )
    assert re.search(r"survey_v1.plan:\d+: ignoring camera commands", remark)


@pytest.mark.parametrize(
    ("text", "waypoint"),
    [
        ("3,4", Waypoint(3, 4)),
        ("3 4 -1", Waypoint(3, 4, -1)),
        ("Y (m);X (m);Wait (s)\n4,5;3;2", Waypoint(3, 4.5, wait=2)),
        ("# converted from lat and lon\nx,y,yaw\n3,4,1", Waypoint(3, 4, yaw=1)),
        ("x,y\n43.0951,15\n# not lat, lon", Waypoint(43.0951, 15)),
        ("lng,lat,altitude\n5.9202,43.0951,0", at(PIER)),
        ("2025-06-01\n\nlat,lon\n43.0951,5.9202", at(PIER)),
        ("# lat, long\n43.0951, 5.9202", at(PIER)),
        ("LAT LON DEPTH\n43.0951 5.9202 3", at(PIER, z=-3)),
        ("Latitude [°],Longitude (decimal degrees)\n43.0951,5.9202", at(PIER)),
    ],
)
def test_csv_is_read_as_people_write_it(read, text, waypoint):
    assert read(text) == ((waypoint,), ())


def test_a_depth_of_zero_means_the_surface_only_after_a_dive(read):
    waypoints, _ = read("x,y,depth\n0,9,0\n1,2,3\n4,5,0")
    assert [each.z for each in waypoints] == [None, -3, 0]


@pytest.mark.parametrize(
    ("items", "waypoints"),
    [
        ([item(16, 0, 0, 0, 0, to=PIER, z=50)], [at(PIER)]),
        ([item(16, 0, 0, 0, math.nan, to=PIER)], [at(PIER)]),
        ([item(16, 0, 0, 0, 90, to=PIER)], [at(PIER, yaw=0)]),
        ([item(82, 3, to=PIER)], [at(PIER, wait=3)]),
        ([item(19, 20, 0, 5, 1, to=PIER)], [at(PIER, wait=20)]),
        ([item(18, 2, to=PIER), item(31, 1, to=BUOY, z=-3)], [at(PIER), at(BUOY, z=-3)]),
        ([item(17, to=PIER), item(16, to=BUOY)], [at(PIER)]),
        ([item(22, 15), item(21, to=PIER), item(20)], [at(PIER), at(MOORING)]),
        ([item(16, 1, to=PIER), item(93, 2), item(19, 4), item(112, 8)], [at(PIER, wait=7)]),
        ([item(16, to=PIER), item(16, z=-5)], [at(PIER), at(PIER, z=-5)]),
        ([item(16, params=[2, 0, 0, 0], coordinate=[*PIER, -1])], [at(PIER, z=-1, wait=2)]),
        (
            [item(178, 0, 2), item(178, 1, -1), item(178, 2, 9), item(20), item(178, 1, -2)] * 2,
            [at(MOORING, speed=2)] * 2,
        ),
        ([item(178, 1, 2), item(178, 1, -2), item(20)], [at(MOORING)]),
        (
            [item(20), item(16, to=PIER, doJumpId=7), item(16, to=BUOY), item(177, 7, 2), item(20)],
            [at(MOORING), *[at(PIER), at(BUOY)] * 3, at(MOORING)],
        ),
        ([item(177, 3, 1), item(16, to=PIER), item(16, to=BUOY)], [at(BUOY)]),
    ],
)
def test_a_plans_items_are_followed(read, items, waypoints):
    assert list(read(plan(*items)).waypoints) == waypoints


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("x,y,z\n1,2,3\n4,5,6", ":2: ignoring heights"),
        ("x,y,yaw\n1,2,90", "name the column yaw_deg"),
        ("x,y,yaw,heading\n1,2,0,90", "ignoring the columns 'heading'"),
        ("x,y,lat,lon\n1,2,43.0951,5.9202", "ignoring the columns 'x', 'y'"),
        ("X,Y\n5.9202,43.0951", "look like degrees, but are read as metres"),
        (plan(item(20), item(203), item(2000)), "ignoring camera commands"),
        (plan(item(20), geoFence={"circles": [{}], "version": 2}), "ignoring the fence"),
        (plan(item(20), rallyPoints={"points": [[*PIER, 0]]}), "ignoring the rally points"),
        (plan(item(93, 5), item(20)), "before the first waypoint"),
        (plan(item(18, 2, to=PIER)), "ignoring a loiter's turns"),
        (plan(item(16, to=PIER, z=569, frame=0)), "above sea level"),
        (plan(item(20, autoContinue=False)), "does not pause"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_ignored_gets_one_remark(read, text, remark):
    (found,) = read(text).remarks
    assert remark in found


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("x,y", "no waypoint"),
        ("1,2\n" * (MOST_WAYPOINTS + 1), f"at most {MOST_WAYPOINTS} waypoints"),
        ("x,y\n1,nan", ":2: y must be a finite number"),
        ("x,y\n2e6,0", "over 1000000 m"),
        ("x,y,speed\n1,2,0", "speed must be above 0"),
        (f"x,y,speed\n1,2,{FASTEST + 1}", "at most 100 m/s, not 101"),
        ("x,y,wait\n1,2,-1", "wait must be from 0"),
        ("x,y,z,depth\n1,2,0,0", "z and depth; keep one"),
        ("x,y,yaw,yaw_deg\n1,2,0,0", "yaw and yaw_deg; keep one"),
        ("x,y,Heading (deg)\n1,2,90", "may be a compass's or a yaw"),
        ("north,east\n1,2", "x, y.*latitude, longitude"),
        ("43.0951,5.9202", "look like degrees"),
        ("5.9202,43.0951", "look like degrees"),
        ("-33.7227,150.6740\n-33.7221,150.6745", "look like degrees"),
        ("lat,lon\n44.095,5.92", r"111\.2 km from .* 43\.095, 5\.92.* km; the argument origin:="),
        ("lat,lon\n-43.095,-174.08", r"is 200\d\d\.\d km from"),
        ("lat,lon\n5.92,43.095", "look swapped"),
        ("lat,lon\n4305.7,555.2", "not on Earth"),
        ("QGC WPL 110\n", "save it as a .plan"),
        ('{\n"fileType": }', ":2: not valid JSON"),
        ('{"a":' * 100_000, "nested too deeply"),
        (plan(item(20), version=2), "version must be at most 1, not 2"),
        (plan(item(203)), "no waypoint"),
        (plan(item(20), item(176)), r"item 2 \(command 176\) cannot be followed"),
        (plan(item(20), item(177, 1, -1)), "item 2 .* for ever"),
        (plan(item(20), item(177, 9, 1)), "jumps to item 9"),
        (plan(item(20), item(177, 2, 1e15)), "item 2 .* repeats over"),
        (plan(item(20), item(177, 1, 1e15)), "at most 10000 waypoints"),
        (plan(item(20), item(93, -1, 12)), "time of day"),
        (plan(item(16, z=-3)), "has no position"),
        (plan(item(16, to=(5, 5), frame=1)), "is in frame 1"),
        (plan(item(16, params=[0] * 6)), "params must be 7 numbers"),
        (plan({"complexItemType": "StructureScan"}), "'StructureScan' item holds no waypoints"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named(read, text, problem):
    with pytest.raises(InputError, match=problem):
        read(text)


def test_a_waypoint_may_lie_at_latitude_and_longitude_zero(read):
    text = plan(item(22), item(16, to=(0, 0)))
    assert read(text, Origin(0, 0, 0, 0)).waypoints == (Waypoint(0, 0),)


@pytest.mark.parametrize("name", ["degrees_v1.csv", "survey_v1.plan"])
def test_degrees_need_a_world_that_is_on_earth(name):
    with pytest.raises(InputError, match="no <spherical_coordinates>"):
        read_mission(SAMPLES / name, None)


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_a_damaged_file_is_refused_or_within_bounds(sample, tmp_path):
    rng = random.Random(7)
    junk = b'null [] {} [[]] "" true NaN 1e999 1e308 -1e308 -1 0 17 20 93 177 178 \xff \0 " , \n'
    path = tmp_path / sample.name
    for _ in range(1000):
        pieces = re.findall(rb'"\w+"|\[[^][{}]*\]|[-\w.]+|\s+|.', sample.read_bytes())
        for _ in range(rng.randint(1, 2)):
            index = rng.randrange(len(pieces))
            words = pieces[index].split(b",")
            words[rng.randrange(len(words))] = rng.choice([b"", *junk.split(b" "), *pieces[:9]])
            pieces[index] = b",".join(words)
        path.write_bytes(b"".join(pieces[: rng.choice([None, None, None, index])]))
        try:
            waypoints = read_mission(path, ORIGIN).waypoints
        except InputError as error:
            assert sample.name in str(error)  # noqa: PT017 (Damage may also be harmless.)
        else:
            assert all(math.isfinite(value or 0) for point in waypoints for value in point)
