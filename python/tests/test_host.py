"""The package is a guest in its user's process."""

import os
import signal
import threading
import time
from pathlib import Path

import hilltop_arena as ha
import pytest

ENDLESS = {"rounds": 100_000, "options": {"turns": 100, "copies": 5}}


def test_limits_affinity_and_signals_are_left_alone_and_helpers_are_not_python(python):
    python("""
        import os, resource, sys
        from pathlib import Path
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
        import hilltop_arena as ha
        assert "numpy" not in sys.modules

        def state():
            status = Path("/proc/self/status").read_text().splitlines()
            # The C library takes two signals of its own when the first thread starts.
            signals = [int(line.split()[1], 16) & 0x7FFFFFFF for line in status if line[:6] in ("SigCgt", "SigIgn")]
            return Path("/proc/self/limits").read_text(), os.sched_getaffinity(0), os.sched_getscheduler(0), signals

        before, helpers = state(), set()
        def look(_=None):
            assert state() == before
            for children in Path("/proc/self/task").glob("*/children"):
                try:
                    helpers.update(os.readlink(f"/proc/{pid}/exe") for pid in children.read_text().split())
                except OSError:
                    pass

        module = ha.Source('''(module (memory (export "memory") 1)
            (func (export "hilltop_buffer") (param i32) (result i32) i32.const 8)
            (func (export "hilltop_handle") (param i32 i32 i32 i32) (result i32) unreachable))''', "Trap", "wat")
        ha.run("workerwars", ["example:Sentry", "example:Drunkard", module], rounds=20, progress=look)
        env = ha.gym_env("workerwars", "example:Sentry")
        env.reset(seed=1)
        for _ in range(50):
            env.step(16)
            look()
        assert helpers == {str(Path(ha.__file__).resolve().parent / "bin/hilltop")}, helpers
    """)


def test_other_threads_run_while_a_call_does():
    ticks, shares, is_done = [], [], threading.Event()

    def tick():
        while not is_done.wait(0.001):
            ticks.append(time.monotonic())

    def progress(share):
        shares.append((share, len(ticks)))
        if len(shares) > 5 and share > 0:
            raise RuntimeError("enough")

    threading.Thread(target=tick).start()
    try:
        with pytest.raises(RuntimeError, match="enough"):
            ha.run("codebots", progress=progress, **ENDLESS)
    finally:
        is_done.set()
    assert shares == sorted(shares)
    # With the lock held, it could tick only once between two reports.
    assert shares[-1][1] - shares[0][1] > 3 * len(shares)


def test_ctrl_c_keeps_the_matches_so_far(hilltop):
    def interrupt(share):
        if share > 0.001:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt) as raised:
        ha.run("codebots", db="contest.db", progress=interrupt, **ENDLESS)
    report = raised.value.results
    assert not report.complete and report.standings[0].matches > 0
    assert hilltop("report contest.db --list --format json")["contests"][0]["seed"] == report.seed


def test_ctrl_c_stops_a_single_match():
    with pytest.raises(ha.Interrupted) as raised:
        endless = {"turns": 1_000_000, "copies": 1000}
        ha.play(
            "codebots",
            "example:all",
            options=endless,
            replay=False,
            progress=lambda _: signal.raise_signal(signal.SIGINT),
        )
    assert raised.value.results is None


def test_the_bar_is_drawn_and_cleared(capsys):
    timer = threading.Timer(3, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        ha.run("codebots", seed="bar", progress=True, **ENDLESS)
    *drawn, cleared, rest = capsys.readouterr().err.split("\r")
    assert drawn[-1].startswith("seed bar ") and "%" in drawn[-1]
    assert cleared.isspace() and rest == ""


def test_opponents_stay_in_the_sandbox(hilltop):
    Path("secret").write_text("x")
    hilltop("new workerwars Spy --lang python")
    spy = Path("Spy.py")
    peek = f"""
try:
    open({str(Path("secret").resolve())!r}).read()
except PermissionError:
    pass
else:
    raise SystemExit("it can read the secret")
"""
    spy.write_text(peek + spy.read_text())
    env = ha.gym_env("workerwars", spy, options={"turns": 4})
    env.reset(seed=1)
    while not env.step(16)[2]:
        pass
    assert [row.faults for row in env.results.standings] == [0, 0]
    assert not ha.check("workerwars", spy, sandbox=False)


def test_a_forked_copy_makes_its_own_environments(python):
    python("""
        import os
        import hilltop_arena as ha

        def play(env):
            env.reset(seed=1)
            while not env.step(16)[2]:
                pass
            return env.results.to_dict()

        env = ha.gym_env("workerwars", "example:Drunkard", options={"turns": 20})
        expected = play(env)
        if (child := os.fork()) == 0:
            try:
                env.reset()
            except ha.InputError:
                del env
                os._exit(play(ha.gym_env("workerwars", "example:Drunkard", options={"turns": 20})) != expected)
            os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
        assert play(env) == expected
    """)


def test_resets_leave_no_threads_files_or_processes():
    def held():
        children = [path.read_text() for path in Path("/proc/self/task").glob("*/children")]
        return len(os.listdir("/proc/self/fd")), len("".join(children).split()), len(children)

    env = ha.gym_env("workerwars", "example:Sentry", seat=1)
    env.reset()
    during = held()
    for _ in range(100):
        env.reset()
    # A thread that has been joined may be listed for a moment longer.
    assert all(now <= before + 1 for now, before in zip(held(), during, strict=True))
    env.close()
    assert held()[1] < during[1]
    with pytest.raises(ha.InputError, match="closed"):
        env.reset()
