"""DuckDB reads a store as one table, with the rows that `export` gives."""

import gzip
import hashlib
import json
import re
import subprocess

import duckdb
import pytest
from conftest import ROOT

TWO_COMMITS = ROOT / "fixtures/vllm-serve/two-commits.txt"
LONG_CONTEXT = ROOT / "fixtures/long-context-json/long-context.txt"
ODD_BRANCH = "release/1.0 中文=%"
# The others count within a record, or name the commit.
RENUMBERED = {"variant", "commit", "run_id"}


@pytest.fixture
def store(bench_diff, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = [bench_diff, "record", "--store", "bench-history"]
    subprocess.run([*record, TWO_COMMITS], check=True)
    flags = ["--commit", "v1.0", "--branch", ODD_BRANCH, "--date", "2026-03-01T20:00:00+08:00"]
    subprocess.run([*record, LONG_CONTEXT, *flags], check=True)
    table = "read_parquet('bench-history/**/*.parquet', hive_partitioning = true)"
    result = duckdb.sql(f"SELECT * FROM {table}")
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def example(language):
    page = (ROOT / "docs/history.md").read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.mark.parametrize(("branch", "path"), [("main", TWO_COMMITS), (ODD_BRANCH, LONG_CONTEXT)])
def test_the_rows_are_those_of_an_export(bench_diff, store, branch, path):
    exported = json.loads(subprocess.check_output([bench_diff, "export", path, "--format", "json"]))
    stored = [row for row in store if row["branch"] == branch]
    stored = [row | {key: json.loads(row[key]) for key in ["params", "env"]} for row in stored]
    columns = sorted(set(exported[0]) - RENUMBERED)

    def comparable(rows):
        return sorted(json.dumps([row[name] for name in columns], sort_keys=True) for row in rows)

    assert comparable(stored) == comparable(exported)


def test_provenance_is_in_columns(store):
    found = {
        (row["store_version"], row["branch"], row["commit"], row["commit_date"]) for row in store
    }
    markers = re.findall("Commit ([0-9a-f]{40})", TWO_COMMITS.read_text())
    expected = {(1, "main", commit, None) for commit in markers}
    assert found == expected | {(1, ODD_BRANCH, "v1.0", "2026-03-01T12:00:00Z")}


def test_the_documented_query_gives_each_commits_median(store):
    medians = {commit[:8]: value for commit, _, value in duckdb.sql(example("sql")).fetchall()}
    first_commit = TWO_COMMITS.read_text().split("Commit ")[1]
    printed = sorted(map(float, re.findall(r"Median TPOT \(ms\): +(\S+)", first_commit)))
    assert len(medians) == 2 and medians["6aa057c9"] == pytest.approx(printed[1])


def test_the_documented_script_gets_each_input_back_and_none_is_kept_twice(store, tmp_path):
    exec(example("python"))
    for path in [TWO_COMMITS, LONG_CONTEXT]:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        assert gzip.decompress((tmp_path / f"{digest}.gz").read_bytes()) == path.read_bytes()
    assert sum(row["input_gzip"] is not None for row in store) == 2
