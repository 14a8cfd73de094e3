"""Draws mlir's speed-ups as an SVG bar chart, from what the yardstick's comparisons print.

usage: chart.py < OUTPUT > docs/performance.svg
"""

import math
import re
import sys

LEFT, ROW, TOP, PER_DOUBLING, WIDTH = 170, 20, 50, 80, 760
LEAST = 0.5  # the ratio at the left edge


def ratios_of(text: str) -> list[tuple[str, float]]:
    sections = re.findall(r"^tapeline jit\n((?:  .*\n)*)", text, re.MULTILINE)
    rows = re.findall(r"^  (\w+) .* us +([\d.]+)x", "".join(sections), re.MULTILINE)
    return [(name, float(ratio)) for name, ratio in rows]


def place(ratio: float) -> float:
    return min(LEFT + PER_DOUBLING * math.log2(max(ratio, LEAST) / LEAST), WIDTH - 60)


def label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{text}</text>'


def main() -> None:
    rows = ratios_of(sys.stdin.read())
    height = TOP + ROW * len(rows) + 10
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12">\n<rect width="100%" height="100%" fill="white"/>'
    )
    print(label(WIDTH / 2, 18, "Speed-up of jit on mlir over the fastest peer", "middle"))
    for mark in (1, 2, 4, 8, 16, 32):
        print(f'<path d="M{place(mark):.0f} {TOP - 5}V{height - 5}" stroke="#ccc"/>')
        print(label(place(mark), TOP - 10, f"{mark}×", "middle"))
    for i, (name, ratio) in enumerate(rows):
        y, (start, end) = TOP + ROW * i, sorted((place(1), place(ratio)))
        colour = "#2a6f97" if ratio >= 1 else "#bc4749"
        print(f'<path d="M{start:.0f} {y + 9}H{end:.0f}" stroke="{colour}" stroke-width="14"/>')
        print(label(LEFT - 8, y + 13, name, "end"))
        print(label(end + 5, y + 13, f"{ratio:.2f}×", "start"))
    print("</svg>")


if __name__ == "__main__":
    main()
