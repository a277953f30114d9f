import json
import math
import os
import random
import re

import numpy as np
import pytest
import yaml
from PIL import Image

from simrig_core import InputError
from simrig_footprint import Circle, Hitch, read_footprint, read_map, read_obstacles, read_path

BODIES = """\
padding: 0.05
bodies:
  - {name: tug, rectangle: {length: 2, width: 1, x: 1, yaw: 90deg}}
  - {name: mast, circle: {radius: 0.2}, y: 1}
  - {name: cart, polygon: [[1, 0], [0, 1], [0, 0]], hitch: {x: -0.3, drawbar: 1.2, max_angle: 1}}
"""
OBSTACLES = """\
circles: [[1, 2, 0.5], {name: post, x: 3, y: 4, radius: 0}]
polygons: [[[0, 0], [1, 0], [0, 1]], {name: wall, points: [[0, 0], [2, 0], [0, 2]]}]
"""
MAP = {"resolution": 1, "origin": [0, 0, 0], "negate": 0, "occupied_thresh": 0.65}
ALIAS_BOMB = "k0: &k0 [1]\n" + "".join(
    f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(9)
)


@pytest.fixture
def write(tmp_path):
    def write(text, name="file.yaml"):
        (tmp_path / name).unlink(missing_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def cells_of(write, tmp_path):
    def cells_of(pixels, dtype=np.uint8, **keys):
        Image.fromarray(np.array(pixels, dtype=dtype)).save(tmp_path / "map.png")
        text = yaml.dump({"image": "map.png", "free_thresh": 0.196, **MAP, **keys})
        return read_map(write(text)).cells.tolist()

    return cells_of


def nav2(**costmaps):
    return yaml.dump({name: {name: {"ros__parameters": keys}} for name, keys in costmaps.items()})


def message(*poses):
    stamped = [
        {
            "pose": {
                "position": {"x": x, "y": y, "z": 0},
                "orientation": {"x": 0, "y": 0, "z": math.sin(yaw / 2), "w": math.cos(yaw / 2)},
            }
        }
        for x, y, yaw in poses
    ]
    return yaml.dump({"header": {"frame_id": "map"}, "poses": stamped}) + "---\n"


def test_bodies_with_offsets_and_a_hitch(write):
    footprint = read_footprint(write(BODIES))
    tug, mast, cart = footprint.bodies
    assert tug.shape.points.min(axis=0) == pytest.approx([0.5, -1])
    assert (mast.shape, cart.hitch) == (Circle(0, 1, 0.2), Hitch(1.2, -0.3, 1))
    assert footprint.padding == 0.05


def test_a_max_angle_that_can_only_be_degrees_is_read_so_with_a_warning(write):
    with pytest.warns(UserWarning, match="write 60deg"):
        footprint = read_footprint(write(BODIES.replace("max_angle: 1", "max_angle: 60")))
    assert footprint.hitches[0].max_angle == math.radians(60)


@pytest.mark.parametrize("outline", ["[ [1,0], [0 1],\t[-1, 0] ]", [[1, 0], [0, 1], [-1, 0]]])
def test_a_nav2_polygon_wins_over_the_radius(write, outline):
    footprint = read_footprint(write(nav2(local_costmap={"footprint": outline, "robot_radius": 2})))
    assert footprint.bodies[0].shape.points.tolist() == [[1, 0], [0, 1], [-1, 0]]
    assert footprint.padding == 0.01


def test_of_two_costmaps_the_global_one_counts_unless_the_other_is_picked(write):
    radii = {"robot_radius": 1, "footprint": "[]"}, {"robot_radius": 2}
    file = write(nav2(local_costmap=radii[0], global_costmap=radii[1]))
    with pytest.warns(UserWarning, match="footprints differ"):
        assert read_footprint(file).bodies[0].shape.radius == 2
    assert read_footprint(file, "local_costmap").bodies[0].shape.radius == 1


def test_obstacles_are_named(write):
    shapes = read_obstacles(write(OBSTACLES))
    assert list(shapes) == ["circle 1", "post", "polygon 1", "wall"]
    from_csv = read_obstacles(write("Radius;X;Y\n0,5;1;2\n", "posts.csv"))
    assert from_csv == {"circle 1": shapes["circle 1"]}


def test_a_csv_path_has_headings_if_it_has_their_column(write):
    assert not read_path(write("x,y\n0,0\n0,1", "path.csv")).has_headings
    path = read_path(write("x,y,yaw_deg\n0,0,90", "path.csv"))
    assert (path.has_headings, path.poses[0, 2]) == (True, math.pi / 2)
    with pytest.warns(UserWarning, match=":2: yaw 90 is read as radians"):
        read_path(write("x,y,yaw\n0,0,90", "path.csv"))


@pytest.mark.parametrize(
    ("poses", "has_headings"),
    [
        ([(0, 0, 0), (0, 1, 0), (0, 2, 0)], False),
        ([(0, 0, 0), (0, 1, 0), (0, 2, 1)], False),
        ([(0, 0, 0), (0, 1, 1), (0, 2, 1)], True),
        ([(0, 0, 0), (0, 0, 1)], True),
        ([(0, 0, 0), (1, 0, 0), (1, 0, 1)], True),
    ],
)
def test_a_goals_yaw_alone_does_not_give_a_message_headings(write, poses, has_headings):
    path = read_path(write(message(*poses)))
    assert path.has_headings == has_headings
    assert path.poses == pytest.approx(np.array(poses))


def test_map_modes(cells_of):
    assert cells_of([[0, 205, 254], [254, 254, 254]]) == [[0, 0, 0], [100, -1, 0]]
    assert cells_of([[0, 128, 255]], negate=True) == [[0, -1, 100]]
    assert cells_of([[0, 147, 255]], mode="Scale") == [[100, 50, 0]]
    assert cells_of([[0, 99, 100, 101]], mode="raw", negate=1) == [[0, 99, 100, -1]]


def test_map_images(cells_of):
    assert cells_of([[(0, 0, 0, 255), (0, 0, 0, 254), (255, 255, 255, 255)]]) == [[100, -1, 0]]
    assert cells_of([[0, 32768, 65535]], dtype=np.uint16) == [[100, -1, 0]]
    assert cells_of([[51, 204]], occupied_thresh=0.8, free_thresh=0.2) == [[100, 0]]


def test_the_savers_unknown_grey_loads_as_free_with_a_warning(cells_of):
    with pytest.warns(UserWarning, match="1 cells of grey 205"):
        assert cells_of([[0, 205, 254]], free_thresh=0.25) == [[100, 0, 0]]


@pytest.mark.parametrize(
    ("image", "problem"),
    [("P5 9 9 255 ab", "damaged"), ("text", "not a PGM"), ("P5 99999 99999 255 ", "the limit")],
)
def test_a_bad_image_is_named(write, image, problem):
    write(image, "map.pgm")
    with pytest.raises(InputError, match=f"map.pgm: .*{problem}"):
        read_map(write(yaml.dump({"image": "map.pgm", "free_thresh": 0.1, **MAP})))


@pytest.mark.parametrize(
    ("read", "text", "problem"),
    [
        (read_footprint, "", "expected the key 'bodies'"),
        (read_footprint, "bodies: []", "at least one body"),
        (read_footprint, "version: 2\n" + BODIES, "reads version 1"),
        (read_footprint, BODIES.replace("length", "lenght"), ":3: unknown key 'lenght'"),
        (read_footprint, BODIES.replace("0.2", ".nan"), ":4: radius must be a finite"),
        (read_footprint, BODIES.replace("[0, 0]", "[1, 1], [0, 0]"), ":5: .*cross itself"),
        (read_footprint, nav2(a={"footprint": "[[0, 0], [1, 1]]"}), "at least 3"),
        (read_footprint, nav2(a={"footprint": "[[0, 0", "robot_radius": 1}), "list of points"),
        (read_footprint, nav2(a={"robot_radius": 1}, b={"robot_radius": 2}), "ambiguous"),
        (read_obstacles, "", "expected the key 'circles'"),
        (read_obstacles, "circles: [[0, 0, -1]]", ":1: radius must be at least 0"),
        (read_path, "poses: []", "the path is empty"),
        (read_path, "poses: ['...']", "--full-length"),
        (read_map, "image: a.pgm", "needs the key 'resolution'"),
    ],
)
def test_faults_are_located(write, read, text, problem):
    with pytest.raises(InputError, match=problem):
        read(write(text))


@pytest.mark.parametrize("read", [read_footprint, read_obstacles, read_path, read_map])
@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a: 1\nbodies: 2\na: 3", ":3: duplicate key 'a', first given on line 1"),
        (ALIAS_BOMB, "aliases expand to more than"),
        ("[" * 999 + "]" * 999, "nested more than"),
        ("a: 1\n---\na: 2", "a second YAML document"),
    ],
    ids=["duplicate key", "alias bomb", "depth", "two documents"],
)
def test_every_yaml_reader_has_the_same_guards(write, read, text, problem):
    with pytest.raises(InputError, match=problem):
        read(write(text))


