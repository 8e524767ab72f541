"""The public samples beside the project, grown to any size by repeating their records."""

import itertools
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from harness import ROOT, Bench

CORPUS = ROOT.parent / "shared" / "corpus"


@dataclass(frozen=True)
class Sample:
    kind: str
    document: Path
    dtd: Path | None

    def write(self, bench: Bench, megabytes: float) -> None:
        """Writes in.xml, with the DTD beside it if there is one."""
        content = self.document.read_bytes()
        begin, end = records_of(content)
        count = int(megabytes * bench.scale * 1e6 / (end - begin))
        with (bench.folder / "in.xml").open("wb") as file:
            file.writelines([content[:begin], *itertools.repeat(content[begin:end], count), content[begin:]])
        if self.dtd:
            shutil.copy(self.dtd, bench.folder)


def records_of(content: bytes) -> tuple[int, int]:
    """Where the longest run of like siblings begins, and where its last one does: that stretch can be repeated.

    With no such run, it is the stretch from the root's first child to its last.
    """
    parser = expat.ParserCreate()
    open_elements: list[defaultdict[str, list[int]]] = [defaultdict(list)]
    runs: list[tuple[int, int]] = []

    def start(name: str, _attributes: object) -> None:
        open_elements[-1][name].append(parser.CurrentByteIndex)
        open_elements.append(defaultdict(list))

    def end(_name: str) -> None:
        children = open_elements.pop()
        runs.extend((starts[0], starts[-1]) for starts in children.values() if len(starts) > 1)
        if len(open_elements) == 1 and not runs:
            runs.append((min(map(min, children.values())), max(map(max, children.values()))))

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(content, True)
    return max(runs, key=lambda run: run[1] - run[0])


def samples() -> list[Sample]:
    """The largest document of each kind; none if the corpus is not there."""
    if not CORPUS.exists():
        return []
    rows = [line.split("\t") for line in (CORPUS / "documents.tsv").read_text().splitlines()[1:]]
    found = [
        Sample(name.split("/")[0], CORPUS / name, CORPUS / schema if schema.endswith(".dtd") else None)
        for name, schema in rows
    ]
    found.sort(key=lambda sample: (sample.kind, sample.document.stat().st_size))
    return list({sample.kind: sample for sample in found if not sample.kind.startswith("peer-")}.values())
