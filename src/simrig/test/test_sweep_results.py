import csv
import itertools
import math

import pytest

from simrig import InputError, SimrigError
from simrig.sweep.plot import draw, write_plot
from simrig.sweep.results import Results


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.csv"


def cells(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))


def test_the_file_does_not_depend_on_the_order_in_which_trials_end(tmp_path):
    ends = [(10, {"late": 1, "y": 2}, ""), (9, {"y": 0.1}, ""), (-1, {}, "sank")]
    for number, order in enumerate(itertools.permutations(ends)):
        results = Results(path := tmp_path / f"{number}.csv", ["x"])
        for x, returned, failure in order:
            results.add({"x": x}, returned, failure)
        assert path.read_text() == "x,trial_status,y,late\n-1,sank,,\n9,ok,0.1,\n10,ok,2,1\n"


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1", "007", "1/2", "TRUE", "'a", "[1]"]
)
def test_text_that_a_spreadsheet_would_interpret_stays_text_and_is_found_again(path, text):
    Results(path, ["x"]).add({"x": text}, {"y": text, "=name": -1.5, "word": "calm"})
    assert cells(path) == [
        ["x", "trial_status", "y", "'=name", "word"],
        [f"'{text}", "ok", f"'{text}", "-1.5", "calm"],
    ]
    assert Results(path, ["x"]).status({"x": text}) == "ok"


def test_values_that_look_alike_have_a_row_each(path):
    values = [1, "1", True, "true", [1], "[1]", "'1", "", 2**63, 2**63 + 1]
    for index, value in enumerate(values):
        Results(path, ["x"]).add({"x": value}, {"index": index})
    results = Results(path, ["x"])
    assert [int(results.row({"x": value})["index"]) for value in values] == list(range(10))


def test_no_result_makes_the_file_unreadable(path):
    odd = {"nul": "a\0b", "half": "a\udc80", "lines": 'a\r"b",\nc', "long": [0.5] * 50_000}
    Results(path, ["x"]).add({"x": 1}, odd)
    before = path.read_text()
    Results(path, ["x"]).add({"x": 2}, {})
    assert path.read_text() == before + "2,ok,,,,\n"


def test_a_result_may_repeat_a_parameter_but_not_change_it(path):
    results = Results(path, ["x"])
    for x, returned in enumerate([{"x": 0, "y": 1}, {"x": 5}, {"trial_status": "ok"}]):
        results.add({"x": x}, returned)
    assert cells(path)[1:] == [
        ["0", "ok", "1"],
        ["1", "the result 'x' has the name of another column", ""],
        ["2", "the result 'trial_status' has the name of another column", ""],
    ]


def test_a_file_that_a_spreadsheet_saved_is_resumed_with_all_that_it_holds(path):
    lines = ["b,a,trial_status,y,note,", "TRUE,1E-05,ok,3,=D2*2,", ",,,,,", "FALSE,2,sank,,café"]
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    results = Results(path, ["a", "b"])
    assert results.status({"a": 0.00001, "b": True}) == "ok"
    assert results.status({"a": 2.0, "b": False}) == "sank"
    assert not results.status({"a": 2.0, "b": True})
    results.add({"a": 2.0, "b": False}, {"z": 7, "y": 4})
    assert path.read_text().splitlines() == [
        "b,a,trial_status,y,note,z",
        "false,2.0,ok,4,café,7",
        "TRUE,1E-05,ok,3,=D2*2,",
    ]


def test_a_note_that_is_saved_during_the_sweep_stays(path):
    results = Results(path, ["x"])
    results.add({"x": 1}, {})
    results.add({"x": 2}, {})
    path.write_text("x,trial_status,note\n1,ok,odd\n")  # From an editor that had not seen row 2.
    results.add({"x": 3}, {})
    assert path.read_text() == "x,trial_status,note\n1,ok,odd\n2,ok,\n3,ok,\n"


def test_a_link_stays_a_link(path):
    path.symlink_to(target := path.with_name("target.csv"))
    Results(path, ["x"]).add({"x": 1}, {})
    assert target.read_text() == "x,trial_status\n1,ok\n"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("x,y\n1,2\n", ":1: not this sweep's"),
        ("x,seed,trial_status\n1,2,ok\n", ":1: not this sweep's"),
        ("x;trial_status\n0,5;ok\n", "commas between them"),
        ("x,trial_status,y,y\n", "two columns have the heading 'y'"),
        ("x,trial_status\n1,ok\n1.0,ok\n", ":3: the same parameters as on line 2"),
        ("x,trial_status\n1,ok,note\n", ":2: 3 cells, but 2 headings"),
        ('x,trial_status\n"0,5",ok\n', ":2: x must be a plain number.* not '0,5'"),
        ('x,trial_status\n1,"ok\n2,ok\n', "not CSV"),
    ],
)
def test_another_file_is_refused(path, text, problem):
    path.write_text(text)
    with pytest.raises(InputError, match=problem):
        Results(path, ["x"])


def filled(path, grid):
    results = Results(path, ["x", "seed"])
    for x, seed in itertools.product(*grid.values()):
        if (x, seed) == (2, 0):
            results.add({"x": x, "seed": seed}, {}, "sank")
        else:
            results.add({"x": x, "seed": seed}, {"$y^$": 10 * x + seed, "word": "calm"})
    return results


def test_the_plot_has_a_line_for_each_other_value_and_a_gap_for_a_failure(path):
    grid = {"x": [3, 1, 2], "seed": [0, 1]}
    results = filled(path, grid)
    (axes,) = draw(results, grid, "x").axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("x", "$y^$")
    assert {line.get_label(): str(line.get_xydata().tolist()) for line in axes.lines} == {
        "seed=0": str([[1.0, 10.0], [2.0, math.nan], [3.0, 30.0]]),
        "seed=1": str([[1.0, 11.0], [2.0, 21.0], [3.0, 31.0]]),
    }
    write_plot(picture := path.with_name("plot.PNG"), results, grid, "x")
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_too_many_lines_become_points_and_their_mean(path):
    grid = {"x": [0, 1], "seed": list(range(11))}
    points, mean = draw(filled(path, grid), grid, "x").axes[0].lines
    assert len(points.get_xdata()) == 22
    assert (mean.get_label(), list(mean.get_ydata())) == ("mean over seed", [5, 15])


def test_a_plot_of_no_numbers_is_an_error(path):
    grid = {"x": [2], "seed": [0]}
    with pytest.raises(SimrigError, match="nothing to plot"):
        draw(filled(path, grid), grid, "x")
