"""Inputs that the checks of the page and of the Markdown share."""

from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
TWO_COMMITS = FIXTURES / "vllm-serve" / "two-commits.txt"
CONFIG_SWEEP = FIXTURES / "sweep-log" / "config-sweep.txt"
SAMPLES = [
    TWO_COMMITS,
    CONFIG_SWEEP,
    FIXTURES / "rounds-json" / "rounds.txt",
    FIXTURES / "long-context-json" / "long-context.txt",
]


def serving_block(tpot_ms, concurrency=8):
    return f"""\
============ Serving Benchmark Result ============
Successful requests:                     200
Maximum request concurrency:             {concurrency}
Output token throughput (tok/s):         {1000 * concurrency / tpot_ms:.2f}
Mean TPOT (ms):                          {tpot_ms:.2f}
Median TPOT (ms):                        {tpot_ms:.2f}
P99 TPOT (ms):                           {2 * tpot_ms:.2f}
==================================================
"""


def named_inputs(directory, names):
    """A NAME=FILE argument for each name: two runs, each variant slower than the last."""
    arguments = []
    for index, name in enumerate(names):
        path = directory / f"variant{index}.txt"
        path.write_text(serving_block(10 + 5 * index) + serving_block(10.1 + 5 * index))
        arguments.append(f"{name}={path}")
    return arguments
