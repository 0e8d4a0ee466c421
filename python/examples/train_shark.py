"""Trains a Deep Sea shark, writes it as an ordinary bot, and compares that with the starter.

    python train_shark.py Trained.js

The policy gives each of an animal's choices a score that is linear in what it sees, and takes the best. Its weights
start at random, and are learnt by the cross-entropy method: play many policies, and draw the next from the best.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import hilltop_arena as ha
import numpy as np
from hilltop_arena.deepsea import BREED, STAY, Cell, Column, DeepSeaBatchEnv
from numpy.typing import NDArray

Weights = NDArray[np.float64]

# A step has a weight for the cell that it leads to, for how far that is from the sharks' grounds, for its being
# among the jellyfish, and for staying. Breeding has one for itself, for being able to, and for each kind of neighbour.
INTO = slice(0, len(Cell))
DISTANCE, AMONG_JELLYFISH, STAYS, BREEDS, CAN_BREED = range(len(Cell), len(Cell) + 5)
BESIDE = slice(CAN_BREED + 1, CAN_BREED + 1 + len(Cell))
WEIGHTS = BESIDE.stop

RISE = np.arange(27) // 9 - 1
CANDIDATES, ELITE = 40, 8

BOT = """\
// Trained by train_shark.py.
export const species = "shark";

const W = %s;

export default class {
  act(view) {
    let best = -Infinity, choice = STAY;
    let breed = W.breeds + (view.counter === 0 && Math.abs(view.z - 10) <= 2 ? W.canBreed : 0);
    for (let dz = -1; dz <= 1; dz++) {
      const depth = Math.abs(view.z + dz - 10);
      const layer = W.distance * Math.max(0, depth - 2) + (depth <= 1 ? W.amongJellyfish : 0);
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++) {
          const cell = view.at(dx, dy, dz);
          const score = layer + W.into[cell] + (dx || dy || dz ? 0 : W.stays) + Math.random();
          if (score > best) [best, choice] = [score, move(dx, dy, dz)];
          breed += W.beside[cell] / 27;
        }
      }
    }
    return breed > best ? BREED : choice;
  }
}
"""


def decide(weights: Weights, views: NDArray[np.int32], random: np.random.Generator) -> NDArray[np.intp]:
    """Decides for all the animals at once. `BOT` does the same for one."""
    z, cells = views[:, Column.Z], views[:, Column.CELLS :]
    depth = abs(np.arange(21)[:, None] + RISE - 10)
    layers = weights[DISTANCE] * np.maximum(0, depth - 2) + weights[AMONG_JELLYFISH] * (depth <= 1)
    layers[:, STAY] += weights[STAYS]
    steps = layers[z] + weights[INTO].take(cells) + random.random(cells.shape)
    can_breed = (views[:, Column.COUNTER] == 0) & (abs(z - 10) <= 2)
    breed = weights[BREEDS] + weights[CAN_BREED] * can_breed + weights[BESIDE].take(cells).mean(axis=1)
    return np.where(breed > steps.max(axis=1), BREED, steps.argmax(axis=1))


def score(env: DeepSeaBatchEnv, weights: Weights, seed: int) -> float:
    random = np.random.default_rng(seed)
    batches = env.reset(seed)
    while batches:
        batches = env.step({"shark": decide(weights, batches["shark"].views, random)})
    assert env.results is not None
    return env.results.scores["shark"]


def train(generations: int, seed: int) -> Weights:
    env = ha.batch_env("deepsea", teams=["shark"], dash=False, options={"turns": 300})
    random = np.random.default_rng(seed)
    mean, spread = np.zeros(WEIGHTS), np.full(WEIGHTS, 5.0)
    for generation in range(generations):
        candidates = random.normal(mean, spread, (CANDIDATES, WEIGHTS))
        # They all meet the same sea, so that luck counts for less.
        sea = int(random.integers(2**32))
        scores = np.array([score(env, candidate, sea) for candidate in candidates])
        elite = candidates[scores.argsort()[-ELITE:]]
        # The added spread keeps the search from settling too soon.
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 1.5 * (1 - generation / generations)
        print(f"generation {generation + 1}: mean {scores.mean():.0f}, best {scores.max():.0f}", flush=True)
    env.close()
    return mean


def as_bot(weights: Weights) -> str:
    letters, numbers = "? WSQNJM#", weights.round(3).tolist()
    named = {
        "into": dict(zip(letters, numbers[INTO], strict=True)),
        "distance": numbers[DISTANCE],
        "amongJellyfish": numbers[AMONG_JELLYFISH],
        "stays": numbers[STAYS],
        "breeds": numbers[BREEDS],
        "canBreed": numbers[CAN_BREED],
        "beside": dict(zip(letters, numbers[BESIDE], strict=True)),
    }
    return BOT % json.dumps(named, indent=2)


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a Deep Sea shark, and compares it with the starter.")
    parser.add_argument("bot", type=Path, help="the new file to write, such as Trained.js")
    parser.add_argument("--generations", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--turns", type=int, default=1000, help="in each match of the comparison")
    given = parser.parse_args()
    if given.bot.exists() or given.bot.suffix != ".js" or not given.bot.parent.is_dir():
        parser.error(f"{given.bot} must be a new .js file, in a folder that exists")

    given.bot.write_text(as_bot(train(given.generations, given.seed)))
    with tempfile.TemporaryDirectory() as folder:
        new = [sys.executable, "-m", "hilltop_arena", "new", "deepsea", "Starter"]
        subprocess.run(new, cwd=folder, check=True, capture_output=True)
        comparison = ha.compare(
            "deepsea",
            Path(folder, "Starter.js"),
            given.bot,
            against=["example:Grazer"],
            options={"turns": given.turns},
            seed=given.seed,
        )
    print(f"\n{comparison}")
    sys.exit(comparison.verdict != "better")


if __name__ == "__main__":
    main()
