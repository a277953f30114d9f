import contextlib
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simrig_core.errors import InputError
from simrig_core.yaml_reader import parse_yaml
from simrig_dance.dance import Dance
from simrig_dance.dance_file import MAX_BYTES, parse_dance, read_dance
from simrig_dance.fit import check_joints, check_limits
from simrig_dance.player import Player
from simrig_description.model.kinematics import Joint

RAMP = "tracks: {a: [[1, 0], [3, 2]]}"
SEEDED = settings(derandomize=True, database=None, deadline=None)
MS = 1_000_000


def dance(text, units="radians"):
    return parse_dance(parse_yaml(f"units: {units}\n{text}", "dance.yaml"))


def test_a_joint_rests_outside_its_keyframes_and_is_linear_between_them():
    ramp = dance(f"loop: false\n{RAMP}")
    assert [ramp.at(time)[0] for time in (0, 1, 1.5, 3, 9)] == [0, 0, 0.5, 2, 2]


def test_a_smooth_dance_starts_and_stops_gently():
    ramp = dance(f"interpolation: smooth\nloop: false\n{RAMP}")
    assert ramp.at(2) == [1]
    assert ramp.at(1.001)[0] / 0.001 < 0.01
    assert (2 - ramp.at(2.999)[0]) / 0.001 < 0.01


def test_degrees_become_radians():
    assert dance("tracks: {a: [[0, -90]]}", "degrees").at(5) == pytest.approx([-math.pi / 2])


def test_the_root_is_in_metres_whatever_the_units_and_counts_towards_the_round():
    bend = dance("version: 2\ntracks: {a: [[0, 0]]}\nroot: {z: [[0, 0], [2, -0.2]]}", "degrees")
    assert (bend.duration, bend.root_at(1)) == (2, [0, 0, -0.1])
    assert Dance.from_text(bend.text()).root_at(3) == [0, 0, -0.1]


def test_speed_scales_the_round_and_the_longest_track_sets_it():
    fast = dance("speed: 2\ntracks: {a: [[0, 0], [4, 4]], b: [[0, 0], [1, 1]]}")
    assert fast.duration == 2
    assert fast.at(1.5) == fast.at(201.5) == [3, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tracks: {}", "at least one joint"),
        ("tracks: {a: []}", "a needs at least one keyframe"),
        ("tracks: {a: [0, 1]}", r"must be \[seconds, position\]"),
        ("tracks: {a: [[0,5, 1]]}", r"must be \[seconds, position\]"),
        ("tracks: {a: [[-1, 0]]}", "0 or more, not -1"),
        ("tracks: {a: [[1, 0], [1, 2]]}", "must rise, but 1 follows 1"),
        ("tracks: {a: [[0, .nan]]}", "finite number"),
        ("tracks: {a: [[0, 1e39]]}", "must stay within"),
        ("tracks:\n  a: []\n  b: []", r"(?s)dance.yaml:3: a .*dance.yaml:4: b "),
        (f"speed: 0\n{RAMP}", "speed must be from 0.001 to 1000, not 0"),
        (f"interpolation: smoth\n{RAMP}", "did you mean 'smooth'"),
        (f"lop: true\n{RAMP}", "did you mean 'loop'"),
        ("version: 3\nmoves: []", "up to version 2, not 3"),
        (f"version: 1\nroot: {{z: [[0, 1]]}}\n{RAMP}", "a root track needs version: 2"),
        (f"root: {{yaw: [[0, 1]]}}\n{RAMP}", "unknown key 'yaw'"),
        (f"root: {{z: [[0, 2000]]}}\n{RAMP}", "z must stay within ±1000"),
    ],
)
def test_a_bad_dance_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        dance(text)


def test_units_are_never_guessed(tmp_path):
    path = tmp_path / "dance.yaml"
    path.write_text(RAMP)
    with pytest.raises(InputError, match="needs the key 'units'"):
        read_dance(path)


def test_an_oversized_file_is_refused(tmp_path):
    path = tmp_path / "dance.yaml"
    path.write_text("#" * (MAX_BYTES + 1))
    with pytest.raises(InputError, match="limit of 2 MiB"):
        read_dance(path)


@SEEDED
@given(
    st.dictionaries(st.floats(0, 1e308), st.floats(-1e6, 1e6), min_size=1, max_size=5),
    st.sampled_from(["linear", "smooth"]),
    st.floats(0.001, 1000),
    st.floats(0, 1e9),
)
def test_a_joint_never_leaves_the_range_of_its_keyframes(keyframes, interpolation, speed, time):
    track = [list(keyframe) for keyframe in sorted(keyframes.items())]
    text = f"interpolation: {interpolation}\nspeed: {speed}\ntracks: {{a: {track}}}"
    (position,) = dance(text).at(time)
    assert min(keyframes.values()) - 1e-6 <= position <= max(keyframes.values()) + 1e-6


@SEEDED
@given(st.integers(0, len(RAMP)), st.text("[]{},:-.0e&*a \n", max_size=4))
def test_a_damaged_file_gives_a_dance_or_an_input_error(index, damage):
    with contextlib.suppress(InputError):
        assert all(map(math.isfinite, dance(RAMP[:index] + damage + RAMP[index + 1 :]).at(2)))


def test_the_player_gives_one_pose_a_tick_and_catches_up_after_a_gap():
    player = Player(dance("tracks: {a: [[0, 0], [1, 100]]}"), 5003 * MS)
    poses = [player.advance(ms * MS) for ms in (5003, 5009, 5010, 5010, 5507, 3_605_250)]
    assert poses == [[0], None, [1], None, [50], [25]]


def test_the_player_starts_again_when_time_goes_back():
    player = Player(dance("tracks: {a: [[0, 0], [1, 100]]}"), 5300 * MS)
    assert player.advance(5800 * MS) == [50]
    assert player.advance(20 * MS) == [2]


def test_a_dance_with_no_loop_ends_on_its_last_keyframe():
    player = Player(dance(f"loop: false\n{RAMP}"), 0)
    player.advance(2990 * MS)
    assert not player.is_over
    assert player.advance(3400 * MS) == [2]
    assert player.is_over


def test_a_sliding_joint_takes_metres_and_never_degrees():
    lift = [Joint("a", "prismatic", "base", "fork", lower=0, upper=1.5)]
    with pytest.raises(InputError, match="a slides, so it takes metres"):
        check_joints(dance(RAMP, "degrees"), lift)
    with pytest.raises(InputError, match=r"a is at 2 at 3 s, but its limits are 0 to 1\.5 metres"):
        check_limits(dance(RAMP), lift)


def test_a_file_of_each_version_opens_whole():
    first, second = (read_dance(Path(__file__).with_name(f"version_{n}.yaml")) for n in (1, 2))
    assert (first.smooth, first.loop, first.speed, first.root) == (True, False, 2, {})
    assert first.at(0.125) == second.at(0.125) == pytest.approx([math.radians(12.5), 0])
    assert second.root_at(0.25) == pytest.approx([0.01, 0, -0.05])
