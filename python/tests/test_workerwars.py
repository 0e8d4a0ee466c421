import json
import pickle
from pathlib import Path

import hilltop_arena as ha
import numpy as np
import pytest
from hilltop_arena.workerwars import Plane, move, shoot, to_order
from pettingzoo.test import api_test, render_test, seed_test

# It logs all that it is sent, and answers from a list.
SCRIPTED = """const orders = %s;
onmessage = ({ data }) => {
  console.log(data);
  if (JSON.parse(data).call === "callback") postMessage(orders.shift());
};
"""


def aggressive(observation, random):
    """Shoots a rival that it sees, and otherwise moves, so that matches have kills."""
    mask = observation["action_mask"]
    for y, x in np.argwhere(observation["observation"][..., Plane.RIVAL]):
        if mask[action := shoot(x + 1, y + 1, random.integers(4))]:
            return action
    return random.choice(np.flatnonzero(mask[:20]))


@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("players", [2, 5])
def test_pettingzoo_accepts_it(players):
    def make(**keywords):
        return ha.env("workerwars", options={"players": players, "turns": 30}, **keywords)

    api_test(make(), num_cycles=200)
    seed_test(make)
    render_test(make)


@pytest.mark.parametrize("players", [2, 4])
def test_a_match_ends_as_the_same_decisions_do_in_play(hilltop, players):
    env, random = ha.env("workerwars", options={"players": players}), np.random.default_rng(players)
    env.reset(seed=5)
    orders, seen, rewards = ({agent: [] for agent in env.agents} for _ in range(3))
    for agent in env.agent_iter():
        observation, reward, is_over, _, info = env.last()
        rewards[agent].append(reward)
        seen[agent] += info["events"]
        action = None if is_over else aggressive(observation, random)
        if not is_over:
            seen[agent].append({"call": "callback", "arguments": info["state"]})
            orders[agent].append(to_order(action, info["state"]["player"]))
        env.step(action)

    for agent, own in orders.items():
        Path(f"{agent}.js").write_text(SCRIPTED % json.dumps(own))
    files = [f"{agent}.js" for agent in orders]
    played, ours = hilltop(f"play workerwars {' '.join(files)} --seed 5 --format json"), env.results.to_dict()
    del played["matches"][0]["id"], ours["matches"][0]["id"]
    assert ours == played
    assert [sum(own) for own in rewards.values()] == played["matches"][0]["scores"]
    assert sum({"call": "onDead"} in own for own in seen.values()) == players - 1

    # A log has room for only so much, and for only the start of a long line.
    log = ha.play("workerwars", files, seed=5).log
    for seat, own in enumerate(seen.values()):
        lines = [remark.text for remark in log if (remark.kind, remark.seat) == ("log", seat)][:15]
        sent = [json.dumps(message, separators=(",", ":")) for message in own[:15]]
        assert [line[:200] for line in lines] == [line[:200] for line in sent]


def test_an_agent_sees_a_rival_only_in_sight_and_learns_where_a_shot_came_from():
    env = ha.env("workerwars", render_mode="ansi")
    env.reset()
    first = env.observe("player_0")["observation"]
    assert first[0, 0].tolist() == [1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0]
    assert not first[..., Plane.RIVAL].any()
    assert not env.observe("player_1")["action_mask"].any()

    for action in [move(1, 0, 2), move(1, 0, 2), move(0, 1, 2), move(0, 1, 2), *[move(0, 0, 1)] * 4]:
        env.step(action)
    assert env.render().splitlines()[3] == "##. . 0v. . . . . ##"
    assert np.argwhere(env.observe("player_0")["observation"][..., Plane.RIVAL]).tolist() == [[7, 7]]
    env.step(shoot(8, 8, 2))
    assert env.observe("player_0")["observation"][7, 7, Plane.HIT_AT] == 1
    env.step(shoot(8, 8, 2))
    victim = env.observe("player_1")["observation"]
    assert not victim[..., Plane.RIVAL].any()
    assert np.argwhere(victim[..., Plane.SHOT_FROM]).tolist() == [[2, 2]]
    assert victim[7, 7, [Plane.LIFE, Plane.SHIELD]].tolist() == pytest.approx([0.8, 0])


def test_the_mask_follows_the_rules():
    env = ha.env("workerwars")
    env.reset()
    mask = env.observe("player_0")["action_mask"]
    assert shoot(*np.array([8, 8, 0], np.uint8)) == 272
    allowed = [move(1, 0, 0), move(0, 0, 3), shoot(6, 6, 0)]
    assert mask[allowed].all() and not mask[[move(-1, 0, 0), shoot(7, 1, 0), shoot(1, 1, 0)]].any()
    for _ in range(3):
        env.step(move(0, 0, 0))
    assert env.observe("player_0")["action_mask"].sum() == 3 * 4


def test_mistakes_say_why_and_cost_nothing():
    env = pickle.loads(pickle.dumps(ha.env("workerwars")))
    with pytest.raises(ha.InputError, match="reset"):
        env.step(0)
    env.reset()
    with pytest.raises(ha.InputError, match="from 0 to 275, not 276"):
        env.step(276)
    env.step(0)
    assert env.infos["player_0"]["state"]["player"]["ap"] == 3
    for players in [1, 9, "two"]:
        with pytest.raises(ha.InputError, match="players"):
            ha.env("workerwars", options={"players": players})
    with pytest.raises(ha.InputError, match="try parallel_env"):
        ha.env("deepsea")
