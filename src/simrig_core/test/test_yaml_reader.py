import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from simrig_core.errors import InputError
from simrig_core.yaml_reader import parse_yaml, read_yaml

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=200)
SAMPLE = "# Größe\nname: on\nsize: 1e-3\nlist: [1, 2]\n"

words = st.text("abc xyzé:#-'\"", min_size=1).map("w{}".format)
documents = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.floats(-1e9, 1e9) | words,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4),
    max_leaves=20,
)


@SEEDED
@given(documents, st.booleans())
def test_it_reads_what_pyyaml_writes(document, flow):
    assert parse_yaml(yaml.safe_dump(document, default_flow_style=flow), "f").plain() == document


@SEEDED
@given(st.text("ab1 :-[]{},&*!|>?#'\"\n\t<%\0", max_size=40))
def test_any_text_gives_a_value_or_an_error_that_names_the_file(text):
    try:
        parse_yaml(text, "f.yaml").plain()
    except InputError as error:
        assert str(error).startswith("f.yaml")  # noqa: PT017


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_it_takes_files_as_editors_save_them(tmp_path, encoding, newline):
    (path := tmp_path / "f.yaml").write_bytes(SAMPLE.replace("\n", newline).encode(encoding))
    keys = read_yaml(path).mapping()
    assert (keys["name"].text(), keys["size"].number()) == ("on", 0.001)
    assert keys["list"].place.line == 4


def bomb():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["l0: &l0 [a]", *levels])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "f:3: duplicate key 'a', first given on line 1"),
        (bomb(), "aliases expand to more than"),
        ("a: &a [*a]", "names no finished anchor"),
        ("[" * 1000, "nested more than 64"),
        ("a:\n\tb: 1", "f:2: .*spaces, not tabs"),
        ("a:\xa01\nb: 2", "line 1: that is a no-break space"),
        ("```yaml\na: 1\n```", "line 1: delete the ``` lines"),
        ("a: 1\n---\nb: 2", "f:3: a second YAML document"),
    ],
    ids=["duplicate", "bomb", "cycle", "deep", "tab", "no-break space", "fence", "two documents"],
)
def test_it_refuses(text, message):
    with pytest.raises(InputError, match=message):
        parse_yaml(text, "f")


def test_it_refuses_a_file_past_the_size_limit_without_reading_it_all():
    with pytest.raises(InputError, match="larger than the limit of 16 MiB"):
        read_yaml("/dev/zero")


def test_merged_keys_give_way_to_a_mappings_own():
    keys = parse_yaml("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", "f").plain()
    assert keys["b"] == {"x": 1, "y": 3}


def test_every_wrong_key_is_reported_with_the_valid_ones():
    with pytest.raises(InputError) as caught:
        parse_yaml("nam: a\nsise: 1", "f").mapping(("name", "size"), required=("size",))
    assert str(caught.value).splitlines() == [
        "f:1: unknown key 'nam' (did you mean 'name'?); valid: name, size",
        "f:2: unknown key 'sise' (did you mean 'size'?); valid: name, size",
        "f:1: the file needs the key 'size'",
    ]


@pytest.mark.parametrize("text", [".nan", "inf", "1e999", "0,5", "1_000", "[1]", ""])
def test_a_number_is_finite_and_plain(text):
    with pytest.raises(InputError, match="f:1: size must be"):
        parse_yaml(f"size: {text}", "f").mapping()["size"].number()
