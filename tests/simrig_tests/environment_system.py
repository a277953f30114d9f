"""A Python system that writes the names of Gazebo's variables into the run's folder."""

import ctypes
import itertools
import os
from pathlib import Path

from simrig_systems.run_folder import VARIABLE


class Recorder:
    def pre_update(self, _info, _ecm):
        if not (file := Path(os.environ[VARIABLE], "variables")).exists():
            entries = ctypes.POINTER(ctypes.c_char_p).in_dll(ctypes.CDLL(None), "environ")
            names = (entry.partition(b"=")[0] for entry in itertools.takewhile(bool, entries))
            file.write_bytes(b"\0".join(names))


def get_system():
    return Recorder()
