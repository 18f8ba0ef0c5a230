"""The command line, run as a user runs it."""

import subprocess
import sys
from contextlib import contextmanager

import httpx

COMMAND = [sys.executable, "-m", "layoutgraph"]


def layoutgraph(*arguments, **settings):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, timeout=600, check=False, **settings)


@contextmanager
def serving(*arguments):
    """A client of a server on a free loopback port, and that server's process."""
    with subprocess.Popen([*COMMAND, "serve", "--port", "0", *arguments], stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            assert line.startswith("Listening on http://127.0.0.1:"), line
            with httpx.Client(base_url=line.split()[-1], timeout=300, trust_env=False) as client:
                yield client, server
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
