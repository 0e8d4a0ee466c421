from collections import Counter
from pathlib import Path

import hilltop_arena as ha
import numpy as np
import pytest
from hilltop_arena.deepsea import BREED, PAPER, STAY, Cell, Column, Phase, move
from hilltop_arena.deepsea.decisions import GROUNDS
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

pytestmark = pytest.mark.filterwarnings("ignore:.*possible_agents", "ignore:Observation", "ignore:Agent")

SMALL = {"animals": 30, "turns": 160}

# As `policy`. Its step depends on every part of the view, so any difference there changes the match.
BOT = """export const species = "%s";
const [LOW, SIGHT] = [%d, %d];
function step(view) {
  let [sum, place] = [view.z + view.age + view.counter + (view.blind ? 7 : 0), 1];
  for (let z = -SIGHT; z <= SIGHT; z++) for (let y = -SIGHT; y <= SIGHT; y++) for (let x = -SIGHT; x <= SIGHT; x++) {
    sum += "? WSQNJM#".indexOf(view.at(x, y, z)) * place++;
  }
  const dz = view.z < LOW ? 1 : view.z > LOW + 4 ? -1 : 0;
  return move(sum %% 3 - 1, Math.floor(sum / 3) %% 3 - 1, dz, [ROCK, PAPER, SCISSORS][Math.floor(sum / 9) %% 3]);
}
export default class {
  %s
  act(view) { return view.counter === 0 && view.age %% 4 ? BREED : step(view); }
}
"""


