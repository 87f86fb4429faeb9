"""Measures `bench-diff history` beside Apache Otava, on the same seeded series.

pip install apache-otava==0.8.0
cargo build --release
python scripts/change_points.py target/release/bench-diff
"""

import argparse
import importlib
import json
import math
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

COMMITS = 500
NOISE = 0.015
# A step counts as found if a reported one is at most this many commits away.
REACH = 3
# Otava is given the threshold that bench-diff has for this metric.
THRESHOLD = 0.03
DRIFT = 0.10


@dataclass(frozen=True)
class Series:
    values: list[float]
    steps: list[int]


@dataclass(frozen=True)
class Noise:
    outliers: float
    autocorrelation: float


CLEAN = Noise(outliers=0.0, autocorrelation=0.0)
ROUGH = Noise(outliers=0.03, autocorrelation=0.3)


def generate(rng: random.Random, noise: Noise, stepped: bool = False, drift: float = 0.0) -> Series:
    """In milliseconds. An outlier is 10% to 30% slower; a step is 5% or 10%, either way."""
    steps = [centre + rng.randrange(-50, 50) for centre in (100, 250, 400)] if stepped else []
    level, error, values = math.log(50), rng.gauss(0, 1), []
    for commit in range(COMMITS):
        if commit in steps:
            level += rng.choice([-1, 1]) * math.log1p(rng.choice([0.05, 0.10]))
        level += math.log1p(drift) / COMMITS
        memory = noise.autocorrelation
        error = memory * error + math.sqrt(1 - memory**2) * rng.gauss(0, 1)
        outlier = rng.uniform(1.1, 1.3) if rng.random() < noise.outliers else 1.0
        values.append(round(math.exp(level + NOISE * error) * outlier, 2))
    return Series(values, steps)


def by_bench_diff(binary: Path, series: list[Series]) -> list[list[int]]:
    """Records the series as the workloads of one log, told apart by their concurrency."""
    lines = []
    for commit in range(COMMITS):
        lines.append(f"Commit {commit:08x}{'a' * 32}")
        for number, each in enumerate(series, start=1):
            lines += [
                "============ Serving Benchmark Result ============",
                "Successful requests: 200",
                f"Maximum request concurrency: {number}",
                f"Median TPOT (ms): {each.values[commit]:.2f}",
                "=" * 50,
            ]
    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments: str) -> bytes:
            command = [str(binary.resolve()), *arguments, "--store", "store"]
            return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout

        Path(folder, "log.txt").write_text("\n".join(lines))
        run("record", "log.txt")
        changes = json.loads(run("history", "--format", "json"))["changes"]
    found: list[list[int]] = [[] for _ in series]
    for change in changes:
        found[change["params"]["concurrency"] - 1].append(int(change["commit"][:8], 16))
    return found


def by_otava(series: list[Series]) -> list[list[int]]:
    """With its default window and p-value."""
    detect = importlib.import_module("otava.analysis").compute_change_points
    found = (detect(each.values, min_magnitude=THRESHOLD)[0] for each in series)
    return [[point.index for point in points] for points in found]


def score(series: list[Series], found: list[list[int]]) -> str:
    reported, planted = sum(map(len, found)), sum(len(each.steps) for each in series)
    if not planted:
        alarms = sum(map(bool, found)) / len(series)
        return f"{alarms:.1%} have a change point, {reported / len(series):.2f} a series"
    hits = sum(
        any(abs(point - step) <= REACH for point in points)
        for each, points in zip(series, found, strict=True)
        for step in each.steps
    )
    return f"precision {hits / max(reported, 1):.1%}, recall {hits / planted:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--series", type=int, default=200, help="how many of each kind")
    arguments = parser.parse_args()
    print("| Series | bench-diff | Otava |\n|---|---|---|")
    for name, noise, stepped, drift in [
        ("Flat, rough", ROUGH, False, 0.0),
        ("Three steps, rough", ROUGH, True, 0.0),
        ("Flat, clean", CLEAN, False, 0.0),
        ("Three steps, clean", CLEAN, True, 0.0),
        (f"Drifting by {DRIFT:.0%}, clean", CLEAN, False, DRIFT),
    ]:
        rng = random.Random(name)
        series = [generate(rng, noise, stepped, drift) for _ in range(arguments.series)]
        ours, theirs = by_bench_diff(arguments.binary, series), by_otava(series)
        print(f"| {name} | {score(series, ours)} | {score(series, theirs)} |", flush=True)


if __name__ == "__main__":
    main()
