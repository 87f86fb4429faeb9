"""The comparison against real repeated runs and an independent implementation, in ../shared."""

import json
import random
import runpy
import subprocess

import pytest
from conftest import ROOT

SHARED = ROOT.parent / "shared"
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")
script = runpy.run_path(ROOT / "scripts" / "error_rates.py")


def rates(binary, runs, planted):
    sets = script["read_sets"](SHARED / "noise" / "identical-runs.tsv")
    return script["alarm_rates"](binary, script["splits"](sets, runs, planted))


def test_two_real_runs_a_side(bench_diff):
    assert rates(bench_diff, 2, 0.0)[0] <= 0.015
    assert rates(bench_diff, 2, 0.10)[0] >= 0.97


def test_one_real_run_a_side(bench_diff):
    firm, likely = rates(bench_diff, 1, 0.0)
    assert firm == 0 and likely <= 0.04
    assert rates(bench_diff, 1, 0.20)[1] >= 0.97


@pytest.mark.parametrize("seed", range(60))
def test_random_reports_agree_with_the_reference(bench_diff, tmp_path, seed):
    reference = runpy.run_path(SHARED / "reference.py")
    rng = random.Random(seed)
    scenario = script["Scenario"]("", rng.choice([0, 0.04, 0.1]), rng.choice([1, 2]), 0.4)
    sides = [side[: rng.randint(1, 5)] for side in script["simulate"](rng, scenario, 5)]
    for name, side in zip("ab", sides, strict=True):
        runs = [{"backend": "vllm", "completed": 200} | run for run in side]
        (tmp_path / name).write_text(json.dumps(runs))
    fresh = rng.random() < 0.3
    command = [bench_diff, "a", "b", "--format", "json", *["--fresh-starts"] * fresh]
    report = json.loads(subprocess.check_output(command, cwd=tmp_path))
    ours = {f"{row['stat']}_{row['metric']}_ms": row for row in report["comparisons"]}
    ours["output_throughput"] = ours["value_output_throughput_ms"]

    metrics = {
        name: reference["Metric"](noise.lower(), name == "output_throughput")
        for noise in ["STEADY", "MEDIUM", "TAIL"]
        for name in script[noise]
    }
    for expected in reference["compare"](*sides, metrics, fresh).rows:
        row = ours[expected.name]
        figures = [100 * row[key] for key in ["change", "change_low", "change_high"]]
        assert figures == pytest.approx(expected.shown(), abs=1e-4)
        verdict = f"likely_{expected.likely}" if expected.likely else expected.verdict
        assert (row["verdict"], row["runs_needed"]) == (verdict, expected.runs_needed)
