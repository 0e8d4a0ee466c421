"""Web Worker Wars as a learning environment."""

from .actions import move, shoot, to_order
from .aec import WorkerWarsEnv
from .gym import WorkerWarsGymEnv
from .observations import Plane

__all__ = ["Plane", "WorkerWarsEnv", "WorkerWarsGymEnv", "move", "shoot", "to_order"]
