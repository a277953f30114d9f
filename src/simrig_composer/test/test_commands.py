import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from simrig_composer.cli import configure_vehicle, generate_bridge_config


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def compose(config, *words):
    return configure_vehicle(["--config", str(config), *map(str, words)])


def test_the_same_input_gives_the_same_bytes_anywhere_and_so_does_the_folders_own_config(yard):
    first, second = yard.folder / "a" / "gull", yard.folder / "b c" / "gull"
    assert compose(yard.shipped / "survey_boat.yaml", "--name", "gull", "--out-dir", first) == 0
    again = ["configure_vehicle", "--config", first / "vehicle.yaml", "--out-dir", second]
    subprocess.run(again, check=True)
    assert contents(first) == contents(second)
    assert not any(str(yard.folder).encode() in content for content in contents(first).values())


def test_a_bad_config_leaves_the_earlier_output_whole(yard, capsys):
    out = yard.folder / "blueboat"
    compose(yard.config(), "--out-dir", out)
    before = contents(out)
    assert compose(yard.config("{slot: keel}"), "--out-dir", out) == 2
    assert f"{yard.path}:4: unknown slot" in capsys.readouterr().err
    assert contents(out) == before
    assert sorted(path.name for path in yard.folder.iterdir()) == ["blueboat", "boat.yaml"]


def test_a_folder_of_other_files_is_not_written_to(yard):
    assert compose(yard.config(), "--out-dir", yard.folder) == 2
    assert list(yard.folder.iterdir()) == [yard.path]


@pytest.fixture
def first_release(yard):
    """A folder as the first release wrote it, with no record of its files."""
    source = Path(__file__).with_name("version_1") / "blueboat"
    return shutil.copytree(source, yard.folder / "blueboat", copy_function=shutil.copyfile)


def test_a_folder_of_the_first_release_is_written_again(yard, first_release):
    fresh = yard.folder / "fresh"
    for folder in (fresh, first_release):
        config = yard.shipped / "survey_boat.yaml"
        assert compose(config, "--name", "blueboat", "--out-dir", folder) == 0
    assert contents(first_release) == contents(fresh)


def test_a_copied_description_does_not_make_a_users_files_simrigs(yard, first_release, capsys):
    (mine := yard.folder / "mine").mkdir()
    shutil.copy(first_release / "robot_description.yaml", mine)
    for name in ("README.md", "model.sdf"):
        (mine / name).write_text("my own")
    before = contents(mine)
    assert compose(yard.config(), "--out-dir", mine) == 2
    assert "would replace model.sdf, README.md, which" in capsys.readouterr().err
    assert contents(mine) == before


def test_a_folders_own_config_can_be_edited_and_composed_in_place(yard, first_release, monkeypatch):
    monkeypatch.chdir(first_release)
    config = Path("vehicle.yaml")
    for name in ("gull", "tern"):
        edited = f"# Mine.\n{config.read_text()}"
        config.write_text(edited)
        assert compose(config, "--name", name, "--out-dir", ".") == 0
        assert config.read_text() == edited
    assert Path("tern.urdf").exists()
    assert not Path("gull.urdf").exists()


def test_the_cache_is_named_by_the_content_of_config_and_parts(yard, monkeypatch, capsys):
    monkeypatch.setenv("ROS_HOME", str(yard.folder / "home"))
    macro = yard.part("lead") / "part.xacro"
    config = yard.config("{type: lead, name: lead, xyz: 0 0 0}")

    def cached(path):
        assert compose(path, "--parts", *yard.part_folders, "--cache") == 0
        return Path(capsys.readouterr().out.removesuffix("\n"))

    first = cached(config)
    assert first.is_relative_to(yard.folder / "home")
    whole = contents(first)
    (first / "model.sdf").unlink()
    assert cached(shutil.copy(config, yard.folder / "copy.yaml")) == first
    assert contents(first) == whole
    macro.write_text(macro.read_text().replace('value="1"', 'value="2"'))
    assert cached(config) != first


def test_launches_at_once_share_one_whole_cache_folder(yard, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(yard.folder))
    command = ["configure_vehicle", "--config", yard.config(), "--cache"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    (path,) = {run.communicate()[0].strip() for run in runs}
    assert [run.returncode for run in runs] == [0] * 4
    compose(yard.path, "--out-dir", yard.folder / "blueboat")
    assert contents(Path(path)) == contents(yard.folder / "blueboat")


@pytest.mark.parametrize("has_manifest", [True, False])
def test_the_bridge_file_can_be_made_alone(yard, has_manifest, capsys):
    out, alone = yard.folder / "gull", yard.folder / "alone.yaml"
    compose(yard.config("{slot: motor_port, topic: left}"), "--name", "gull", "--out-dir", out)
    if not has_manifest:
        (out / "gull.urdf").write_text('<robot name="gull"/>')
    status = generate_bridge_config([str(yard.path), str(out / "gull.urdf"), str(alone)])
    if has_manifest:
        assert (status, alone.read_text()) == (0, (out / "ros_gz_bridge.yaml").read_text())
    else:
        assert (status, alone.exists()) == (2, False)
        assert "no <assembly_part>" in capsys.readouterr().err


def test_the_composer_loads_neither_ros_nor_gazebo():
    probe = "import sys, simrig_composer.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"rclpy", "gz", "numpy", "sdformat14"} & set(modules)
