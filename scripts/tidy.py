"""Runs clang-tidy on each target of a build. Run it with ./dev lint, or ./dev test --full analyze."""

import argparse
import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GENERATED = re.compile(r"mocs_compilation|/qrc_\w+\.cpp|cmake_pch")
OURS = ["--header-filter=/(app|core|envs|widgets|tests)/", "--exclude-header-filter=_autogen/"]
# Clang reports a deprecation inside GCC 12's own std::stable_sort. The compiler still reports ours.
FLAGS = ["-Wno-deprecated-declarations", "-Wno-unknown-warning-option"]
# dtl 1.20 has an error in a template that nobody instantiates. Skipping such templates also saves time.
FLAGS += ["-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20"]

# The analyser knows neither that a parent deletes its children nor how Qt counts references.
# One check asks for memcpy_s and its kind, which glibc does not have.
ANALYSES = (
    "--checks=-*,clang-analyzer-*,-clang-analyzer-cplusplus.NewDelete*,-clang-analyzer-optin.*,"
    "-clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling"
)
SHALLOW = ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]


def flags_of(command: str) -> list[str]:
    """Without GCC's precompiled header, which would also hide a missing include."""
    words = shlex.split(command)
    flags = words[1 : words.index("-o")]
    if "-include" in flags:
        start = flags.index("-include")
        del flags[start : start + 2]
    return flags


def units_of(build: Path, cache: Path) -> list[tuple[Path, list[str]]]:
    """Joins each target's unity files, since every unit spends seconds on the same headers and templates."""
    units: dict[Path, list[str]] = {}
    texts: defaultdict[Path, str] = defaultdict(str)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if GENERATED.search(entry["file"]):
            continue
        if source.parent.name == "Unity":
            joined = cache / source.parents[1].with_suffix(source.suffix).name
            texts[joined] += source.read_text()
            source = joined
        units[source] = flags_of(entry["command"])
    for joined, text in texts.items():
        joined.write_text(text)
    return list(units.items())


def inputs_of(depfile: Path) -> list[Path]:
    """All that decides the findings: the settings, and the files of ours that the last run read."""
    read = re.split(r"(?<!\\)\s+", depfile.read_text().replace("\\\n", " ").strip())[1:]
    settings = [Path(__file__), ROOT / ".clang-tidy", *ROOT.glob("*/.clang-tidy")]
    return settings + [Path(name.replace("\\ ", " ")) for name in read]


def fingerprint(flags: list[str], depfile: Path) -> str:
    digest = hashlib.sha256(" ".join(flags).encode())
    for path in inputs_of(depfile):
        digest.update(path.read_bytes() if path.exists() else b"absent")
    return digest.hexdigest()


def new_findings_in(source: Path, flags: list[str], cache: Path) -> str:
    """Skips a file that was clean and has not changed since."""
    stamp = cache / hashlib.sha256(bytes(source)).hexdigest()
    depfile = stamp.with_suffix(".d")
    if stamp.exists() and depfile.exists() and stamp.read_text() == fingerprint(flags, depfile):
        return ""
    stamp.unlink(missing_ok=True)
    began = time.time()
    findings = findings_in(source, [*flags, f"-Wp,-MMD,{depfile}"], analyzes=False)
    # A file that was saved meanwhile has not been checked.
    if not findings and all(path.stat().st_mtime < began for path in inputs_of(depfile) if path.exists()):
        stamp.write_text(fingerprint(flags, depfile))
    return findings


def findings_in(source: Path, flags: list[str], analyzes: bool) -> str:
    with tempfile.TemporaryDirectory() as folder:
        options = [f"--config-file={ROOT}/.clang-tidy", "--quiet", *OURS]
        if analyzes:
            # The analyser looks into included sources only from a file whose name starts like this.
            link = Path(folder, "UnifiedSource" + source.suffix)
            link.symlink_to(source)
            source, options, flags = link, [*options, ANALYSES], [f"-I{source.parent}", *flags, *SHALLOW]
        tidy = subprocess.run(
            ["clang-tidy-22", *options, source, "--", *flags, *FLAGS], capture_output=True, text=True
        )
    if tidy.returncode == 0:
        return ""
    return tidy.stdout or tidy.stderr or f"clang-tidy ended with {tidy.returncode} on {source}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("jobs", type=int)
    parser.add_argument("--analyze", action="store_true", help="run the static analyser instead of the lint")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the targets whose name has this")
    options = parser.parse_args()

    cache = options.build.resolve() / "tidy"
    cache.mkdir(exist_ok=True)
    units = [unit for unit in units_of(options.build, cache) if re.search(options.only, unit[0].name)]
    if not units:
        sys.exit("There is no file to look at.")

    def lint(unit: tuple[Path, list[str]]) -> str:
        return findings_in(*unit, analyzes=True) if options.analyze else new_findings_in(*unit, cache)

    is_clean = True
    with ThreadPoolExecutor(options.jobs) as pool:
        for findings in pool.map(lint, units):
            print(findings, end="", flush=True)
            is_clean &= not findings
    sys.exit(0 if is_clean else 1)


if __name__ == "__main__":
    main()
