import random

from hilltop import Match

PAYOFF = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}
OPPOSITE = {"C": "D", "D": "C"}


def play(match: Match) -> list[int]:
    scores = [0, 0]
    history: list[list[str]] = [[], []]
    for _ in range(match.options["turns"]):
        answers = match.ask_all([(history[0], history[1]), (history[1], history[0])])
        moves = []
        for bot, answer in zip(match.bots, answers):
            if answer not in ("C", "D") and not bot.fault:
                bot.reject('it must return "C" or "D"')
            move = "C" if bot.fault else answer
            moves.append(OPPOSITE[move] if random.random() < match.options["noise"] else move)
        for seat, bot in enumerate(match.bots):
            scores[seat] += 0 if bot.fault else PAYOFF[moves[seat] + moves[1 - seat]]
            history[seat].append(moves[seat])
        match.show({"move": moves, "recent": ["".join(own[-20:]) for own in history], "scores": scores})
    return scores
