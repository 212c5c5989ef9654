#!/usr/bin/env python3
"""Rewrites the figures of docs/performance.md, and docs/performance.svg, from full runs of bench.

    scripts/performance.py CPU.json [GPU.json [PYTORCH.json]]

Each device gets a section, and the chart shows the first.
"""

import argparse
import html
import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Row = dict[str, Any]

FORMATS = [f"matvec-{name}-fast" for name in ("q4_k", "q4_0", "q6_k", "q8_0")]
SCANS = ["scan-f32", "scan-u32-backward", "scan-u32-segmented", "scan-u64"]
SOFTMAXES = [f"softmax-{length}" for length in (128, 1024, 4096, 32000)]
MAIN_CASES = ["scan-u32", "sat-u8", "softmax-4096", "matvec-q4_k"]
AWKWARD = {f"{name}-misaligned": name for name in MAIN_CASES} | {
    "scan-u32-odd": "scan-u32",
    "sat-u8-odd": "sat-u8",
    "softmax-4095": "softmax-4096",
    "softmax-4097": "softmax-4096",
    "matvec-q4_k-odd": "matvec-q4_k",
}


@dataclass(frozen=True)
class Goal:
    """A multiple of the fastest peer's speed and a share of the ceiling, or `either` of them."""

    speedup: float = 0
    share: float = 0
    either: bool = False
    microseconds: float = 0

    def text(self) -> str:
        parts = [f"{self.speedup}x"] if self.speedup else []
        parts += [f"{self.share} of ceiling"] if self.share else []
        parts += [f"under {self.microseconds} us"] if self.microseconds else []
        return (" or " if self.either else " and ").join(parts)


# For each group of cases: on pocl, and on an H100.
GOALS: list[tuple[list[str], Goal | None, Goal | None]] = [
    (["scan-u32"], Goal(1.8), Goal(1.15, 0.95)),
    (["scan-u32-2^20", "scan-u32-2^24"], None, Goal(1.0)),
    (SCANS, Goal(1.5), Goal(1.05)),
    (["sat-u8"], Goal(1.6), Goal(10, 0.75)),
    (["sat-u8-3840x2160"], Goal(1.6), Goal(10)),
    (SOFTMAXES, Goal(1.7), Goal(share=0.95)),
    (["softmax-1024x128256"], Goal(1.3), Goal(1.3)),
    (["softmax-1x128256"], Goal(1.3), Goal(microseconds=10)),
    (["matvec-q4_k"], Goal(1.2), Goal(1.25)),
    (["matvec-q4_k-128256x4096"], None, Goal(1.45)),
    (FORMATS, Goal(1.2, 0.9, either=True), Goal(1.1, 0.92, either=True)),
    (["matvec-q4_k-x8"], None, Goal(3.5)),
    (["matvec-q4_k-x8-fast"], Goal(1.2), None),
    ([f"matvec-q4_k-x{vectors}" for vectors in (2, 4, 16, 32, 64)], None, Goal(1.0)),
    (["matvec-q4_k-x512"], Goal(1.0), Goal(1.7)),
    (["matvec-q4_k-x512-portable"], None, Goal(1.0)),
]


@dataclass
class Run:
    ours: dict[str, Row] = field(default_factory=dict)
    ceilings: dict[str, Row] = field(default_factory=dict)
    fastest_peers: dict[str, Row] = field(default_factory=dict)
    round_twins: dict[str, Row] = field(default_factory=dict)

    def add(self, row: Row) -> None:
        name, implementation = row["case"], row["implementation"]
        if implementation in ("clprim", "ceiling"):
            (self.ours if implementation == "clprim" else self.ceilings)[name] = row
        elif implementation == "clprim-round":
            self.round_twins[name] = row
        elif row.get("off_device") or (name.endswith("-portable") and implementation != "clblast"):
            return
        elif row["median_s"] <= self.fastest_peers.get(name, row)["median_s"]:
            self.fastest_peers[name] = row

    def first(self) -> Row:
        return next(iter(self.ours.values()))

    def speedup(self, name: str) -> float:
        peer = self.fastest_peers.get(name)
        return float(peer["median_s"] / self.ours[name]["median_s"]) if peer else 0

    def verdict(self, name: str, goal: Goal) -> str:
        row = self.ours[name]
        if goal.speedup and name not in self.fastest_peers:
            return "no peer ran"
        holds = [self.speedup(name) >= goal.speedup, row.get("share_of_ceiling", 0) >= goal.share]
        if goal.microseconds:
            holds.append(row["median_s"] * 1e6 < goal.microseconds)
        return "met" if (any if goal.either else all)(holds) else "**missed**"


