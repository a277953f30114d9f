import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simrig_walker.keys import HeldKeys, split_keys


def held(*presses):
    keys = HeldKeys()
    for key, time in presses:
        keys.press(key, time)
    return keys


@pytest.mark.parametrize(
    "typed", [b"\x1b[A\x1b[B\x1b[D\x1b[C", b"\x1bOA\x1bOB\x1bOD\x1bOC", b"wsAd"]
)
def test_arrows_in_both_terminal_modes_and_letters_are_read(typed):
    assert split_keys(typed) == (["up", "down", "left", "right"], b"")


def test_other_keys_are_ignored_even_if_their_sequence_ends_in_a_known_letter():
    assert split_keys(b"x\n\x1bOQ\x1bOS\x1b[15~\xc3\xa4") == ([], b"")


@settings(derandomize=True, database=None)
@given(
    st.lists(st.sampled_from([b"\x1b[A", b"\x1b[1;5D", b"\x1bOQ", b" ", b"q"])), st.integers(0, 40)
)
def test_input_may_arrive_in_pieces(presses, cut):
    typed = b"".join(presses)
    first, unfinished = split_keys(typed[:cut])
    assert first + split_keys(unfinished + typed[cut:])[0] == split_keys(typed)[0]


@pytest.mark.parametrize(
    ("key", "direction"), [("up", (1, 0)), ("down", (-1, 0)), ("left", (0, 1)), ("right", (0, -1))]
)
def test_a_press_lasts_until_the_terminal_would_repeat_it(key, direction):
    assert held((key, 0)).direction(0.66) == direction
    assert held((key, 0)).direction(0.8) == (0, 0)


def test_a_repeating_key_ends_soon_after_its_release():
    keys = held(("up", 0), ("up", 0.5), ("up", 0.53))
    assert (keys.direction(0.6), keys.direction(0.8)) == ((1, 0), (0, 0))


def test_a_turn_curves_a_walk_but_does_not_revive_one():
    assert held(("up", 0), ("left", 0.3)).direction(0.4) == (1, 1)
    assert held(("up", 0), ("left", 2)).direction(2.1) == (0, 1)


def test_space_stops_at_once():
    assert held(("up", 0), ("left", 0.1), ("stop", 0.2)).direction(0.2) == (0, 0)
