"""Remakes the manual's pictures by using the real window. Run it with ./dev pictures."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent


def take_pictures(folder: Path, theme: str, size: str) -> None:
    choices = {"PICTURES_FOLDER": str(folder), "PICTURES_THEME": theme, "PICTURES_SIZE": size}
    subprocess.run([ROOT / "build/bin/journey_tests", "PicturesTest"], env=os.environ | choices, check=True)


def with_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """So that colours do not flicker, and a GIF stores only what changes."""
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(frames)))
    for index, frame in enumerate(frames):
        strip.paste(frame, (0, height * index))
    strip = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=5000, dither=Image.Dither.NONE)
    return [strip.crop((0, height * index, width, height * (index + 1))) for index in range(len(frames))]


def write_tour(paths: list[Path], target: Path) -> None:
    """A frame's name ends with the milliseconds for which it stays."""
    frames = with_one_palette([Image.open(path).convert("RGB") for path in paths])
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
                Image.open(path).convert("RGB").save(target / path.name, optimize=True)


if __name__ == "__main__":
    main()
