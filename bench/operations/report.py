"""Turns the figures of run.py into the manual's tables, on stdout, and its chart."""

import argparse
import html
import json
import math
import statistics
from pathlib import Path
from typing import Any

Row = dict[str, Any]
LABEL_WIDTH, DOUBLING_WIDTH, ROW_HEIGHT, TOP, DOUBLINGS = 330, 80, 17, 58, 5


def best_peer(row: Row) -> tuple[str, float]:
    peers: dict[str, float] = row["peers"]
    return min(peers.items(), key=lambda peer: peer[1])


def ratio(row: Row) -> float:
    return float(best_peer(row)[1] / row["ours"])


def print_table(rows: list[Row]) -> None:
    targets = " Target |" if rows[0]["target"] else ""
    header = f"| Case | Ours |{targets} Copy | Best peer | Ratio | First call, s |"
    print(header + "\n" + "|---" * (header.count("|") - 1) + "|")
    for row in rows:
        peer, theirs = best_peer(row)
        cells = [row["name"], f"{row['ours']:.4f}"]
        cells += [f"{row['target']:.3f}"] if targets else []
        cells += [f"{row['copy']:.4f}", f"{peer} {theirs:.4f}", f"{ratio(row):.2f}"]
        print(f"| {' | '.join(cells)} | {row['first_seconds']:.2f} |")
    mean = statistics.geometric_mean(map(ratio, rows))
    print(f"\nThe geometric mean of the ratios is {mean:.2f}.\n")


def place(times: float) -> float:
    return round(LABEL_WIDTH + 10 + DOUBLING_WIDTH * math.log2(times), 1)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{html.escape(words)}</text>'


def chart(rows: list[Row], device: str) -> str:
    width, bottom = place(2**DOUBLINGS) + 130, TOP + ROW_HEIGHT * len(rows)
    title = f"Speed beside the best peer, on {device}. A ring marks the speed of a copy."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 10}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(width / 2, 18, title, "middle"),
    ]
    for times in (2**power for power in range(DOUBLINGS + 1)):
        parts.append(f'<path d="M{place(times)} {TOP - 8}V{bottom}" stroke="#ddd"/>')
        parts.append(text(place(times), TOP - 14, f"{times}x", "middle"))
    for index, row in enumerate(rows):
        y = TOP + ROW_HEIGHT * index
        limit = place(min(best_peer(row)[1] / row["copy"], 2**DOUBLINGS))
        parts += [
            text(LABEL_WIDTH, y + 4, row["name"], "end"),
            f'<path d="M{place(1)} {y}H{place(ratio(row))}" stroke="#2a6fb0" stroke-width="11"/>',
            f'<circle cx="{limit}" cy="{y}" r="3" fill="white" stroke="#333"/>',
            text(width - 120, y + 4, f"{ratio(row):.1f}x {best_peer(row)[0]}", "start"),
        ]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="from run.py --json")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    options = parser.parse_args()
    figures = json.loads(options.figures.read_text())
    rows = [row for row in figures["cases"] if row["peers"]]
    with_targets = [row for row in rows if row["target"]]
    print_table(with_targets)
    for unseen in False, True:
        print_table([row for row in rows if not row["target"] and row["unseen"] == unseen])
    options.chart.write_text(chart(with_targets, figures["device"]))


if __name__ == "__main__":
    main()
