"""Makes `python -m simrig_bringup` the simrig command."""

import sys

from simrig_bringup.cli import main

sys.exit(main())
