"""An rclpy server of the Count action, whose name is the argument. It prints each goal's fate.

A goal's `manner` is empty (succeed), `abort`, `reject`, or one that lasts until it is cancelled:
`hold`, `stubborn` (which refuses that once) and `flood` (which sends large feedback meanwhile).
"""

import contextlib
import importlib
import os
import sys

import rclpy
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.executors import ExternalShutdownException
from rclpy.qos import QoSProfile

from simrig_ros.dds import use_profile

LASTING = ("hold", "stubborn", "flood")


class Counter:
    def __init__(self, node, name):
        self._kind = importlib.import_module("simrig_test_msgs.action").Count
        self._held, self._refused = [], []
        node.create_timer(0.01, self._tend)
        ActionServer(
            node,
            self._kind,
            name,
            self._finish,
            goal_callback=self._consider,
            handle_accepted_callback=self._begin,
            cancel_callback=self._consider_cancelling,
            feedback_pub_qos_profile=QoSProfile(depth=100),
        )

    def _consider(self, request):
        return GoalResponse.REJECT if request.manner == "reject" else GoalResponse.ACCEPT

    def _begin(self, goal):
        print("began", goal.request.up_to, flush=True)
        for number in range(1, goal.request.up_to + 1):
            goal.publish_feedback(self._kind.Feedback(number=number))
        if goal.request.manner in LASTING:
            self._held.append(goal)
        else:
            goal.execute()

    def _consider_cancelling(self, goal):
        if goal.request.manner == "stubborn" and goal not in self._refused:
            self._refused.append(goal)
            return CancelResponse.REJECT
        return CancelResponse.ACCEPT

    def _tend(self):
        for goal in list(self._held):
            if goal.is_cancel_requested:
                self._held.remove(goal)
                goal.execute()
            elif goal.request.manner == "flood":
                goal.publish_feedback(self._kind.Feedback(padding=bytes(100_000)))
                print("flood", flush=True)

    def _finish(self, goal):
        if goal.is_cancel_requested:
            goal.canceled()
            print("canceled", goal.request.up_to, flush=True)
        elif goal.request.manner == "abort":
            goal.abort()
        else:
            goal.succeed()
        return self._kind.Result(numbers=range(1, goal.request.up_to + 1))


if __name__ == "__main__":
    use_profile()
    rclpy.init()
    counting = rclpy.create_node(f"counter_{os.getpid()}")
    Counter(counting, sys.argv[1])
    print("ready", flush=True)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(counting)
    counting.destroy_node()
