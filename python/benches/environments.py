"""Measures Deep Sea's environments beside MAgent2's battle, on one core. It fails if a target is missed.

Every agent gets a random action that was drawn beforehand, and only `step` is timed.
"""

import gc
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hilltop_arena as ha
import numpy as np
from hilltop_arena.deepsea import DeepSeaBatchEnv
from magent2.environments import battle_v4

# The side of MAgent2's map, and the animals for each of two teams that give about as many agents once the crowd has
# thinned. The first is MAgent2's default. The fast path's target is for the last, as a Deep Sea match soon has thousands.
SIZES = [(45, 100), (80, 450), (115, 3000)]
STEPS, REPEATS = 100, 7
PETTINGZOO_TARGET, FAST_TARGET = 1, 20
RESETS, MAX_GROWTH_MIB = 1000, 2

RANDOM = np.random.default_rng(1)


def through_pettingzoo(env: Any, actions: int) -> tuple[float, float]:
    """Gives the agent-steps in a second, and the mean number of agents."""
    env.reset(seed=1)
    seconds = agent_steps = 0.0
    for _ in range(STEPS):
        chosen = dict(zip(env.agents, RANDOM.integers(actions, size=len(env.agents)).tolist(), strict=True))
        start = time.perf_counter()
        env.step(chosen)
        seconds += time.perf_counter() - start
        agent_steps += len(chosen)
    return agent_steps / seconds, agent_steps / STEPS


def through_batches(env: DeepSeaBatchEnv) -> tuple[float, float]:
    batches = env.reset(seed=1)
    seconds = agent_steps = 0.0
    for _ in range(STEPS):
        chosen = {team: RANDOM.integers(27, size=len(batch.ids)) for team, batch in batches.items()}
        start = time.perf_counter()
        batches = env.step(chosen)
        seconds += time.perf_counter() - start
        agent_steps += sum(map(len, chosen.values()))
    return agent_steps / seconds, agent_steps / STEPS


def speed(map_size: int, animals: int, fast_target: int | None) -> bool:
    battle = battle_v4.parallel_env(map_size=map_size)
    sea = {"teams": ["whale", "shark"], "dash": False, "options": {"animals": animals}}
    parallel, batch = ha.parallel_env("deepsea", **sea), ha.batch_env("deepsea", **sea)
    runs = [
        (through_pettingzoo(battle, 21), through_pettingzoo(parallel, 27), through_batches(batch))
        for _ in range(REPEATS)
    ]
    is_met = True
    for index, (name, target) in enumerate(
        [
            ("MAgent2 battle", None),
            ("Deep Sea, PettingZoo", PETTINGZOO_TARGET),
            ("Deep Sea, fast path", fast_target),
        ]
    ):
        rate, agents = (statistics.median(run[index][part] for run in runs) for part in (0, 1))
        ratio = statistics.median(run[index][0] / run[0][0] for run in runs)
        verdict = f"{ratio:6.1f} times" + (f", target {target}" if target else "")
        print(f"{name:22}{agents:6.0f} agents {rate:12,.0f} agent-steps a second {verdict}")
        is_met &= ratio >= (target or 0)
    return is_met


def resident_mib() -> float:
    """Of this process and of the bots' processes."""
    gc.collect()
    children = [
        pid for tasks in Path("/proc/self/task").glob("*/children") for pid in tasks.read_text().split()
    ]
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in ["self", *children])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def memory(name: str, env: Any, step: Callable[[Any], object]) -> bool:
    def resets(count: int) -> float:
        for seed in range(count):
            step(env.reset(seed=seed))
        return resident_mib()

    before, after = resets(100), resets(RESETS)
    env.close()
    print(f"{name:22}{before:6.1f} MiB, and {after:.1f} MiB after {RESETS:,} more resets")
    return after - before <= MAX_GROWTH_MIB


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    results = [speed(*size, fast_target=FAST_TARGET if size == SIZES[-1] else None) for size in SIZES]
    aec, parallel = ha.env("workerwars"), ha.parallel_env("deepsea")
    duel, sea = ha.gym_env("workerwars", "example:Sentry"), ha.gym_env("deepsea", "example:Grazer")
    results += [
        memory("Worker Wars, AEC", aec, lambda _: aec.step(0)),
        memory("Deep Sea, parallel", parallel, lambda _: parallel.step(dict.fromkeys(parallel.agents, 0))),
        memory("Worker Wars, Gym", duel, lambda _: duel.step(0)),
        memory("Deep Sea, Gym", sea, lambda _: [sea.step(np.zeros(256, int)) for _ in range(2)]),
    ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
