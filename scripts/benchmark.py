"""Times the release binary beside a reference for each kind of work, on generated inputs.

pip install pandas apache-otava==0.8.0
cargo build --release
python scripts/benchmark.py target/release/bench-diff

It needs GNU time, uses benchstat if that is on PATH, and takes 3 GB of temporary space.
"""

import argparse
import importlib.util
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

SAMPLE = Path(__file__).resolve().parent.parent / "fixtures/vllm-serve/two-commits.txt"
BANNER = "============ Serving Benchmark Result ============"
# With the two counts of requests, a block has twenty values.
FIGURES = [
    ("Benchmark duration (s)", 100.0),
    ("Total input tokens", 204800),
    ("Total generated tokens", 51200),
    ("Request throughput (req/s)", 20.0),
    ("Output token throughput (tok/s)", 512.0),
    ("Total token throughput (tok/s)", 2560.0),
    *(
        (f"{stat} {metric} (ms)", base * factor)
        for metric, base in [("TTFT", 180.0), ("TPOT", 20.0), ("ITL", 20.0), ("E2EL", 5000.0)]
        for stat, factor in [("Mean", 1.0), ("Median", 0.98), ("P99", 2.0)]
    ),
]
OTAVA = """
import json, sys
from otava.analysis import compute_change_points
for series in json.load(open(sys.argv[1])):
    compute_change_points(series, min_magnitude=0.03)
"""

