"""The grader. EnvStudio shows the score of each part beside the step that earned it."""

import re
from dataclasses import dataclass
from fractions import Fraction

from openenv.core.rubrics import Rubric, WeightedSum

NUMBER = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")


@dataclass(frozen=True)
class Submission:
    answer: str
    reference: str


class Correctness(Rubric):
    def forward(self, action: Submission, observation: None) -> float:
        numbers = NUMBER.findall(action.answer)
        # An answer with several numbers would otherwise be several guesses.
        return float(len(numbers) == 1 and Fraction(numbers[0]) == Fraction(action.reference))


class Format(Rubric):
    def forward(self, action: Submission, observation: None) -> float:
        return float(NUMBER.fullmatch(action.answer.strip()) is not None)


def make_rubric() -> Rubric:
    # OpenEnv gives the constructor of Rubric no types.
    return WeightedSum([Correctness(), Format()], weights=[0.9, 0.1])  # type: ignore[no-untyped-call]
