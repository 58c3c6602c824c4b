"""Prints the tests that mirror the files named on its input, or "tests" if any test may be affected."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The first pattern that a path starts with gives its tests.
MIRRORS = {
    r"core/(base|client|project|schema)/": ["tests"],
    r"core/studio/": ["tests/core/studio", "tests/widgets"],
    r"core/devtools/": ["tests/core/devtools", "tests/widgets"],
    r"core/(\w+)/": [r"tests/core/\1"],
    r"widgets/": ["tests/widgets"],
    r"envs/(?!sdk/)": ["tests/envs"],
    r"app/ctl/|docs/|README\.md|CHANGELOG\.md": ["tests/app"],
    r"resources/adapters/": ["tests/core/tasks"],
    r"resources/(deploy|inspect)/": [r"tests/core/\1"],
    r"resources/launcher/": ["tests/core/apphost", "tests/core/runner"],
    r"resources/trainer/": ["tests/core/inspect", "tests/core/policy", "tests/core/trainer"],
    r"resources/templates/": ["tests/core/scaffold"],
    r"resources/web/": ["tests/core/server/web"],
    r"tests/.*/test_\w+\.py$": [r"\g<0>"],
    r"(tests/(?:core/\w+|envs|widgets))/.*test\.cpp$": [r"\1"],
}


def tests_for(path: str) -> list[str]:
    for pattern, places in MIRRORS.items():
        if match := re.match(pattern, path):
            return [place if (ROOT / place).exists() else "tests" for place in map(match.expand, places)]
    return ["tests"]


def main() -> None:
    places = {place for line in sys.stdin for place in tests_for(line.strip())}
    print("\n".join(["tests"] if "tests" in places else sorted(places)))


if __name__ == "__main__":
    main()
