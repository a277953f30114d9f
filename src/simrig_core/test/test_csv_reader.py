import contextlib
import random

import pytest

from simrig_core import csv_reader
from simrig_core.csv_reader import read_csv
from simrig_core.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "table.csv"
        path.unlink(missing_ok=True)  # Overwriting would make the file system flush it.
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_csv(path, ("x", "y"), ("yaw", "yaw_deg"), {"theta": "yaw"})

    return read


@pytest.mark.parametrize("seed", range(200))
def test_every_way_of_saving_a_table_gives_the_same_numbers(read, seed):
    rng = random.Random(seed)
    columns = {name: [round(rng.uniform(-99, 99), 2) for _ in range(4)] for name in ("x", "y")}
    delimiter, quote = rng.choice([",", ", ", ";", "\t", "|"]), rng.choice(["", '"'])
    mark = rng.choice(".,") if delimiter in ";\t" else "."
    order = rng.sample(["x", "y", "note"], 3)
    spell = rng.choice([str, str.upper, "{} (m)".format, "{}_m".format])
    rows = [[spell(name) for name in order]] + [
        ["dock" if name == "note" else str(columns[name][row]).replace(".", mark) for name in order]
        for row in range(4)
    ]
    lines = [delimiter.join(quote + cell + quote for cell in row) for row in rows]
    lines.insert(rng.randrange(6), rng.choice(["", delimiter * 2, "# a comment"]))
    lines.insert(0, rng.choice(["", "Route 7, in x and y", "sep=;"]))
    text = rng.choice(["\n", "\r\n", "\r"]).join(lines)
    assert read(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))).columns == columns


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n",
        "1,5;2",
        "1.5  2",
        "My route\n1.5,2",
        "# x,y\n1.5,2",
        ",x,y\n0,1.5,2",
        "x y\n1.5 2",
    ],
)
def test_headers_and_their_absence(read, text):
    assert read(text).columns == {"x": [1.5], "y": [2]}


def test_optional_columns_go_by_alias_unit_or_position(read):
    assert read("x,y,Theta [rad]\n1,2,3").columns["yaw"] == [3]
    assert read("x,y,Yaw (°)\n1,2,3").columns["yaw_deg"] == [3]
    assert read("1,2,3").columns["yaw"] == [3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("x,y\n1,nan", r":2: y must be a finite number"),
        ("nan,0\n1,2", r":1: x must be a finite number"),
        ("1,2o\n1,2", r":1: expected a header"),
        ("x,y\n#REF!,2\n1,2", r":2: x must be"),
        ("x,y\n1,5,2,5", r":2: 4 values.*decimal commas"),
        ("x,y\n1", r":2: this row has no value for y"),
        ("x,y,X\n1,2,3", "duplicate column"),
        ("x,y,yaw,theta\n1,2,3,4", "duplicate column"),
        ("x (mm),y (mm)\n1,2", "in metres"),
        ("x,y,yaww\n1,2,3", "did you mean 'yaw'"),
        ("x;y\n1.500;2,5", "ambiguous numbers"),
        ("x\ty\n1,500\t2", "decimals or thousands"),
        ('x,y\n1,"2\n', "quoted value"),
        ("1," * 6000, "a line of over"),
    ],
)
def test_faults_and_ambiguities_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_file_past_the_limit_is_refused(read):
    with pytest.raises(InputError, match="limit of 16 MiB"):
        read(b"1,2\n" * (csv_reader.MAX_BYTES // 4 + 1))


def test_noise_gives_a_whole_table_or_an_input_error(read):
    rng, tables = random.Random(0), 0
    pieces = [*',;\t|"# \n\n\nxy.-e', "1", "2.5", "x,y\n", "1,2\n", "yaw"]
    for _ in range(3000):
        with contextlib.suppress(InputError):
            table = read("".join(rng.choices(pieces, k=rng.randrange(12))))
            assert len(table.columns["x"]) == len(table.columns["y"]) == len(table.lines)
            tables += 1
    assert tables > 50
