import json
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

SCRIPTS = Path(sys.executable).parent


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def ctrl_c():
    """A shell has its background jobs ignore it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def hilltop():
    """Runs the installed command, on a PATH that has no Rust."""

    def run(line, status=0):
        done = subprocess.run(
            ["hilltop", *line.split()],
            env={"PATH": f"{SCRIPTS}:/usr/bin:/bin"},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout) if "--format json" in line else done.stdout

    return run


@pytest.fixture
def python():
    """Runs a script in an interpreter of its own, and gives what it prints."""

    def run(script):
        Path("script.py").write_text(textwrap.dedent(script))
        command = [sys.executable, "script.py"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
