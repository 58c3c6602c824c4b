"""The patterns of .gitignore and .gitattributes."""

import functools
import re

LFS_ATTRIBUTES = " filter=lfs diff=lfs merge=lfs -text\n"
PIECE = re.compile(r"(?:^|(?<=/))\*\*(?:/|$)|\[\[:space:\]\]|\[[^\]]+\]|\\.|.")
MEANINGS = {"**/": "(?:.*/)?", "**": ".+", "*": "[^/]*", "?": "[^/]", "[[:space:]]": r"\s"}


def _piece(text):
    if text in MEANINGS:
        return MEANINGS[text]
    if len(text) > 2:
        return "[^" + text[2:] if text[1] == "!" else text
    return re.escape(text[-1])


@functools.cache
def _compiled(pattern):
    anywhere = "" if "/" in pattern else "(?:.*/)?"
    try:
        return re.compile(anywhere + "".join(map(_piece, PIECE.findall(pattern.removeprefix("/")))))
    except re.error:
        return re.compile("(?!)")


def is_ignored(gitignore, path):
    lines = [line.rstrip() for line in gitignore.splitlines() if line.strip() and line[0] != "#"]
    parts = path.split("/")
    # Nothing inside an ignored folder can be brought back.
    for depth in range(1, len(parts) + 1):
        ignored = False
        for line in lines:
            applies = depth < len(parts) or not line.endswith("/")
            if applies and _compiled(line.removeprefix("!").rstrip("/")).fullmatch("/".join(parts[:depth])):
                ignored = line[0] != "!"
        if ignored:
            return True
    return False


def is_tracked(gitattributes, path):
    lines = [line.split() for line in gitattributes.splitlines()]
    return any("filter=lfs" in words and _compiled(words[0]).fullmatch(path) for words in lines)


def tracking_line(path):
    return re.sub(r"\s", "[[:space:]]", re.sub(r"[*?\[\\]", r"\\\g<0>", path)) + LFS_ATTRIBUTES
