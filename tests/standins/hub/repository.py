"""Files and commits."""

import codecs
import functools
import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field

from standins.hub.messages import now
from standins.hub.patterns import LFS_ATTRIBUTES, is_tracked, tracking_line

SAMPLE_SIZE = 512
LFS_ENDINGS = ["7z", "bin", "gz", "h5", "npy", "npz", "onnx", "parquet", "pkl", "pt", "safetensors", "zip"]
GITATTRIBUTES = "".join(f"*.{ending}{LFS_ATTRIBUTES}" for ending in LFS_ENDINGS).encode()


def is_binary(sample):
    try:
        # A sample may end in the middle of a letter.
        return "\0" in codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return True


class Blob:
    """`content` is what git holds, which for an LFS file is a pointer to `stored`."""

    def __init__(self, content=None, stored=None):
        self.stored = stored
        self.size = stored.stat().st_size if stored else len(content)
        self.sha256 = stored.name if stored else hashlib.sha256(content).hexdigest()
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{self.sha256}\nsize {self.size}\n"
        self.content = pointer.encode() if stored else content


class Files(Mapping):
    """{path: bytes}. An LFS file is read only when it is asked for."""

    def __init__(self, blobs):
        self.blobs = blobs

    def __getitem__(self, path):
        blob = self.blobs[path]
        return blob.stored.read_bytes() if blob.stored else blob.content

    def __contains__(self, path):
        return path in self.blobs

    def __iter__(self):
        return iter(sorted(self.blobs))

    def __len__(self):
        return len(self.blobs)

    def __repr__(self):
        return f"Files({list(self)})"

    def sha256(self, path):
        return self.blobs[path].sha256

    def text(self, path):
        return self.get(path, b"").decode(errors="replace")

    @functools.cached_property
    def folders(self):
        return {path[:end] for path in self.blobs for end, letter in enumerate(path) if letter == "/"}

    def write_to(self, folder):
        folder.mkdir(parents=True)
        for path, blob in self.blobs.items():
            target = folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            if blob.stored:
                shutil.copyfile(blob.stored, target)
            else:
                target.write_bytes(blob.content)
            target.chmod(0o644)


def with_lfs_tracked(blobs):
    """The Hub adds a line to .gitattributes for each LFS file that no line covers."""
    text = Files(blobs).text(".gitattributes")
    lines = [
        tracking_line(path) for path, blob in blobs.items() if blob.stored and not is_tracked(text, path)
    ]
    if not lines:
        return Files(blobs)
    ending = "\n" if text and not text.endswith("\n") else ""
    return Files(blobs | {".gitattributes": Blob((text + ending + "".join(lines)).encode())})


@dataclass
class Commit:
    files: Files = field(repr=False)
    author: str
    summary: str
    description: str = ""
    added: list = field(default_factory=list)
    deleted: list = field(default_factory=list)
    oid: str = field(kw_only=True)
    date: str = field(default_factory=now)
