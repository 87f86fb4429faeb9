//! What must hold for any input, tried on seeded random ones through the library.

use fastrand::Rng;
use llm_bench_diff::{Options, Results};
use serde_json::{Value, json};

/// A run: its concurrency, and a value for each of [`SERIES`].
type Run = (u32, Vec<f64>);

const SERIES: [(&str, &str, &str); 5] = [
    ("output_throughput", "value", "tok/s"),
    ("tpot", "median", "s"),
    ("tpot", "p99", "s"),
    ("ttft", "mean", "s"),
    ("itl", "p99", "s"),
];
const CASES: u64 = 60;

/// One to five runs of three workloads, with its own shift and noise, and now and then a stall.
fn side(rng: &mut Rng) -> Vec<Run> {
    let (runs, noise) = (rng.usize(1..=5), [0.002, 0.02, 0.2][rng.usize(..3)]);
    let shifts = SERIES.map(|_| [1.0, 1.0, 1.04, 0.85, 1.6][rng.usize(..5)]);
    let mut run = |concurrency| {
        let stall = if rng.f64() < 0.1 { 3.0 } else { 1.0 };
        (
            concurrency,
            shifts.iter().map(|shift| shift * stall * (1.0 + noise * rng.f64())).collect(),
        )
    };
    [1, 8, 32].into_iter().flat_map(|concurrency| vec![concurrency; runs]).map(&mut run).collect()
}

/// As an export, which can hold any number.
fn text(runs: &[Run], series: &[(&str, &str, &str)]) -> String {
    let rows = runs.iter().enumerate().flat_map(|(id, (concurrency, values))| {
        series.iter().zip(values).map(move |((metric, stat, unit), value)| {
            json!({
                "variant": "x", "env": {}, "benchmark": "serving", "params": {"concurrency": concurrency},
                "run_id": id, "metric": metric, "stat": stat, "value": value, "unit": unit, "resolution": 0,
                "n": 100, "status": "ok", "label": "", "format": "test", "source": "test", "line": 1, "column": 1,
            })
        })
    });
    Value::from_iter(rows).to_string()
}

fn report(sides: [&[Run]; 2], series: &[(&str, &str, &str)]) -> llm_bench_diff::Report {
    let results =
        Results::from_texts([("a", text(sides[0], series)), ("b", text(sides[1], series))])
            .unwrap();
    results.compare(&Options::default()).unwrap()
}

/// Each comparison's series and verdict, sorted.
fn verdicts(baseline: &[Run], candidate: &[Run]) -> Vec<(String, String)> {
    let report: Value =
        serde_json::from_str(&report([baseline, candidate], &SERIES).to_json()).unwrap();
    let rows = report["comparisons"].as_array().unwrap().iter();
    let entry = |row: &Value| {
        (format!("{} {} {}", row["params"], row["metric"], row["stat"]), row["verdict"].to_string())
    };
    let mut verdicts: Vec<_> = rows.map(entry).collect();
    verdicts.sort();
    verdicts
}

fn cases() -> impl Iterator<Item = (u64, Vec<Run>, Vec<Run>)> {
    (0..CASES).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        (seed, side(&mut rng), side(&mut rng))
    })
}

#[test]
fn swapping_sides_mirrors_every_timing_verdict() {
    let mut seen = std::collections::HashSet::new();
    for (seed, a, b) in cases() {
        let mirror = |verdict: &str| match verdict.contains("improved") {
            true => verdict.replace("improved", "regressed"),
            false => verdict.replace("regressed", "improved"),
        };
        let mirrored: Vec<_> = verdicts(&b, &a)
            .into_iter()
            .map(|(series, verdict)| (series, mirror(&verdict)))
            .collect();
        assert_eq!(verdicts(&a, &b), mirrored, "seed {seed}");
        seen.extend(mirrored.into_iter().map(|(_, verdict)| verdict));
    }
    assert!(seen.len() >= 6, "the cases reach only {seen:?}");
}

#[test]
fn the_unit_changes_nothing() {
    let scaled = |runs: &[Run]| -> Vec<Run> {
        runs.iter()
            .map(|(level, values)| (*level, values.iter().map(|value| value * 1000.0).collect()))
            .collect()
    };
    for (seed, a, b) in cases() {
        assert_eq!(verdicts(&a, &b), verdicts(&scaled(&a), &scaled(&b)), "seed {seed}");
    }
}

#[test]
fn the_order_of_workloads_changes_nothing() {
    for (seed, a, b) in cases() {
        let (mut descending, mut mixed) = (a.clone(), b.clone());
        descending.sort_by_key(|(level, _)| std::cmp::Reverse(*level));
        mixed.sort_by_key(|(level, _)| level % 8);
        assert_eq!(verdicts(&a, &b), verdicts(&descending, &mixed), "seed {seed}");
    }
}

#[test]
fn no_input_yields_nan() {
    const EXTREMES: [f64; 7] = [0.0, 5e-324, 1e-300, 0.5, 1.0, 1e300, f64::MAX];
    let shares = [
        ("accuracy", "value", "ratio"),
        ("acceptance_rate", "value", "ratio"),
        ("failed_requests", "value", "count"),
    ];
    let counts = [
        ("drafts", "value", "count"),
        ("draft_tokens", "value", "count"),
        ("generated_tokens", "value", "count"),
    ];
    let series = [&shares[..], &SERIES, &counts].concat();
    for seed in 0..3 * CASES {
        let mut rng = Rng::with_seed(seed);
        let mut side = || -> Vec<Run> {
            let mut run = |level| {
                (
                    level,
                    (0..series.len())
                        .map(|i| EXTREMES[rng.usize(..if i < 3 { 5 } else { 7 })])
                        .collect(),
                )
            };
            [1, 1, 1, 8][(seed % 3) as usize..].iter().map(|&level| run(level)).collect()
        };
        let report = report([&side(), &side()], &series);
        let text = report.to_text();
        assert!(
            !text.contains("NaN") && !text.contains("inf%") && !text.contains(" inf "),
            "seed {seed}: {text}"
        );
        // JSON writes NaN as null, and a judged row has no null among its figures.
        let json: Value = serde_json::from_str(&report.to_json()).unwrap();
        for row in json["comparisons"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["verdict"] != "not_judged")
        {
            let figures = [
                &row["change"],
                &row["change_low"],
                &row["change_high"],
                &row["candidate"]["value"],
            ];
            assert!(figures.iter().all(|figure| figure.is_number()), "seed {seed}: {row}");
        }
    }
}
