"""A Web Worker Wars bot. It shoots whoever it sees, and otherwise wanders.

`hilltop play` shows what it prints.
"""

import json
import random
from typing import Any

from hilltop import Event, postMessage

# Up, right, down and left: the directions 0 to 3.
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def decide(state: dict[str, Any]) -> dict[str, Any]:
    """Chooses one action. A turn has 4 action points: a move costs 1, a shot 2."""
    me = state["player"]
    for cell in state["fow"]:
        if cell["object"] != "wall" and cell["object"]["name"] != me["name"] and me["ap"] >= 2:
            return {"action": "shoot", "options": {"x": cell["x"], "y": cell["y"]}}
    direction = random.randrange(4)
    dx, dy = STEPS[direction]
    return {"action": "move", "options": {"x": me["x"] + dx, "y": me["y"] + dy}, "direction": direction}


def onmessage(event: Event) -> None:
    message = json.loads(event.data)
    # The other calls need no answer: onAfterMove, onHit, onDamage, onKill and onDead.
    if message["call"] == "callback":
        postMessage(decide(message["arguments"]))
