"""Finds and starts the simulator. SystemC's kernel is global, so each simulation is a process of its own."""

import difflib
import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any, NoReturn

from pqvp.errors import InputError


def prefix() -> Path:
    return Path(os.environ["PQVP_BUILD_DIR"])


def command(arguments: list[str]) -> list[str]:
    return [str(prefix() / "bin" / "pqvp-sim"), *arguments]


def bundled_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted((prefix() / "share/pqvp/scenarios").resolve().glob("*.toml"))}


def bundled_studies() -> dict[str, Path]:
    """A model's `studies/NAME.py` is called MODEL-NAME."""
    paths = sorted((prefix() / "share/pqvp/studies").glob("*/*.py"))
    return {f"{path.parent.name}-{path.stem}": path for path in paths}


def find_scenario(name: str) -> Path:
    """A file wins over a bundled scenario of the same name. A folder, such as an earlier --out, does not."""
    path = Path(name)
    bundled = bundled_scenarios()
    if path.exists() and not path.is_dir():
        return path
    if known := bundled.get(name.lower().removesuffix(".toml")):
        return known
    if path.is_dir():
        raise InputError(f"{name} is a folder, not a scenario")
    close = difflib.get_close_matches(path.stem, bundled, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"those are {', '.join(bundled)}"
    raise InputError(f"{name} is neither a file nor a bundled scenario; {hint}")


def become(arguments: list[str]) -> NoReturn:
    """Replaces this process with the simulator."""
    line = command(arguments)
    os.execv(line[0], line)


def run(arguments: list[str]) -> int:
    """Returns the exit status. Ctrl-C and SIGTERM go to the simulator, which then stops in good order."""
    with subprocess.Popen(command(["--end-with-parent", *arguments])) as process:
        stops = (signal.SIGINT, signal.SIGTERM)
        previous = [signal.signal(stop, lambda number, _: process.send_signal(number)) for stop in stops]
        status = process.wait()
    for stop, handler in zip(stops, previous, strict=True):
        signal.signal(stop, handler)
    return status if status >= 0 else 128 - status


def ask(*question: str) -> tuple[Any, int]:
    """The JSON that `list`, `validate` or `experiment` prints, and its exit status."""
    process = subprocess.run(command(["--end-with-parent", *question]), stdout=subprocess.PIPE, check=False)
    if not process.stdout:
        raise SystemExit(process.returncode)
    return json.loads(process.stdout), process.returncode
