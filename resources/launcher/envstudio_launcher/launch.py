"""The start of one worker: which names of the app have been tried, and which error to show if none works."""

from __future__ import annotations

from .channel import Message


class Launch:
    def __init__(self, order: Message, proven: Message | None) -> None:
        """`proven` is the choice that served this project last time."""
        self.order = order
        self.attempt = 0
        self.pid: int | None = None
        self.is_ready = False
        self.is_over = False
        # The worker's event, once it is ready.
        self.readiness: Message = {}
        self._proven = proven if proven and proven["target"] in order["targets"] else None
        choices = [{"target": target} for target in order["targets"]] or [{}]
        self._untried = (
            [self._proven, *(c for c in choices if c != self._proven)] if self._proven else choices
        )
        self._failures: list[tuple[Message, Message]] = []
        self.choice: Message = self._untried.pop(0)

    def advance(self, problem: Message) -> bool:
        """Notes that the choice failed. False if there is no other to try."""
        self._failures.append((self.choice, problem))
        # A mistake in the app that was served must not bring up another app in its place.
        if self.choice is self._proven and _is_real(problem):
            return False
        if not self._untried and not self.choice.get("any_app") and not self.real_problems():
            self._untried = [{**c, "any_app": True} for c, each in self._failures if each.get("other_app")][
                :1
            ]
        if not self._untried:
            return False
        self.choice = self._untried.pop(0)
        return True

    def real_problems(self) -> list[Message]:
        return [problem for _, problem in self._failures if _is_real(problem)]

    def verdict(self) -> Message:
        """Of wrong guesses the last is shown, which has usually come furthest."""
        return next(iter(self.real_problems()), self._failures[-1][1])


def _is_real(problem: Message) -> bool:
    return not problem.get("wrong_guess") and not problem.get("other_app")