def plain(text: str) -> str:
    """Text from a driver or a file, as Markdown that shows just that."""
    return re.sub(r"([\\`*\[\]<>|&])", r"\\\1", " ".join(text.split()))


def table(heading: str, rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(row) for row in rows]
    rule = " | ".join("---" for _ in heading.split("|"))
    return "".join(f"| {line} |\n" for line in [heading, rule, *lines]) + "\n" if lines else ""


def time_text(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def rate_text(row: Row) -> str:
    if row["ceiling"] == "multiply-add":
        return f"{row['gflop_per_s']:.0f} GFLOP/s"
    return f"{row['gb_per_s']:.1f} GB/s"


def goal_row(run: Run, name: str, goal: Goal | None) -> list[str]:
    row, peer = run.ours[name], run.fastest_peers.get(name)
    return [
        f"`{name}`",
        plain(row["size"]) + "".join(f", {label}" for label in ("reduced", "cached") if row[label]),
        f"{time_text(row['median_s'])} ({row['spread']:.0%})",
        rate_text(row),
        f"{row.get('share_of_ceiling', 0):.2f}",
        f"{plain(peer['implementation'])}, {time_text(peer['median_s'])}" if peer else "",
        f"**{run.speedup(name):.2f}x**" if peer else "",
        f"{goal.text()}: {run.verdict(name, goal)}" if goal else "",
    ]


def variant_rows(run: Run) -> Iterable[list[str]]:
    """Where the two cases did not take turns, their shares of the ceiling are compared."""
    variants = AWKWARD | {f"{name}-portable": name for name in MAIN_CASES}
    for name, base in (variants | {"sat-u8-classic": "sat-u8"}).items():
        if name in run.ours and base in run.ours:
            row = run.ours[name]
            ratio = (
                row["share_of_ceiling"]
                / run.round_twins.get(name, run.ours[base])["share_of_ceiling"]
            )
            least = 1 / 1.15 if name in AWKWARD else 0.5 if name in variants else 0
            goal = f"{least:.2f}: {'met' if ratio >= least else '**missed**'}" if least else ""
            yield [f"`{name}`", time_text(row["median_s"]), f"{ratio:.2f} of `{base}`", goal]


def latency_rows(run: Run) -> Iterable[list[str]]:
    for name, row in run.ours.items():
        if name.startswith("call-"):
            beyond = row["median_s"] - run.ceilings[name]["median_s"]
            verdict = "met" if beyond < 2e-6 else "**missed**"
            text = f"{time_text(row['median_s'])}, {beyond * 1e6:.2f} us beyond the driver's own"
            yield [f"`{name}`", text, f"2 us beyond: {verdict}"]
        elif name == "first-result":
            verdict = "met" if row["median_s"] < 0.1 else "**missed**"
            yield [f"`{name}`", time_text(row["median_s"]), f"100 ms: {verdict}"]


def section(run: Run) -> str:
    first = run.first()
    ceilings = [
        f"{name} {rate_text(run.ceilings[name])}"
        for name in ("copy", "read", "multiply-add", "upload", "download")
        if name in run.ceilings
    ]
    peers = sorted(
        {f"{row['implementation']} ({row['setting']})" for row in run.fastest_peers.values()}
    )
    rows = [
        goal_row(run, name, on_cpu if first["body"] == "cpu" else on_gpu)
        for names, on_cpu, on_gpu in GOALS
        for name in names
        if name in run.ours
    ]
    listed = ", ".join(ceilings) or "measured within each case"
    facts = "{platform}, driver {driver}, profile {profile}, tuning {tuning}.".format(**first)
    return (
        f"### {plain(first['device'])}\n\n{plain(facts)}\nCeilings: {listed}.\n"
        f"Fastest peers: {plain('; '.join(peers))}.\n\n"
        + table(
            "Case | Size | Time (spread) | Rate | Of ceiling | Fastest peer | clprim is | Goal",
            rows,
        )
        + table("Variant | Time | Speed | Goal", variant_rows(run))
        + table("Latency | Time | Goal", latency_rows(run))
    )


def unmeasured_section() -> str:
    rows = [
        [", ".join(f"`{name}`" for name in names), goal.text(), "unmeasured"]
        for names, _, goal in GOALS
        if goal
    ]
    heading = "### NVIDIA H100: goals\n\nNo run beside the peers has been made on a GPU.\n\n"
    return heading + table("Cases | Goal, against the fastest peer | Result", rows)


def chart(run: Run) -> str:
    """Bars in colours that show on a light page and on a dark one."""
    names = [name for name in MAIN_CASES if name in run.ours and name in run.fastest_peers]
    left, width, step = 130, 400, 56
    rates = [run.ours[name]["gb_per_s"] * max(1, 1 / run.speedup(name)) for name in names]
    parts = [f'<text x="0" y="16">GB/s on {html.escape(run.first()["device"])}</text>']
    for index, name in enumerate(names):
        top, ours, speedup = 32 + index * step, run.ours[name]["gb_per_s"], run.speedup(name)
        peer = html.escape(run.fastest_peers[name]["implementation"])
        parts.append(f'<text x="0" y="{top + 26}">{name}</text>')
        for y, rate, colour, label in (
            (top, ours, "#2f81f7", f"clprim {ours:.1f} ({speedup:.2f}x)"),
            (top + 22, ours / speedup, "#8b949e", f"{peer} {ours / speedup:.1f}"),
        ):
            length = round(width * rate / max(rates))
            parts.append(f'<rect x="{left}" y="{y}" width="{length}" height="19" fill="{colour}"/>')
            parts.append(f'<text x="{left + length + 6}" y="{y + 15}">{label}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" '
        f'viewBox="0 0 700 {28 + len(names) * step}" '
        'font-family="sans-serif" font-size="14" fill="#737d8a">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def read_runs(paths: Iterable[Path]) -> list[Run]:
    runs: dict[str, Run] = {}
    for path in paths:
        for row in json.loads(path.read_bytes())["results"]:
            runs.setdefault(row["device"], Run()).add(row)
    return [run for run in runs.values() if run.ours]


def main() -> None:
    parser = argparse.ArgumentParser(description="Rewrite the manual's figures and chart.")
    parser.add_argument("results", type=Path, nargs="+", help="saved by `clprim bench -o`")
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[1] / "docs")
    arguments = parser.parse_args()
    page = arguments.docs / "performance.md"
    start, end = "<!-- figures -->\n", "<!-- end of figures -->\n"
    try:
        runs = read_runs(arguments.results)
        figures, drawing = "".join(map(section, runs)), chart(runs[0])
        before, rest = page.read_text("utf-8").split(start)
        after = rest.split(end)[1]
    except (OSError, ValueError, LookupError, TypeError) as error:
        sys.exit(f"cannot make the figures: {error!r}")
    if not any(re.search("H[12]00", run.first()["device"]) for run in runs):
        figures += unmeasured_section()
    page.write_text(f"{before}{start}\n{figures}{end}{after}", "utf-8")
    page.with_suffix(".svg").write_text(drawing, "utf-8")


if __name__ == "__main__":
    main()
