import pytest

from simrig_core.errors import InputError
from simrig_core.files import read_text, write_file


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
