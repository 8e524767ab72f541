"""Draws docs/speed.svg from the first table of docs/speed.md."""

import re
from xml.sax.saxutils import escape

from harness import ROOT

WIDTH, MARGIN, ROW_HEIGHT, BAR_HEIGHT = 720, 16, 46, 16
BAR, TEXT, FAINT = "#2a6fdb", "#1f2328", "#6e7781"


def first_table() -> list[tuple[str, float]]:
    """The job with its baseline, and the measured ratio, of each row."""
    table = next(part for part in (ROOT / "docs" / "speed.md").read_text().split("\n\n") if part.startswith("|"))
    rows = re.findall(r"^\| ([^|]+) \| ([^|]+) \| ([\d.]+)x \|", table, re.MULTILINE)
    return [(f"{job}, against {baseline}".replace("`", ""), float(measured)) for job, baseline, measured in rows]


def main() -> None:
    rows = first_table()
    scale = (WIDTH - 2 * MARGIN - 50) / max(measured for _, measured in rows)
    height = 2 * MARGIN + 24 + ROW_HEIGHT * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" '
        f'font-size="13" fill="{TEXT}">',
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>',
        f'<text x="{MARGIN}" y="{MARGIN + 10}" fill="{FAINT}">Times as fast as the baseline.</text>',
    ]
    for number, (job, measured) in enumerate(rows):
        top = MARGIN + 46 + ROW_HEIGHT * number
        parts += [
            f'<text x="{MARGIN}" y="{top - 6}">{escape(job)}</text>',
            f'<rect x="{MARGIN}" y="{top}" width="{measured * scale:.0f}" height="{BAR_HEIGHT}" rx="2" fill="{BAR}"/>',
            f'<text x="{MARGIN + measured * scale + 8:.0f}" y="{top + 13}" font-weight="bold">{measured:.1f}x</text>',
        ]
    (ROOT / "docs" / "speed.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
