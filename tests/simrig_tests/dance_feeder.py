"""Plays the dance file that it is given to stock controllers, by Gazebo's clock.

It is as cheap as that can be made: one message for all joints, and no ROS in between.
"""

import signal
import sys
from pathlib import Path

from simrig_dance.dance_file import read_dance
from simrig_dance.player import Player
from simrig_gazebo.bindings import message_type
from simrig_gazebo.publication import Publication
from simrig_gazebo.subscription import Subscription

CLOCKS_A_SECOND = 400
"""Enough for each pose of a dance, at up to four times real time."""

if __name__ == "__main__":
    actuators, clock = message_type("Actuators"), message_type("Clock")
    player, poses = Player(read_dance(Path(sys.argv[1])), 0), Publication("/actuators", actuators)

    def play(data):
        now = clock.FromString(data).sim
        if (pose := player.advance(now.sec * 10**9 + now.nsec)) is not None:
            poses.publish(actuators(position=pose).SerializeToString())

    (subscription := Subscription("/clock", clock, play, print, max_rate=CLOCKS_A_SECOND)).listen()
    signal.pause()
