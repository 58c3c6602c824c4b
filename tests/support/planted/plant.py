"""What a planted fault is, and what Check should say of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from support.planted.twins import Edit

KEPT = "runtime.kept_episodes"


@dataclass(frozen=True)
class Plant:
    fault: str
    check: str
    edits: Sequence[Edit]
    # Words of the cause.
    says: str
    # The file, and words on the line if one can be named.
    at: tuple[str, str | None]
    status: str = "failed"
    kind: str = "python"
    # The fewest actions that show it. None if it has no episode, or shows only over many steps.
    steps: int | None = None
    # Other checks that the same fault truly breaks.
    also: Sequence[str] = ()
    flags: Sequence[str] = ()
    # An image of it would not build, or not answer.
    breaks_image: bool = False
