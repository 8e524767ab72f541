"""Runs the jobs in jobs/, and prints a Markdown table of each figure beside its target."""

import argparse
import importlib
import os
import re
import sys
import tempfile
from pathlib import Path

from harness import JOBS, XMLMAP, Bench


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only jobs whose name matches")
    parser.add_argument("--list", action="store_true", help="name the jobs")
    parser.add_argument("--rounds", type=int, default=5, help="timings of each command (5)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the inputs")
    parser.add_argument("--folder", default="/dev/shm", help="where inputs and outputs go (/dev/shm)")
    arguments = parser.parse_args()

    for file in sorted(Path(__file__).parent.glob("jobs/[a-z]*.py")):
        importlib.import_module(f"jobs.{file.stem}")
    chosen = [name for name in JOBS if re.search(arguments.pattern, name)]
    if not chosen:
        parser.error("no job matches; see --list")
    if arguments.list:
        print(*chosen, sep="\n")
        return 0

    os.environ["PATH"] = f"{XMLMAP.parent}{os.pathsep}{os.environ['PATH']}"
    print("| Job | Measured | Target | Detail |\n|---|---|---|---|")
    missed = 0
    tables: list[str] = []
    for name in chosen:
        with tempfile.TemporaryDirectory(dir=arguments.folder, prefix="xmlmap-bench-") as folder:
            bench = Bench(Path(folder), arguments.rounds, arguments.scale)
            JOBS[name](bench)
            missed += bench.missed
            tables += bench.tables
    for table in tables:
        print(f"\n{table}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
