import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from simrig_core.errors import InputError
from simrig_core.xml_reader import add_element, parse_xml, place_of, read_xml, xml_text

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@SEEDED
@given(st.text("<>&\"'/!-[]?;é aENTIY", min_size=1).filter(str.strip))
def test_text_stays_text(text):
    root = etree.Element("root")
    add_element(root, "child", text, name=text)
    (child,) = parse_xml(xml_text(root), "f")
    assert (child.text, child.get("name"), len(child)) == (text, text, 0)


@SEEDED
@given(st.lists(st.sampled_from(["<a>", "</a>", "<b/>", "&x;", "<!--", "-->", "\n", "\0", "<?"])))
def test_any_text_gives_an_element_or_an_error_that_names_the_file(pieces):
    try:
        outcome = parse_xml("".join(pieces), "f.xml").tag
    except InputError as error:
        outcome = str(error).partition(":")[0]
    assert outcome in ("a", "b", "f.xml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_takes_files_as_editors_save_them(tmp_path, encoding):
    text = '\r\n<!-- a -->\r\n<?xml version="1.0" encoding="UTF-8"?>\r\n<a>\r\n<b n="é"/></a>'
    (path := tmp_path / "f.xml").write_bytes(text.encode(encoding))
    (child,) = read_xml(path)
    assert (child.get("n"), str(place_of(child))) == ("é", f"{path}:5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE a [\n<!ENTITY x "xx">]><a>&x;</a>', "f:2: XML entities are not allowed"),
        ('<a>\n<b n="1" n="2"/></a>', "f:2: not valid XML: Attribute n redefined"),
        ("<a>\n<b>\n</a>", "f:3: not valid XML"),
        ("<a>" * 5000, "not valid XML"),
    ],
    ids=["entity", "duplicate", "unclosed", "deep"],
)
def test_it_refuses(text, message):
    with pytest.raises(InputError, match=message):
        parse_xml(text, "f")


def test_it_refuses_a_file_past_the_size_limit():
    with pytest.raises(InputError, match="larger than the limit of 16 MiB"):
        read_xml("/dev/zero")
