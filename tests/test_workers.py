import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from layoutgraph.errors import InputError, ModelError
from layoutgraph.workers import WorkerError, WorkerPool, available_cores, run_in_workers
from tests.tasks import Unloadable, obey

ROOT = Path(__file__).parents[1]


def test_results_come_in_order():
    assert list(run_in_workers(obey, range(300), workers=2)) == [(n, n) for n in range(300)]


@pytest.mark.parametrize(
    ("order", "kind", "cause"),
    [
        ("crash", WorkerError, "crashed"),
        ("hang", WorkerError, "time limit of 2 s"),
        ("refuse", InputError, "damaged"),
        ("bug", WorkerError, "KeyError"),
        ("unpicklable", WorkerError, "unexpected"),
        (lambda: None, WorkerError, "unexpected"),
    ],
)
def test_a_bad_item_fails_alone(order, kind, cause):
    before, bad, after = (result for _, result in run_in_workers(obey, [1, order, 2], workers=1, time_limit=2))
    assert (before, after) == (1, 2)
    assert type(bad) is kind and cause in str(bad) and "\n" not in str(bad)


def test_an_endless_input_is_drawn_lazily_and_leaves_no_process():
    drawn = itertools.count()
    with closing(run_in_workers(obey, ("pid" for _ in drawn), workers=1)) as results:
        _, pid = next(results)
    assert next(drawn) <= 64
    assert pid != os.getpid() and not psutil.pid_exists(pid)


def test_a_task_that_cannot_load_stops_the_run():
    with pytest.raises(ModelError, match="no model here"):
        list(run_in_workers(Unloadable(), [1, 2], workers=1))


def test_many_threads_share_a_pool():
    with closing(WorkerPool(obey, 2)) as pool, ThreadPoolExecutor(8) as threads:
        assert list(threads.map(pool.run, range(100))) == list(range(100))
        assert len(set(threads.map(pool.run, ["pid"] * 50))) <= 2


def test_a_busy_worker_dies_with_a_killed_script_that_has_no_main_guard(tmp_path):
    os.mkfifo(pipe := tmp_path / "pid")
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, sys\n"
        "from layoutgraph.workers import run_in_workers\n"
        "from tests.tasks import obey\n"
        "list(run_in_workers(obey, [pathlib.Path(sys.argv[1])], workers=1))\n"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, script, pipe], env=environment, stderr=subprocess.PIPE) as parent:
        assert int(pipe.read_text()) != parent.pid
        parent.kill()
        # The worker shares that stderr, which ends only when both are gone.
        assert parent.communicate(timeout=60) == (None, b"")


def test_cores_follow_the_container_quota(monkeypatch):
    monkeypatch.setattr(Path, "read_text", lambda _: "50000 100000")
    assert available_cores() == 1
    monkeypatch.setattr(Path, "read_text", lambda _: "max 100000")
    assert 1 <= available_cores() <= os.cpu_count()
