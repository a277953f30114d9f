import pytest

from simrig import InputError
from simrig.sweep.grid import combinations, parse_grid


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0:20:1", list(range(20))),
        ("2:5", [2, 3, 4]),
        ("3:-3:-2", [3, 1, -1]),
        ("0:0.8:0.1", [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        ("1:1.3:0.1", [1.0, 1.1, 1.2]),  # numpy's arange has a fourth.
        ("0:2:1,10, 1,1.5e3", [0, 1, 10, 1500.0]),
        ("calm,rough sea,True,1,90deg,a=b", ["calm", "rough sea", True, 1, "90deg", "a=b"]),
        ("\"8,0\",'007','12:30',it's,''", ["8,0", "007", "12:30", "it's", ""]),
        ("[8,0], [0, -8.5],[]", [[8, 0], [0, -8.5], []]),
        ("package://boats/a.yaml", ["package://boats/a.yaml"]),
        ("18446744073709551615", [2**64 - 1]),
    ],
)
def test_values_and_their_types(text, values):
    assert repr(parse_grid([f"x={text}"])) == repr({"x": values})


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("wind", "expected NAME=VALUES"),
        ("wind:=3", "expected NAME=VALUES"),
        ("wind=", "expected a number"),
        ("wind=1,,2", "at ',2'"),
        ("wind=1,", "after '1,'"),
        ("wind=[1,2", r"at '\[1,2'"),
        ("wind='a", "quoted text"),
        ("wind=1e999", "finite"),
        ("wind=0:20:0", "no values"),
        ("wind=5:0:1", "no values"),
        ("wind=0:1:0,5", "no values"),
        ("wind=0:x:1", "finite number, not 'x'"),
        ("wind=:5", "finite number, not ''"),
        ("wind=0:1:2:3", "START:STOP:STEP"),
        ("wind=0:1e30:1", "limit"),
        ("a=0:1000 b=0:1000", "1000000 trials"),
        ("a=1 a=2", "given twice"),
    ],
)
def test_bad_values_are_refused(words, problem):
    with pytest.raises(InputError, match=problem):
        parse_grid(words.split())


def test_every_combination_comes_once():
    trials = combinations(parse_grid(["a=1,2", "b=x,y"]))
    assert [f"{each['a']}{each['b']}" for each in trials] == ["1x", "1y", "2x", "2y"]
