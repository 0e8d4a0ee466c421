"""Deep Sea as a learning environment."""

from .batch import Batch, DeepSeaBatchEnv
from .decisions import BREED, PAPER, ROCK, SCISSORS, STAY, move
from .gym import DeepSeaGymEnv
from .parallel import DeepSeaParallelEnv
from .views import Cell, Column, Phase

__all__ = [
    "BREED",
    "PAPER",
    "ROCK",
    "SCISSORS",
    "STAY",
    "Batch",
    "Cell",
    "Column",
    "DeepSeaBatchEnv",
    "DeepSeaGymEnv",
    "DeepSeaParallelEnv",
    "Phase",
    "move",
]