def policy(species, views):
    phase, z, age, counter, blind = views[:, : Column.CELLS].T
    cells, low = views[:, Column.CELLS :], GROUNDS[species][0]
    total = z + age + counter + 7 * blind + cells @ np.arange(1, cells.shape[1] + 1)
    steps = total % 9 + 9 * (1 + (z < low) - (z > low + 4)) + 27 * (total // 9 % 3)
    return np.where((phase == Phase.ACT) & (counter == 0) & (age % 4 > 0), BREED, steps)


@pytest.fixture
def play(hilltop):
    def play(teams, edition="odds", dash=True, opponents=""):
        for name, species in teams.items():
            method = "dash(view) { return step(view); }" if dash and species == "shark" else ""
            sight = 2 if species == "squid" else 1
            Path(f"{name}.js").write_text(BOT % (species, GROUNDS[species][0], sight, method))
        files = " ".join(f"{name}.js" for name in teams)
        rules = f"--edition {edition} --set animals=30 --set turns=160"
        return without_id(hilltop(f"play deepsea {files} {opponents} {rules} --seed 9 --format json"))

    return play


def without_id(report):
    del report["matches"][0]["id"]
    assert not any(report["matches"][0]["faults"]) and all(report["matches"][0]["seat_figures"]["births"])
    return report


@pytest.mark.parametrize("keywords", [{}, {"dash": False, "edition": "rps"}, {"teams": "squid"}])
def test_pettingzoo_accepts_it(keywords):
    def make():
        return ha.parallel_env("deepsea", options={"animals": 10, "turns": 120}, **keywords)

    parallel_api_test(make(), num_cycles=300)
    parallel_seed_test(make)
    api_test(parallel_to_aec(make()), num_cycles=10)


@pytest.mark.parametrize(("edition", "dash"), [("odds", True), ("rps", True), ("odds", False)])
def test_a_parallel_match_ends_as_the_same_decisions_do_in_play(play, edition, dash):
    teams = {"a": "whale", "b": "shark", "c": "squid", "d_1": "shark"}
    env = ha.parallel_env("deepsea", teams=teams, edition=edition, dash=dash, options=SMALL)
    observations, _ = env.reset(seed=9)
    totals = Counter(agent.rpartition("_")[0] for agent in env.agents)
    ended, ages = set(), {}
    while env.agents:
        assert ended.isdisjoint(env.agents)
        actions = {}
        for team, species in teams.items():
            agents = [agent for agent in env.agents if agent.rpartition("_")[0] == team]
            views = np.array([observations[agent]["observation"] for agent in agents])
            assert observations[agents[0]] in env.observation_space(agents[0])
            if views[0, Column.PHASE] == Phase.IDLE:
                assert not views[:, Column.Z :].any()
                continue
            actions.update(zip(agents, policy(species, views), strict=True))
            # A name stays with its animal, which is a turn older each time that it acts.
            for agent, view in zip(agents, views, strict=True):
                if view[Column.PHASE] == Phase.ACT:
                    assert view[Column.AGE] == ages.get(agent, -1) + 1
                    ages[agent] = view[Column.AGE]
        observations, rewards, terminations, _, _ = env.step(actions)
        ended.update(agent for agent, is_over in terminations.items() if is_over)
        totals.update({agent.rpartition("_")[0]: reward for agent, reward in rewards.items()})
    assert without_id(env.results.to_dict()) == play(teams, edition, dash)
    assert totals == env.results.scores


def test_the_fast_path_and_gymnasium_end_as_play_does_against_an_entry(play):
    expected = play({"Learner": "shark"}, opponents="example:Grazer")
    fast = ha.batch_env("deepsea", teams={"Learner": "shark"}, opponents="example:Grazer", options=SMALL)
    batches = fast.reset(seed=9)
    while batches:
        batches = fast.step({"Learner": policy("shark", batches["Learner"].views)})
    assert without_id(fast.results.to_dict()) == expected

    env = ha.gym_env("deepsea", "example:Grazer", rows=7, options=SMALL)
    (observation, _), total, is_over = env.reset(seed=9), 30, False
    while not is_over:
        observation, reward, is_over, _, info = env.step(policy("shark", observation["observation"]))
        total += reward
    assert without_id(env.results.to_dict()) == expected
    assert total == info["score"] == env.results.scores["Learner"]


def test_a_team_that_dies_out_is_terminated():
    env = ha.parallel_env("deepsea", teams="whale", options={"animals": 2, "nets": 20, "turns": 5000})
    env.reset(seed=1)
    for _ in range(4000):
        if env.agents:
            env.step(dict.fromkeys(env.agents, move(0, 0, 1)))
    assert env.results.scores == {"whale": 0}


def test_masks_and_pictures_agree_with_the_views(hilltop):
    env = ha.batch_env("deepsea", dash=False, edition="rps", render_mode="ansi", options=SMALL)
    batches = env.reset(seed=2)
    while batches:
        rows = [line.split()[1:] for line in env.render().splitlines()[2:-1]]
        for column, batch in enumerate(batches.values()):
            z, cells, masks = batch.views[:, Column.Z], batch.views[:, Column.CELLS :], batch.action_masks()
            assert [int(row[column]) for row in rows[::-1]] == np.bincount(z, minlength=21).tolist()
            assert masks[:, STAY].all()
            assert (masks[:, move(1, 0, 1, PAPER)] == (z < 20)).all()
            assert (cells[(z == 20) & (batch.views[:, Column.BLIND] == 0), -1] == Cell.OUTSIDE).all()
            may_breed = np.isin(z, GROUNDS[batch.species]) & (batch.views[:, Column.COUNTER] == 0)
            assert (masks[:, BREED] == may_breed).all()
        batches = env.step({team: policy(team, batch.views) for team, batch in batches.items()})
    assert env.render().splitlines()[-1].split()[1:] == [str(score) for score in env.results.scores.values()]
    env.results.replay.save("sea.replay")
    hilltop("view sea.replay --html sea.html")


def test_mistakes_say_why_and_cost_nothing():
    env = ha.batch_env("deepsea", teams=["shark", "shark"], options={"animals": 2})
    assert list(env.reset()) == ["shark", "shark#2"]
    for wrong, cause in [
        ([0], "needs 2 whole"),
        ([0.0, 1.0], "float64"),
        ([0, 108], "has 108"),
        ([-256, 0], "has -256"),
    ]:
        with pytest.raises(ha.InputError, match=cause):
            env.step({"shark": [0, 0], "shark#2": wrong})
    with pytest.raises(ha.InputError, match="needs decisions for"):
        env.step({"shark": [0, 0]})
    assert env.step({"shark": [0, 0], "shark#2": [0, 0]})["shark"].phase == Phase.ACT
    with pytest.raises(ha.InputError, match="shark"):
        ha.batch_env("deepsea", teams=["shrak"])
    parallel = ha.parallel_env("deepsea")
    parallel.reset()
    with pytest.raises(ha.InputError, match="no action for shark_0"):
        parallel.step({})