Command = list[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        time = f"{self.seconds * 1e3:.0f} ms" if self.seconds < 1 else f"{self.seconds:.2f} s"
        return f"{time}, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Work:
    ours: Command
    reference: Command | None
    inputs: list[Path]


def measure(command: Command, repeats: int) -> Cost:
    """The median wall time and the peak memory."""
    times = []
    with tempfile.NamedTemporaryFile("r") as usage:
        subprocess.run(
            ["time", "-f", "%M", "-o", usage.name, *command],
            stdout=subprocess.DEVNULL,
            env=os.environ | {"LC_ALL": "C"},
            check=True,
        )
        peak = int(usage.read()) * 1024 / 1e6
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(
            command, stdout=subprocess.DEVNULL, env=os.environ | {"LC_ALL": "C"}, check=True
        )
        times.append(time.perf_counter() - start)
    return Cost(statistics.median(times), peak)


def values(rng: random.Random) -> list[tuple[str, str]]:
    noisy = [
        (label, str(base) if isinstance(base, int) else f"{base * rng.gauss(1, 0.01):.2f}")
        for label, base in FIGURES
    ]
    return [("Successful requests", "200"), ("Failed requests", "0"), *noisy]


def block(concurrency: int, figures: list[tuple[str, str]]) -> str:
    rows = [*figures[:2], ("Maximum request concurrency", str(concurrency)), *figures[2:]]
    lines = (f"{label + ':':<40} {value:<10}" for label, value in rows)
    return "\n".join([BANNER, *lines, "=" * 50, ""])


def server_log(binary: Path, folder: Path, scale: int) -> Work:
    rng, log = random.Random(1), folder / "server.log"

    def lines() -> Iterator[str]:
        for _ in range(5000):
            prefix = (
                f"(APIServer pid=4101) INFO 03-02 10:{rng.randrange(60):02}:{rng.randrange(60):02}"
            )
            yield (
                f"{prefix} [loggers.py:127] Engine 000: "
                f"Avg prompt throughput: {rng.uniform(0, 9000):.1f} tokens/s, "
                f"Avg generation throughput: {rng.uniform(0, 900):.1f} tokens/s, "
                f"Running: {rng.randrange(64)} reqs, Waiting: 0 reqs, "
                f"GPU KV cache usage: {rng.random():.1%}\n"
            )
            yield (
                f"(APIServer pid=4101) INFO:     127.0.0.1:{rng.randrange(1024, 65536)} - "
                '"POST /v1/completions HTTP/1.1" 200 OK\n'
            )

    noise = "".join(lines())
    with log.open("w") as file:
        for _ in range(4):
            for _ in range(round(50e6 * scale / len(noise))):
                file.write(noise)
            file.write(block(16, values(rng)))
    return Work([binary, log], ["wc", "-w", log], [log])


def serving_blocks(binary: Path, folder: Path, scale: int) -> Work:
    rng = random.Random(2)
    logs, in_go_format = (
        [folder / "a.txt", folder / "b.txt"],
        [folder / "a.go.txt", folder / "b.go.txt"],
    )
    units = {label: "-".join(label.replace("/", " per ").split()) for label, _ in values(rng)}
    for log, go_log in zip(logs, in_go_format, strict=True):
        with log.open("w") as ours, go_log.open("w") as theirs:
            for workload in range(1, 2500 * scale + 1):
                for _ in range(10):
                    figures = values(rng)
                    ours.write(block(workload, figures))
                    cells = " ".join(f"{value} {units[label]}" for label, value in figures)
                    theirs.write(f"BenchmarkServing/c={workload} 1 {cells}\n")
    reference: Command | None = ["benchstat", *in_go_format] if shutil.which("benchstat") else None
    return Work([binary, *logs], reference, logs)


def history(binary: Path, folder: Path, scale: int) -> Work:
    """100 series, as 20 workloads of 5, of which every tenth steps by 10% half way."""
    rng, commits = random.Random(3), 1000 * scale
    labels = ["Output token throughput (tok/s)"]
    labels += [
        f"{stat} {metric} (ms)" for metric in ["TTFT", "TPOT"] for stat in ["Mean", "Median"]
    ]
    series = [
        [
            round(
                50
                * (1.1 if number % 10 == 0 and commit > commits / 2 else 1)
                * rng.gauss(1, 0.015),
                2,
            )
            for commit in range(commits)
        ]
        for number in range(100)
    ]
    with (folder / "commits.txt").open("w") as file:
        for commit in range(commits):
            file.write(f"Commit {commit:08x}{'a' * 32}\n")
            for workload in range(20):
                own = [
                    (label, f"{series[5 * workload + i][commit]:.2f}")
                    for i, label in enumerate(labels)
                ]
                file.write(
                    block(
                        workload + 1,
                        [("Successful requests", "200"), ("Failed requests", "0"), *own],
                    )
                )
    (folder / "series.json").write_text(json.dumps(series))
    store: Command = ["--store", folder / "store"]
    subprocess.run(
        [binary, "record", "commits.txt", *store], cwd=folder, capture_output=True, check=True
    )
    otava: Command = [sys.executable, "-c", OTAVA, folder / "series.json"]
    return Work(
        [binary, "history", *store], otava if importlib.util.find_spec("otava") else None, []
    )


WORKS: dict[str, tuple[str, Callable[[Path, Path, int], Work]]] = {
    "log": ("wc -w", server_log),
    "blocks": ("benchstat", serving_blocks),
    "history": ("Otava", history),
}


def print_row(name: str, ours: Cost, reference_name: str, reference: Cost | None) -> None:
    ratio = f"{reference.seconds / ours.seconds:.1f} times as fast" if reference else ""
    print(
        f"| {name} | {ours} | {reference_name} | {reference or 'not installed'} | {ratio} |",
        flush=True,
    )


def run_work(binary: Path, name: str, tenfold: bool) -> None:
    reference_name, generate = WORKS[name]
    with tempfile.TemporaryDirectory() as folder:
        work = generate(binary, Path(folder), 1)
        size = sum(path.stat().st_size for path in work.inputs) / 1e6
        ours = measure(work.ours, 5)
        reference = measure(work.reference, 3) if work.reference else None
        print_row(f"{name}, {size:.0f} MB" if size else name, ours, reference_name, reference)
    if tenfold:
        with tempfile.TemporaryDirectory() as folder:
            large = measure(generate(binary, Path(folder), 10).ours, 3)
        growth = f"{large.seconds / ours.seconds:.1f} times the time"
        growth += f", {large.megabytes / ours.megabytes:.1f} times the memory"
        print(f"| {name}, ten times the size | {large} | itself | | {growth} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", choices=["sample", *WORKS], action="append")
    parser.add_argument("--quick", action="store_true", help="leave out ten times the size")
    arguments = parser.parse_args()
    print("| Work | bench-diff | Reference | Its cost | Ratio |\n|---|---|---|---|---|")
    for name in arguments.only or ["sample", *WORKS]:
        if name == "sample":
            command: Command = [sys.executable, "-c", "import pandas"]
            pandas = measure(command, 11) if importlib.util.find_spec("pandas") else None
            print_row(name, measure([arguments.binary, SAMPLE], 51), "import pandas", pandas)
        else:
            run_work(arguments.binary, name, not arguments.quick)


if __name__ == "__main__":
    main()
