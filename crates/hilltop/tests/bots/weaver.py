from hilltop import BREED, PAPER, ROCK, SCISSORS, STAY, move

species = "shark"


class Animal:
    memory = 0

    def dash(self, view):
        return move(self.memory % 3 - 1, 0, 1 if view.z < 8 else -1 if view.z > 12 else 0)

    def act(self, view):
        for cell in range(28):
            letter = view.at(cell % 3 - 1, cell // 3 % 3 - 1, cell // 9 - 1)
            self.memory = (self.memory * 31 + ord(letter)) % 9973
        self.memory += view.age + view.size + view.blind
        if view.counter == 0 and self.memory % 4 > 0:
            return BREED
        if self.memory % 5 > 0:
            return STAY
        return move(0, self.memory % 3 - 1, 0, [ROCK, PAPER, SCISSORS][view.age % 3])
