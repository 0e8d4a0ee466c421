from typing import Any

from hilltop import Bot, Match

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


def play(match: Match) -> list[int]:
    """Plays one match, and returns a score for each seat."""
    scores = [0, 0]
    history: list[list[str]] = [[], []]
    for _ in range(match.options["turns"]):
        answers = match.ask_all([(history[0], history[1]), (history[1], history[0])])
        throws = [checked(answer, bot) for answer, bot in zip(answers, match.bots)]
        for seat in (0, 1):
            own, other = throws[seat], throws[1 - seat]
            if own != "nothing" and other in ("nothing", BEATS[own]):
                scores[seat] += 1
            history[seat].append(own)
        match.show({"throws": throws, "scores": scores})
    return scores


def checked(answer: Any, bot: Bot) -> str:
    """A bot can answer anything at all, so check each answer before you use it."""
    if isinstance(answer, str) and answer in BEATS:
        return answer
    if not bot.fault:
        bot.reject("it must return rock, paper or scissors")
    return "nothing"
