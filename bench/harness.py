"""What a benchmark job works with: a scratch folder, timing of whole processes, and the table of results."""

import filecmp
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
XMLMAP = ROOT / "build" / "xmlmap"
BASELINES = ROOT / "bench" / "baselines"
BUILT_BASELINES = ROOT / "build" / "baselines"


@dataclass(frozen=True)
class Command:
    """A bash line that runs in the job's folder. `before` runs ahead of each timing, and is not timed."""

    line: str
    before: str = "rm -rf out && mkdir out"


@dataclass
class Bench:
    folder: Path
    rounds: int
    scale: float
    missed: int = 0
    tables: list[str] = field(default_factory=list)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def generate(self, name: str, megabytes: float, pieces: Iterable[str], head: str = "", tail: str = "") -> None:
        """Writes `pieces` until the file has the size, times --scale."""
        with (self.folder / name).open("wb") as file:
            size = file.write(head.encode())
            for piece in pieces:
                size += file.write(piece.encode())
                if size >= megabytes * self.scale * 1e6:
                    break
            file.write(tail.encode())

    def megabytes(self, name: str) -> float:
        return (self.folder / name).stat().st_size / 1e6

    def shell(self, line: str) -> str:
        """Runs a bash line, with xmlmap on the PATH, and returns its standard output."""
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"`{line}` exited {done.returncode}:\n{done.stderr}")
        return done.stdout

    def program(self, target: str) -> Path:
        """Builds one of bench/CMakeLists.txt."""
        self.shell(f"source '{ROOT}/scripts/common.sh'; compile build {target}")
        return XMLMAP.with_name(target)

    def install_wheel(self) -> None:
        self.shell(f"set -e; source '{ROOT}/scripts/common.sh'; install_wheel")

    @staticmethod
    def in_conda(command: str) -> str:
        """A bash line that runs the command where `install_wheel` put the package."""
        return f"source '{ROOT}/scripts/common.sh'; in_conda {command}"

    def seconds(self, *commands: Command) -> list[float]:
        """The median time of each command. They take turns, so that a busy moment hits all alike."""
        times: list[list[float]] = [[] for _ in commands]
        for _ in range(self.rounds):
            for command, taken in zip(commands, times):
                self.shell(command.before)
                start = time.perf_counter()
                self.shell(command.line)
                taken.append(time.perf_counter() - start)
        return [statistics.median(taken) for taken in times]

    def peak_megabytes(self, line: str) -> float:
        """The peak memory of the part of a bash line that follows `{measured}`."""
        self.shell(line.replace("{measured}", f"{shutil.which('time')} -f %M -o peak"))
        return int((self.folder / "peak").read_text().split()[-1]) * 1024 / 1e6

    def same(self, first: str, second: str) -> None:
        if not filecmp.cmp(self.folder / first, self.folder / second, shallow=False):
            raise SystemExit(f"{first} and {second} differ")

    def at_least(self, what: str, figure: float, target: float, unit: str = "x", detail: str = "") -> None:
        self._row(what, f"{figure:.2f}{unit}", f"≥ {target:g}{unit}", figure >= target, detail)

    def at_most(self, what: str, figure: float, target: float, unit: str = "x", detail: str = "") -> None:
        self._row(what, f"{figure:.2f}{unit}", f"≤ {target:g}{unit}", figure <= target, detail)

    def table(self, header: list[str], rows: list[list[str]]) -> None:
        """Figures with no target, which are printed after those with one."""
        self.tables.append("\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)))

    def _row(self, what: str, figure: str, target: str, met: bool, detail: str) -> None:
        self.missed += not met
        print(f"| {what} | {figure} | {target}{'' if met else ' (missed)'} | {detail} |", flush=True)


Job = Callable[[Bench], None]
JOBS: dict[str, Job] = {}


def job(function: Job) -> Job:
    """Marks a function in jobs/ as a benchmark, named FILE.FUNCTION."""
    JOBS[f"{function.__module__.removeprefix('jobs.')}.{function.__name__}"] = function
    return function
