"""The grader. EnvStudio shows the score of each part beside the step that earned it."""

import re
from dataclasses import dataclass
from fractions import Fraction

from openenv.core.rubrics import Rubric, WeightedSum

# Such as -7, 0.25 or 1,200.
NUMBER = re.compile(r"-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])|[0-9]{1,30}|(?=\.[0-9]))(?:\.[0-9]{1,30})?")
DENIAL = re.compile(r"\bnot\b|n't\b", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    answer: str
    references: list[str]


class Correctness(Rubric):
    def forward(self, action: Submission, observation: None) -> float:
        return float(any(_matches(action.answer, reference) for reference in action.references))


class Format(Rubric):
    def forward(self, action: Submission, observation: None) -> float:
        return float(any(_has_form_of(action.answer.strip(), reference) for reference in action.references))


def _matches(answer: str, reference: str) -> bool:
    if not NUMBER.fullmatch(reference):
        return _plain(answer) == _plain(reference)
    if DENIAL.search(answer):
        return False
    answer = answer.replace("\N{MINUS SIGN}", "-")
    # An answer with several numbers would otherwise be several guesses.
    return [_value(number) for number in NUMBER.findall(answer)] == [_value(reference)]


def _has_form_of(answer: str, reference: str) -> bool:
    if NUMBER.fullmatch(reference):
        return NUMBER.fullmatch(answer) is not None
    return answer != "" and ("\n" in reference or "\n" not in answer)


def _value(number: str) -> Fraction:
    return Fraction(number.replace(",", ""))


def _plain(text: str) -> str:
    plain = " ".join(text.casefold().split()).removesuffix(".")
    # Many spreadsheets write 3.5 as 3,5.
    return plain.replace(",", ".") if re.fullmatch(r"-?[0-9]+,[0-9]+", plain) else plain


def make_rubric() -> Rubric:
    # OpenEnv gives the constructor of Rubric no types.
    return WeightedSum([Correctness(), Format()], weights=[0.9, 0.1])  # type: ignore[no-untyped-call]
