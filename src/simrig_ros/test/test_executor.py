import threading

import rclpy
from rclpy.task import Future

from simrig_ros.executor import LeanExecutor


def test_a_task_that_another_task_creates_runs_with_nothing_else_to_wake_it():
    context = rclpy.Context()
    rclpy.init(context=context)
    executor = LeanExecutor(node := rclpy.create_node("tasks", context=context))
    signal, is_waiting, has_run = Future(), threading.Event(), threading.Event()

    async def first():
        is_waiting.set()
        await signal
        executor.create_task(has_run.set)

    (thread := threading.Thread(target=executor.spin)).start()
    try:
        executor.create_task(first)
        assert is_waiting.wait(30)
        signal.set_result(None)
        executor.wake()
        assert has_run.wait(30)
    finally:
        executor.stop()
        thread.join()
        node.destroy_node()
        context.shutdown()
