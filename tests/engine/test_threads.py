"""The LTI service and the desk read students' code in several threads."""

import gc
import threading

from autograder.runner.statements import split


def test_code_is_read_while_another_thread_reads_during_a_collection():
    def read_in_another_thread(phase, info):
        if phase == "stop" and not others:
            others.append(threading.Thread(target=split, args=["y = 1"]))
            others[0].start()
            others[0].join()

    others, source = [], "def f(x):\n" + "    x = [g(x, 1) + 2]\n" * 2000
    gc.collect()
    gc.callbacks.append(read_in_another_thread)
    try:
        (statement,) = split(source)
    finally:
        gc.callbacks.remove(read_in_another_thread)
    assert len(statement.node.body) == 2000
