"""One dataset of Reasoning Gym, as splits that share no question."""

import difflib
import functools
import hashlib
import json
import os
import random
import threading
from typing import Any

import reasoning_gym
from reasoning_gym.factory import DATASETS

Entry = dict[str, Any]

# A task is looked for among this many items. The chance that all are of the other split is below 1e-10.
CANDIDATES = {"train": 17, "test": 81}


class Splits:
    """Reasoning Gym seeds an item by seed plus index, and a small dataset repeats its questions under any
    seed. So a hash of the question decides its split, and a task is the first candidate that belongs there.
    """

    def __init__(self, name: str, sizes: dict[str, int], config: dict[str, Any]) -> None:
        if name not in DATASETS:
            near = difflib.get_close_matches(name, DATASETS, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The datasets are {', '.join(sorted(DATASETS))}."
            raise SystemExit(f"Reasoning Gym has no dataset {name}. {hint}")
        self.name = name
        self.sizes = sizes
        # No larger, since some datasets make all their items at once.
        size = max(sizes[split] * CANDIDATES[split] for split in sizes)
        try:
            self._dataset = reasoning_gym.create_dataset(name, **{"seed": 0, **config, "size": size})
        except (AssertionError, TypeError, ValueError) as error:
            raise SystemExit(
                f"The dataset {name} refuses its configuration in REASONING_GYM_CONFIG: {error}"
            ) from error
        # Some datasets, such as list_functions, use the global generator, so each item seeds it.
        self._lock = threading.Lock()
        self.item = functools.lru_cache(maxsize=10_000)(self._find_item)

    @classmethod
    def from_variables(cls) -> "Splits":
        sizes = {
            "train": int(os.environ.get("REASONING_GYM_TRAIN_SIZE", "500")),
            "test": int(os.environ.get("REASONING_GYM_TEST_SIZE", "100")),
        }
        config = json.loads(os.environ.get("REASONING_GYM_CONFIG", "{}"))
        return cls(os.environ["REASONING_GYM_DATASET"], sizes, config)

    def size_of(self, split: str) -> int:
        if split not in self.sizes:
            raise ValueError(f"There is no split {split!r}. The splits are train and test.")
        return self.sizes[split]

    def score(self, answer: str, entry: Entry) -> float:
        with self._lock:
            return float(self._dataset.score_answer(answer, entry))

    def _find_item(self, split: str, index: int) -> tuple[int, Entry]:
        """The item's index in Reasoning Gym's dataset, and the item."""
        if not 0 <= index < self.size_of(split):
            raise IndexError(
                f"The split {split} has {self.size_of(split)} tasks, and none with the index {index}."
            )
        for candidate in range(index * CANDIDATES[split], (index + 1) * CANDIDATES[split]):
            with self._lock:
                random.seed(candidate)
                entry = self._dataset[candidate]
            if _split_of(entry["question"]) == split:
                return candidate, entry
        raise ValueError(f"The dataset {self.name} has too few different questions for a {split} split.")


def _split_of(question: str) -> str:
    return "test" if hashlib.sha256(question.encode()).digest()[0] < 64 else "train"
