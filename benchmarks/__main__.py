"""`python -m benchmarks DATA [NAME...]` prints the figures as Markdown tables."""

import argparse
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path


def _cell(value: float | str | None) -> str:
    if isinstance(value, float):
        return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 3}f}"
    return f"{value:,}" if isinstance(value, int) else value or ""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    parser.add_argument("names", nargs="*", help="which benchmarks; by default, all")
    arguments = parser.parse_args()
    modules = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    names = arguments.names or [name for name in modules if not name.startswith("_")]
    for name in names:
        if len(names) > 1:  # Linux counts a process's peak memory into that of every command it starts later
            subprocess.run([sys.executable, "-m", "benchmarks", arguments.data, name], check=True)
        elif run := getattr(import_module(f"benchmarks.{name}"), "run", None):
            print(f"\n## {name}\n\n| Measure | relmap | Baseline | Note |\n|---|--:|--:|---|")
            for figure in run(arguments.data):
                cells = (figure.measure, figure.value, figure.baseline, figure.note)
                print(f"| {' | '.join(map(_cell, cells))} |", flush=True)


if __name__ == "__main__":
    main()
