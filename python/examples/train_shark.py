"""Trains a Deep Sea shark against the starter, writes it as an ordinary bot, and compares the two.

    python train_shark.py Trained.js

In each phase an animal draws a course. The policy scores the three steps that way, staying and breeding, and takes the
best. Its weights start at random, and are learnt by the cross-entropy method: play many policies, and draw the next
from the best of them.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hilltop_arena as ha
import numpy as np
from hilltop_arena.deepsea import BREED, STAY, Cell, Column, DeepSeaBatchEnv
from numpy.typing import NDArray

Weights = NDArray[np.float64]

# Each of the two phases has a row of weights for each situation: able to breed, otherwise in the sharks' grounds,
# beside them, or further away.
PHASES, SITUATIONS = 2, 4
# The columns are added up for a choice. The last two are the whole score of staying and of breeding.
INTO_WATER, INTO_ANYTHING_ELSE, INWARDS, OUTWARDS, STAYS, BREEDS = COLUMNS = range(6)
SHAPE = (PHASES, SITUATIONS, len(COLUMNS))

MIDDLE_LAYER = 10
CANDIDATES, ELITE = 48, 8
# An environment releases the GIL while it waits for its match, so each thread keeps a core busy.
THREADS = 2
# A crowded start, so that a short match has both room to breed and a shortage of it.
TRAINING = {"animals": 250, "turns": 240}
# Half the usual length, which takes a third of the time.
JUDGING = {"turns": 500}

BOT = """\
// Trained by train_shark.py.
export const species = "shark";

const WEIGHTS = %s;

// Most animals are where no step can win, and then they need not look.
const [DASH, ACT] = WEIGHTS.map((rows) => rows.map(([water, other, inwards, outwards, stays, breeds]) => ({
  water, other, inwards, outwards,
  still: breeds > stays ? BREED : STAY,
  stillScore: Math.max(stays, breeds),
  mayStep: Math.max(water, other) + Math.max(inwards, outwards, 0) > Math.max(stays, breeds),
})));

function decide(rows, view) {
  const height = view.z - 10, depth = height < 0 ? -height : height;
  const row = rows[depth > 3 ? 3 : depth > 2 ? 2 : view.counter > 0 ? 1 : 0];
  if (!row.mayStep) return row.still;
  const course = Math.floor(Math.random() * 9), dx = (course %% 3) - 1, dy = Math.floor(course / 3) - 1;
  let best = row.stillScore, choice = row.still;
  for (let dz = -1; dz <= 1; dz++) {
    const into = view.at(dx, dy, dz) === " " ? row.water : row.other;
    const score = into + (dz === 0 ? 0 : dz * height < 0 ? row.inwards : row.outwards);
    if (score > best) {
      best = score;
      choice = move(dx, dy, dz);
    }
  }
  return choice;
}

export default class {
  dash(view) { return decide(DASH, view); }
  act(view) { return decide(ACT, view); }
}
"""


def decide(weights: Weights, views: NDArray[np.int32], random: np.random.Generator) -> NDArray[np.int64]:
    """Decides for all the animals at once. `BOT` does the same for one."""
    height, animals = views[:, Column.Z] - MIDDLE_LAYER, np.arange(len(views))
    situation = np.where(abs(height) > 2, np.minimum(abs(height) - 1, 3), views[:, Column.COUNTER] > 0)
    own = weights.T.take(situation, axis=1)
    course = random.integers(9, size=len(views))
    best, choice = np.maximum(own[STAYS], own[BREEDS]), np.where(own[BREEDS] > own[STAYS], BREED, STAY)
    for dz in (-1, 0, 1):
        # A step's number is also that of the cell which it leads to.
        step = course + 9 * (dz + 1)
        is_water = views[animals, Column.CELLS + step] == Cell.WATER
        score = np.where(is_water, own[INTO_WATER], own[INTO_ANYTHING_ELSE])
        if dz:
            score += np.where(dz * height < 0, own[INWARDS], own[OUTWARDS])
        best, choice = np.maximum(best, score), np.where(score > best, step, choice)
    return choice


def lead(env: DeepSeaBatchEnv, weights: Weights, seed: int) -> float:
    """Plays a match, and gives how many more animals the policy ends with than its opponent."""
    random = np.random.default_rng(seed)
    batches = env.reset(seed)
    while batches:
        batch = batches["shark"]
        batches = env.step({"shark": decide(weights[batch.phase], batch.views, random)})
    assert env.results is not None
    ours, theirs = env.results.scores.values()
    return ours - theirs


def train(opponent: ha.Entry, generations: int, seed: int) -> Weights:
    envs = [
        ha.batch_env("deepsea", teams=["shark"], opponents=opponent, options=TRAINING) for _ in range(THREADS)
    ]

    def play_all(env: DeepSeaBatchEnv, candidates: Weights, sea: int) -> list[float]:
        return [lead(env, candidate, sea) for candidate in candidates]

    random = np.random.default_rng(seed)
    mean, spread = np.zeros(SHAPE), np.ones(SHAPE)
    for generation in range(generations):
        candidates = random.normal(mean, spread, (CANDIDATES, *SHAPE))
        # They all meet the same sea, so that luck counts for less.
        sea = int(random.integers(2**32))
        with ThreadPoolExecutor(THREADS) as pool:
            shares = np.array_split(candidates, THREADS)
            leads = np.concatenate(list(pool.map(play_all, envs, shares, [sea] * THREADS)))
        elite = candidates[leads.argsort()[-ELITE:]]
        # The added spread keeps the search from settling too soon.
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.3 * (1 - generation / generations)
        print(
            f"generation {generation + 1}: mean lead {leads.mean():.0f}, best {leads.max():.0f}", flush=True
        )
    return mean


def as_bot(weights: Weights) -> str:
    return BOT % json.dumps(weights.round(3).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a Deep Sea shark, and compares it with the starter.")
    parser.add_argument("bot", type=Path, help="the new file to write, such as Trained.js")
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if given.bot.exists() or given.bot.suffix != ".js" or not given.bot.parent.is_dir():
        parser.error(f"{given.bot} must be a new .js file, in a folder that exists")

    with tempfile.TemporaryDirectory() as folder:
        new = [sys.executable, "-m", "hilltop_arena", "new", "deepsea", "Starter"]
        subprocess.run(new, cwd=folder, check=True, capture_output=True)
        starter = Path(folder, "Starter.js")
        given.bot.write_text(as_bot(train(starter, given.generations, given.seed)))
        comparison = ha.compare(
            "deepsea", starter, given.bot, against=starter, options=JUDGING, seed=given.seed
        )
    print(f"\n{comparison}")
    sys.exit(comparison.verdict != "better")


if __name__ == "__main__":
    main()
