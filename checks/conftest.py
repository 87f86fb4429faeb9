"""Checks that need a tool from outside Rust. `.ci/run` installs those and runs pytest here."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def bench_diff():
    """The binary under test: $BENCH_DIFF, else what `cargo build` made."""
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    binary = Path(os.environ.get("BENCH_DIFF", target / "debug" / "bench-diff")).resolve()
    assert binary.exists(), f"{binary} is missing: run `cargo build` first"
    return binary
