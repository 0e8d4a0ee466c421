import importlib
import re
from pathlib import Path

import hilltop_arena as ha
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "docs/environments.md", "python/README.md"])
def test_the_examples_of_a_page_run(page, hilltop, python):
    """A `text` block that follows a `python` block at once is what that prints."""
    hilltop("new workerwars Mine")
    blocks = re.findall(r"(?s)```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", (ROOT / page).read_text())
    assert blocks
    printed = python("print('\\0', end='')\n".join(code for code, _ in blocks)).split("\0")
    for (_, expected), found in zip(blocks, printed, strict=True):
        assert not expected or found == expected


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python/examples")
    return importlib.import_module("train_shark")


def test_the_training_example_learns(example, monkeypatch):
    monkeypatch.setattr(example, "TRAINING", {"animals": 40, "turns": 15})
    idle = 'export const species = "whale";\nexport default class { act() { return STAY; } }'
    env = ha.batch_env("deepsea", teams=["shark"], opponents=idle, options=example.TRAINING)
    untrained, trained = np.random.default_rng(1).normal(size=(20, *example.SHAPE)), example.train(idle, 4, 1)
    before = [example.lead(env, weights, seed) for seed, weights in enumerate(untrained)]
    assert np.mean([example.lead(env, trained, seed) for seed in range(20)]) > np.mean(before)


def test_the_bot_that_it_writes_plays_as_its_policy_does(example):
    """The two draw their courses from different generators, so both are held to one course."""

    class East:
        def integers(self, _, size):
            return np.full(size, 5)

    options = {"turns": 130, "animals": 200}
    env = ha.batch_env("deepsea", teams={"Bot": "shark"}, options=options)
    for weights in np.random.default_rng(1).normal(size=(6, *example.SHAPE)).round(3):
        batches = env.reset(seed=1)
        while batch := batches.get("Bot"):
            batches = env.step({"Bot": example.decide(weights[batch.phase], batch.views, East())})
        bot = example.as_bot(weights) + "Math.random = () => 0.6;"
        played = ha.play("deepsea", bot, seed=1, options=options, replay=False)
        assert played.to_dict()["standings"] == env.results.to_dict()["standings"]
