"""Tasks that misbehave on request. They live in a module so that a worker process can import them."""

import os
import signal
import time
from pathlib import Path

from layoutgraph.errors import InputError, ModelError


def obey(order):
    if order == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "hang":
        time.sleep(600)
    if order == "refuse":
        raise InputError("damaged")
    if order == "bug":
        raise KeyError("two\nlines")
    if order == "unpicklable":
        return lambda: None
    if order == "pid":
        return os.getpid()
    if isinstance(order, Path):
        order.write_text(str(os.getpid()))
        time.sleep(600)
    print("noise on standard output")
    return order


class Unloadable:
    def __reduce__(self):
        return _refuse_to_load, ()


def _refuse_to_load():
    raise ModelError("no model here")
