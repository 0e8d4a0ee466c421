"""A Deep Sea bot. `hilltop play` shows what it prints."""

from hilltop import BREED, PAPER, STAY, View, move

# "whale" breeds in layers 16 to 20, "shark" in 8 to 12, and "squid" in 0 to 4.
species = "shark"


def homewards(view: View) -> int:
    return 1 if view.z < 8 else -1 if view.z > 12 else 0


class Animal:
    """There is one instance for each animal."""

    def dash(self, view: View) -> int:
        """Only sharks may have this: an extra step, into an empty cell."""
        return move(0, 0, homewards(view))

    def act(self, view: View) -> int:
        dz = homewards(view)
        if dz != 0:
            return move(0, 0, dz) if view.at(0, 0, dz) == " " else move(1, 0, dz, PAPER)
        return BREED if view.counter == 0 else STAY
