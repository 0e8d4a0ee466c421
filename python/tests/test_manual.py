import re
import runpy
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


def test_the_training_example_learns_and_its_bot_plays_as_its_policy_does():
    example = runpy.run_path(str(ROOT / "python/examples/train_shark.py"))
    weights, options = example["train"](4, 1), {"turns": 200}
    env = ha.batch_env("deepsea", teams=["shark"], dash=False, options=options)
    policy = np.mean([example["score"](env, weights, seed) for seed in range(5)])
    (bot,) = ha.run("deepsea", example["as_bot"](weights), rounds=5, seed=1, options=options).standings
    assert policy > 150 and bot.faults == 0
    assert bot.score == pytest.approx(policy, rel=0.25)