@pytest.mark.parametrize(
    ("read", "name", "limit"),
    [
        (read_footprint, "a.yaml", 1),
        (read_map, "a.yaml", 1),
        *((read, name, 16) for read in (read_obstacles, read_path) for name in ("a.yaml", "a.csv")),
    ],
)
def test_a_file_past_its_size_limit_is_refused(write, read, name, limit):
    os.truncate(file := write("", name), limit * 2**20 + 1)
    with pytest.raises(InputError, match=f"limit of {limit} MiB"):
        read(file)


@pytest.mark.parametrize("seed", range(30))
def test_random_content_is_read_back_however_it_was_saved(tmp_path, seed):
    rng = np.random.default_rng(seed)

    def saved(content):
        text = json.dumps(content) if rng.random() < 0.3 else yaml.dump(content, width=999)
        text = text.replace("\n", rng.choice(["\n", "\r\n", "  # a comment\n\n"]))
        file = tmp_path / f"{rng.integers(10**9)}{rng.choice(['.yaml', '.YML'])}"
        file.write_bytes(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
        return file

    name = str(rng.choice(["on", "007", "Säule 3", "a: b"]))
    scale = 10.0 ** rng.integers(-5, 6)
    points, circle = (scale * rng.uniform(-1, 1, (3, 2))).tolist(), (scale * rng.random(3)).tolist()
    [body] = read_footprint(saved({"bodies": [{"name": name, "polygon": points}]})).bodies
    assert (body.name, body.shape.points.tolist()) == (name, points)
    [body] = read_footprint(saved({"footprint": str(points)})).bodies
    assert body.shape.points.tolist() == points
    content = {"circles": [circle], "polygons": [{"name": name, "points": points}]}
    shapes = read_obstacles(saved(content))
    assert (shapes["circle 1"], shapes[name].points.tolist()) == (Circle(*circle), points)
    poses = rng.uniform(-3, 3, (4, 3))
    path = read_path(saved(next(yaml.safe_load_all(message(*poses.tolist())))))
    assert path.poses == pytest.approx(poses)

    cells = rng.choice([100, -1, 0], rng.integers(1, 9, 2))
    greys = np.select([cells == 100, cells == -1], [0, 205], 254).astype(np.uint8)
    image = f"map.{rng.choice(['pgm', 'png', 'bmp'])}"
    Image.fromarray(greys[::-1]).save(tmp_path / image)
    grid = read_map(saved({**MAP, "image": image, "free_thresh": 0.196, "origin": [*points[0], 1]}))
    assert (grid.cells.tolist(), grid.origin) == (cells.tolist(), (*points[0], 1))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_footprint, BODIES),
        (read_footprint, nav2(a={"footprint": "[[1, 0], [0, 1], [0, 0]]", "footprint_padding": 0})),
        (read_obstacles, OBSTACLES),
        (read_path, message((0, 0, 0), (1, 1, 1))),
        (read_map, yaml.dump({"image": "pgm", "free_thresh": 0.1, "mode": "scale", **MAP})),
    ],
    ids=["bodies", "nav2", "obstacles", "path", "map"],
)
def test_a_damaged_file_is_read_or_refused_with_its_name(write, tmp_path, read, text):
    write("P2 # a comment\n2 1 255 0 255", "pgm")
    read(write(text))
    rng, words = random.Random(0), list(re.finditer(r"[\w.]+|\[[^\[\]]*\]", text))
    refusals = []
    for _ in range(300):
        word = rng.choice(words)
        other = rng.choice(["", "[]", "{}", "[[]]", "-1", "0", "1e99", ".nan", "x", "~", "[1, 2]"])
        try:
            read(write(text[: word.start()] + other + text[word.end() :]))
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 100
    assert [text for text in refusals if str(tmp_path) not in text] == []


def test_a_nav2_file_may_repeat_keys_and_the_last_value_counts(write):
    node = "global_costmap:\n  global_costmap:\n    ros__parameters:\n"
    text = f"""planner:\n  ros__parameters: {{rate: 1, rate: 2}}
{node}      robot_radius: 0.5\n      footprint_padding: 0.2\n{node}      robot_radius: 0.25\n"""
    footprint = read_footprint(write(text))
    assert (footprint.bodies[0].shape.radius, footprint.padding) == (0.25, 0.2)
