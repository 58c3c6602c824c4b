"""The counters of envhost's /metrics, under the same names, for a Python app."""

from __future__ import annotations

import bisect
import itertools
from collections import Counter

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
KINDS = ("reset", "step", "state")
BOUNDS = (1e-5, 2.5e-5, 1e-4, 2.5e-4, 0.001, 0.0025, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)
CODES = (
    "CAPACITY_REACHED EXECUTION_ERROR FACTORY_ERROR INVALID_JSON SESSION_ERROR UNKNOWN_TYPE VALIDATION_ERROR"
)


class Metrics:
    def __init__(self) -> None:
        self.sessions_opened = 0
        self._successes: Counter[str] = Counter()
        self._errors = Counter(dict.fromkeys(CODES.split(), 0))
        self._buckets = {kind: [0] * (len(BOUNDS) + 1) for kind in KINDS}
        self._seconds = dict.fromkeys(KINDS, 0.0)

    def count_reply(self, kind: str, seconds: float, error_code: str | None) -> None:
        if error_code:
            self._errors[error_code] += 1
        if kind in KINDS:
            self._successes[kind] += not error_code
            self._buckets[kind][bisect.bisect_left(BOUNDS, seconds)] += 1
            self._seconds[kind] += seconds

    def text(self, sessions: int, is_stopping: bool) -> str:
        errors = {f'{{code="{code}"}}': count for code, count in self._errors.items()}
        families: list[tuple[str, str, str, dict[str, float]]] = [
            ("sessions", "gauge", "Open sessions.", {"": sessions}),
            ("stopping", "gauge", "1 once new sessions are refused for good.", {"": int(is_stopping)}),
            ("sessions_opened_total", "counter", "Sessions opened.", {"": self.sessions_opened}),
            ("resets_total", "counter", "Resets that succeeded.", {"": self._successes["reset"]}),
            ("steps_total", "counter", "Steps that succeeded.", {"": self._successes["step"]}),
            ("errors_total", "counter", "Error replies, by code.", {**errors}),
            ("request_duration_seconds", "histogram", "From a request to its reply.", self._durations()),
        ]
        lines = []
        for name, kind, about, samples in families:
            lines += [f"# HELP envstudio_{name} {about}", f"# TYPE envstudio_{name} {kind}"]
            lines += [f"envstudio_{name}{rest} {value}" for rest, value in samples.items()]
        return "\n".join(lines) + "\n"

    def _durations(self) -> dict[str, float]:
        samples: dict[str, float] = {}
        for kind, buckets in self._buckets.items():
            for index, count in enumerate(itertools.accumulate(buckets)):
                bound = BOUNDS[index] if index < len(BOUNDS) else "+Inf"
                samples[f'_bucket{{request="{kind}",le="{bound}"}}'] = count
            samples[f'_sum{{request="{kind}"}}'] = self._seconds[kind]
            samples[f'_count{{request="{kind}"}}'] = sum(buckets)
        return samples
