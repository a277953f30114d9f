import pytest

from simrig_core.errors import InputError
from simrig_core.files import read_text, write_file, writing_folder


def contents(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_a_missing_or_binary_file_is_named(tmp_path):
    with pytest.raises(InputError, match="gone: cannot read it: No such file"):
        read_text(tmp_path / "gone", 100)
    (tmp_path / "image").write_bytes(b"\x89PNG\0\0")
    with pytest.raises(InputError, match="image: not a text file"):
        read_text(tmp_path / "image", 100)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="taken: cannot write it"):
        write_file(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_folder_is_replaced_whole_or_not_at_all_and_keeps_peoples_own_files(tmp_path):
    def write(text, fault=None):
        with writing_folder(tmp_path / "out", marker="model") as draft:
            (draft / "model").write_text(text)
            if fault:
                raise fault

    write("first")
    (tmp_path / "out/notes").write_text("mine")
    with pytest.raises(InputError, match="halfway"):
        write("second", InputError("halfway"))
    assert contents(tmp_path) == {"out/model": "first", "out/notes": "mine"}
    write("third")
    assert contents(tmp_path) == {"out/model": "third", "out/notes": "mine"}


def test_a_folder_of_other_things_is_not_touched(tmp_path):
    (tmp_path / "thesis").write_text("mine")
    with pytest.raises(InputError, match="holds other files"), writing_folder(tmp_path, marker="m"):
        pass
    assert contents(tmp_path) == {"thesis": "mine"}
