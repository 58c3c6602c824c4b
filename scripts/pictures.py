"""Remakes the manual's pictures by using the real window. Run it with ./dev pictures."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
TOUR_WIDTH = 1080


def take_pictures(folder: Path, theme: str, size: str) -> None:
    choices = {"PICTURES_FOLDER": str(folder), "PICTURES_THEME": theme, "PICTURES_SIZE": size}
    variables = {**os.environ, **choices, "ENVSTUDIO_PYTHON": sys.executable}
    subprocess.run([ROOT / "build/bin/journey_tests", "PicturesTest"], env=variables, check=True)


def with_few_colours(picture: Image.Image) -> Image.Image:
    return picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def write_tour(paths: list[Path], target: Path) -> None:
    """A frame's name ends with the milliseconds for which it stays."""
    frames = []
    for path in paths:
        frame = Image.open(path)
        frame.thumbnail((TOUR_WIDTH, TOUR_WIDTH), Image.Resampling.LANCZOS)
        frames.append(with_few_colours(frame))
    durations = [int(path.stem.split("-")[-1]) for path in paths]
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="QT_SCALE_FACTOR=2 doubles the pixels.")
    parser.add_argument("--all", type=Path, metavar="DIR", help="put every scene there, and leave docs alone")
    parser.add_argument("--theme", choices=["dark", "light"], default="dark")
    parser.add_argument("--size", default="1440x900")
    options = parser.parse_args()

    target = options.all or ROOT / "docs"
    target.mkdir(parents=True, exist_ok=True)
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        take_pictures(folder, options.theme, options.size)
        frames = sorted(folder.glob("tour-*.png"))
        write_tour(frames, target / "tour.gif")
        for path in set(folder.iterdir()) - set(frames):
            if options.all or f"({path.name})" in manual:
                with_few_colours(Image.open(path)).save(target / path.name, optimize=True)


if __name__ == "__main__":
    main()
