import os
import resource
import shutil
import subprocess
import sys

import pytest

from simrig_core.errors import InputError
from simrig_core.output_folder import RECORD, write_output

SIGNS = {"model": rb"made by simrig", "meshes/*": rb""}
FIRST = {"model": b"made by simrig: 1", "meshes/a/hull": b"hull"}
SECOND = {"model": b"made by simrig: 2", "meshes/b/keel": b"keel"}


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def tree(folder):
    return {p: (p.lstat().st_ino, p.is_file() and p.read_bytes()) for p in folder.rglob("*")}


@pytest.fixture
def out(tmp_path):
    write_output(tmp_path / "out", FIRST, SIGNS)
    return tmp_path / "out"


def test_an_earlier_output_is_replaced_and_its_record_is_true(out):
    write_output(out, SECOND, SIGNS)
    assert contents(out) == SECOND
    assert not (out / "meshes/a").exists()
    said = subprocess.check_output(["sha256sum", "--check", RECORD], cwd=out, text=True)
    assert said.split() == ["meshes/b/keel:", "OK", "model:", "OK"]


def test_the_folder_and_the_users_files_stay_the_very_same(out, monkeypatch):
    (out / "private").mkdir(0o700)
    (out / "meshes/a/mine").write_text("mine")
    monkeypatch.chdir(out)
    kept = (out, out / "private", out / "meshes/a/mine")
    before = [(path.stat().st_ino, path.stat().st_mode) for path in kept]
    with open("log", "w") as log:
        write_output(out.relative_to(out), SECOND, SIGNS)
        log.write("a later line")
    assert [(path.stat().st_ino, path.stat().st_mode) for path in kept] == before
    assert (out / "log").read_text() == "a later line"
    assert os.getcwd() == str(out)


@pytest.mark.parametrize("how", ["edited", "link", "folder"])
def test_what_simrig_did_not_write_is_named_and_not_replaced(out, how):
    (out / "model").rename(out / "moved")
    if how == "edited":
        (out / "model").write_bytes(FIRST["model"] + b", and my change")
    elif how == "link":
        (out / "model").symlink_to("moved")
    else:
        (out / "model").mkdir()
    before = tree(out)
    with pytest.raises(InputError, match="would replace model, which simrig did not write"):
        write_output(out, SECOND, SIGNS)
    assert tree(out) == before


def test_an_edited_file_that_is_no_longer_wanted_stays(out):
    (out / "meshes/a/hull").write_bytes(b"my hull")
    write_output(out, SECOND, SIGNS)
    assert contents(out) == SECOND | {"meshes/a/hull": b"my hull"}


def test_a_users_file_does_not_become_simrigs_by_being_equal_once(out):
    (out / "config").write_bytes(b"mine")
    write_output(out, FIRST | {"config": b"mine"}, SIGNS)
    with pytest.raises(InputError, match="would replace config"):
        write_output(out, FIRST | {"config": b"other"}, SIGNS)


def test_a_record_cannot_reach_outside_its_folder(out):
    shutil.copy(out / "model", out.parent / "model")
    line = (out / RECORD).read_text().splitlines()[-1]
    with open(out / RECORD, "a") as record:
        for name in ("../model", out.parent / "model"):
            print(line.replace("model", str(name)), file=record)
    write_output(out, SECOND, SIGNS)
    assert (out.parent / "model").read_bytes() == FIRST["model"]


def test_a_folder_of_other_things_is_not_touched_but_a_new_volume_is_used(tmp_path):
    (tmp_path / "thesis").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        write_output(tmp_path, FIRST, SIGNS)
    assert list(tmp_path.iterdir()) == [tmp_path / "thesis"]
    (tmp_path / "thesis").rename(tmp_path / ".gitignore")
    (tmp_path / "lost+found").mkdir()
    write_output(tmp_path, FIRST, SIGNS)
    assert contents(tmp_path) == FIRST | {".gitignore": b"mine"}


def test_an_output_with_no_record_is_known_by_its_signs_unless_edited_later(out):
    (out / RECORD).unlink()
    written = (out / "model").stat().st_mtime
    os.utime(out / "meshes/a/hull", (written + 60, written + 60))
    wanted = SECOND | {"meshes/a/hull": b"new hull"}
    with pytest.raises(InputError, match="would replace meshes/a/hull,"):
        write_output(out, wanted, SIGNS)
    os.utime(out / "meshes/a/hull", (written, written))
    write_output(out, wanted, SIGNS)
    assert contents(out) == wanted


@pytest.mark.parametrize("folder", ["out", "new/deeper"])
def test_a_write_that_fails_halfway_changes_nothing(out, folder):
    before = tree(out.parent)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**24, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot write it: File too large"):
            write_output(out.parent / folder, SECOND | {"z/big": bytes(2**24 + 1)}, SIGNS)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert tree(out.parent) == before


def with_mounts(script, folder):
    """Run a shell script, in which `write FILES` writes into `out`, with mounts of its own."""
    unshare = ("unshare", "--map-root-user", "--mount")
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("unshare cannot make a mount namespace here")
    code = (
        "import pathlib, sys; from simrig_core.output_folder import write_output;"
        "write_output(pathlib.Path('out'), eval(sys.argv[1]), {'model': b''})"
    )
    variables = {"PYTHON": sys.executable, "CODE": code, "FIRST": str(FIRST), "SECOND": str(SECOND)}
    command = [*unshare, "sh", "-ec", f'write() {{ "$PYTHON" -c "$CODE" "$1"; }}; {script}']
    return subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )


def test_a_mount_point_is_written_to_and_a_mount_inside_it_keeps_its_files(tmp_path):
    script = """mkdir volume out data; echo logs > data/logs; mount --bind volume out
        write "$FIRST"; mkdir out/data; mount --bind data out/data; write "$SECOND" """
    result = with_mounts(script, tmp_path)
    assert result.returncode == 0, result.stderr
    assert contents(tmp_path / "volume") == SECOND
    assert contents(tmp_path / "data") == {"logs": b"logs\n"}


def test_a_file_that_cannot_be_replaced_undoes_those_that_were(tmp_path):
    files = {"a": b"1", "b": b"1"}
    write_output(tmp_path / "out", files, SIGNS)
    before = tree(tmp_path / "out")
    script = """mount --bind out/b out/b; write "{'a': b'2', 'b': b'2'}" """
    assert "Device or resource busy" in with_mounts(script, tmp_path).stderr
    assert tree(tmp_path / "out") == before
