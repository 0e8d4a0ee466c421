import json
import os
import signal
import threading
from functools import partial
from pathlib import Path

import gymnasium
import hilltop_arena as ha
import hilltop_arena.gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from hilltop_arena.workerwars import move, to_order

SETUPS = {
    "workerwars": {"opponents": ["example:Drunkard", "example:Sentry"], "options": {"turns": 6}},
    "deepsea": {"opponents": "example:Grazer", "rows": 8, "options": {"turns": 3, "animals": 10}},
}


@pytest.mark.parametrize("game", SETUPS)
def test_gymnasium_accepts_it(game):
    check_env(ha.gym_env(game, **SETUPS[game]))


@pytest.mark.parametrize(("game", "name"), [("workerwars", "WorkerWars"), ("deepsea", "DeepSea")])
def test_every_way_to_vectorise_plays_the_same_matches(game, name):
    def play(envs):
        steps = [envs.reset(seed=3)]
        envs.action_space.seed(1)
        steps += [envs.step(envs.action_space.sample()) for _ in range(30)]
        envs.close()
        return steps

    name, setup = f"hilltop/{name}-v0", SETUPS[game]
    expected = play(gymnasium.make_vec(name, 3, vectorization_mode="sync", **setup))
    assert sum(step[2].sum() for step in expected[1:]) >= 6
    assert data_equivalence(play(ha.vector_env(game, 3, **setup)), expected)
    registered = gymnasium.make_vec(name, 3, **setup)
    assert isinstance(registered, hilltop_arena.gym.ThreadedVectorEnv)
    assert data_equivalence(play(registered), expected)
    forked = gymnasium.vector.AsyncVectorEnv([partial(ha.gym_env, game, **setup)] * 3, context="fork")
    assert data_equivalence(play(forked), expected)


def test_a_duel_ends_as_the_same_decisions_do_in_play(hilltop):
    env, orders = ha.gym_env("workerwars", "example:Duellist", seat=1), []
    (observation, _), is_over = env.reset(seed=4), False
    env.action_space.seed(1)
    while not is_over:
        action = env.action_space.sample(observation["action_mask"])
        orders.append(to_order(action, env.messages["state"]["player"]))
        observation, reward, is_over, _, _ = env.step(action)
    Path("Learner.js").write_text(
        f"const orders = {json.dumps(orders)};\n"
        "onmessage = ({ data }) => JSON.parse(data).call === 'callback' && postMessage(orders.shift());"
    )
    played = hilltop("play workerwars example:Duellist Learner.js --seed 4 --format json")
    ours = env.results.to_dict()
    del played["matches"][0]["id"], ours["matches"][0]["id"]
    assert ours == played and reward == played["matches"][0]["scores"][1]
    with pytest.raises(ha.InputError, match="reset"):
        env.step(0)


def test_seats_and_opponents_are_drawn_and_a_learner_may_never_be_asked():
    env = ha.gym_env("workerwars", ["example:Drunkard", "example:Sentry"], options={"turns": 1})
    lineups = set()
    for seed in range(30):
        env.reset(seed=seed)
        while not env.step(move(0, 0, 0))[2]:
            pass
        lineups.add(tuple(env.results.scores))
    assert len(lineups) == 4


def test_an_opponent_that_hangs_loses_its_turns():
    env = ha.gym_env(
        "workerwars", ha.Source("onmessage = () => { for (;;); };"), seat=0, options={"turns": 2}
    )
    env.reset(seed=1)
    for _ in range(3):
        env.step(16)
    with pytest.warns(ha.HilltopWarning, match="'Bot' had faults"):
        env.step(16)
    assert {row.name: row.faults for row in env.results.standings} == {"Bot": 1, "Learner": 0}


@pytest.mark.parametrize("game", SETUPS)
def test_the_picture_follows_the_match(game):
    env = ha.gym_env(game, render_mode="rgb_array", **SETUPS[game])
    observation, _ = env.reset(seed=1)
    first = env.render()
    env.action_space.seed(1)
    for _ in range(6):
        env.step(env.action_space.sample())
    assert first.dtype == np.uint8 and first.shape == env.render().shape and (first != env.render()).any()
    assert env.action_masks().size == observation["action_mask"].size


def test_a_refused_vector_step_moves_no_match_and_a_time_limit_holds():
    envs = gymnasium.make_vec("hilltop/WorkerWars-v0", 2, seat=0, max_episode_steps=2, **SETUPS["workerwars"])
    envs.reset(seed=1)
    with pytest.raises(ha.InputError, match="not in"):
        envs.step([move(0, 0, 1), 999])
    for _ in range(2):
        truncated = envs.step([move(0, 0, 3)] * 2)[3]
    assert truncated.all()
    assert [env.unwrapped.messages["state"]["player"]["ap"] for env in envs.envs] == [2, 2]
    assert not envs.step([0, 0])[3].any()


def test_a_step_that_ctrl_c_cuts_short_needs_a_reset():
    slow = ha.Source("import time\ndef onmessage(event):\n    time.sleep(1.5)\n", "Slow.py")
    env = ha.gym_env("workerwars", slow, seat=0)
    env.reset()
    for _ in range(3):
        env.step(16)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        env.step(16)
    with pytest.raises(ha.InputError, match="interrupted"):
        env.step(16)
    env.reset()
    assert not env.step(16)[2]


def test_a_seed_may_be_any_text():
    env = ha.gym_env("workerwars", "example:Sentry", options={"turns": 1})
    env.reset(options={"seed": "spring/3"})
    while not env.step(16)[2]:
        pass
    assert env.results.seed == "spring/3"
    assert "WorkerWarsGymEnv" in env.spec.to_json()
