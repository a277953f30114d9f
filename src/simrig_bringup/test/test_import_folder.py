import shutil
from pathlib import Path

from simrig_bringup.import_command import main

FIRST_RELEASE = Path(__file__).with_name("version_1")


def test_a_folder_of_the_first_release_is_written_again_round_the_users_files(tmp_path):
    out = shutil.copytree(
        FIRST_RELEASE / "imported", tmp_path / "out", copy_function=shutil.copyfile
    )
    (out / "README.md").write_text("mine")
    arm = (FIRST_RELEASE / "arm.urdf").read_text()
    (tmp_path / "arm.urdf").write_text(arm.replace("shoulder", "wrist"))
    assert main([str(tmp_path / "arm.urdf"), "--out-dir", str(out)]) == 0
    assert not [path for path in out.iterdir() if "shoulder" in path.read_text()]
    assert (out / "README.md").read_text() == "mine"
