//! Three or more variants: matrices, leaders, sweeps, `--step`, `--by`, `--same` and `--slo`.

use serde_json::{Value, json};

use crate::serving::{RUN, Serving};
use crate::support::*;

const FINAL: &str = "I-final-radixark-hybrid-b2048";

fn sweep(options: &[&str]) -> Value {
    Sandbox::new().json(&[&[fixture(CONFIG_SWEEP).as_str()], options].concat())
}

fn at_eight_streams<'a>(report: &'a Value, variant: &str) -> &'a Value {
    only(
        &report["comparisons"],
        json!({"variant": variant, "metric": "output_throughput", "params": {"concurrency": 8}}),
    )
}

#[test]
fn the_config_sweep_tells_its_story_at_a_glance() {
    let text = Sandbox::new().text(&[&fixture(CONFIG_SWEEP)]);
    for phrase in [
        "2.5 times v1-baseline's (36.7 → 91.6 tok/s), and all of that came with v2-262k-cmode0",
        "B2-hybrid leads overall, but I-final-radixark-hybrid-b2048 is tied with it",
        "F-nvidia-hybrid, G-radixark-hybrid and H-radixark-hybrid-b2048 ran another suite",
        "The order flips along concurrency",
        "by chance",
    ] {
        assert_says(&text, phrase);
    }
}

#[test]
fn nothing_on_one_run_a_side_is_firm() {
    let report = sweep(&[]);
    assert_eq!(report["variants"].as_array().unwrap().len(), 11);
    for verdict in ["improved", "regressed", "unchanged"] {
        assert!(
            select(&report["comparisons"], json!({"verdict": verdict})).is_empty(),
            "{verdict}"
        );
    }
    let other_suite = select(&report["comparisons"], json!({"variant": "G-radixark-hybrid"}));
    assert!(
        !other_suite.is_empty()
            && other_suite.iter().all(|row| row["baseline"]["variant"] == "F-nvidia-hybrid")
    );
}

#[test]
fn each_workload_has_a_leader_and_its_ties() {
    let report = sweep(&[]);
    let ranking = only(&report["rankings"], json!({"params": {"concurrency": 8}}));
    assert_eq!(ranking["leader"], "C2-mtp0");
    // All but v1 are within the 13% that one run a side cannot resolve.
    assert_eq!(ranking["tied"].as_array().unwrap().len(), 6);
}

#[test]
fn a_sweep_gets_its_geometric_mean() {
    let report = sweep(&[]);
    let row = only(
        &report["comparisons"],
        json!({"variant": FINAL, "metric": "output_throughput_geomean"}),
    );
    assert_close(&row["baseline"]["value"], (16.7f64 * 24.6 * 34.4 * 36.7).powf(0.25), 1e-9);
    assert_close(&row["candidate"]["value"], (25.4f64 * 35.2 * 60.8 * 91.6).powf(0.25), 1e-9);
}

#[test]
fn the_geometric_mean_covers_only_the_levels_that_both_sides_have() {
    let levels = |limits: &[u32]| {
        limits
            .iter()
            .map(|&limit| Serving { concurrency: Some(limit), ..RUN }.thrice())
            .collect::<String>()
    };
    let report = Sandbox::new()
        .write("a", levels(&[1, 4, 16]))
        .write("b", levels(&[4, 16, 64]))
        .json(&["a", "b"]);
    let row = only(&report["comparisons"], json!({"metric": "output_throughput_geomean"}));
    assert_eq!(
        (&row["params"]["concurrency_levels"], &row["change"], &row["candidate"]["runs"]),
        (&json!("4,16"), &json!(0.0), &json!(3))
    );
}

#[test]
fn step_compares_each_variant_with_the_one_before_it() {
    let report = sweep(&["--step"]);
    assert_close(&at_eight_streams(&report, "v2-262k-cmode0")["change"], 92.7 / 36.7 - 1.0, 1e-9);
    let last = at_eight_streams(&report, FINAL);
    assert_eq!(
        (&last["baseline"]["variant"], &last["verdict"]),
        (&json!("E-nvidia-ckpt"), &json!("inconclusive"))
    );
}

#[test]
fn same_makes_two_names_repeats() {
    let report = sweep(&["--same", "cmode0,restored"]);
    assert_eq!(report["variants"].as_array().unwrap().len(), 10);
    assert_close(
        &at_eight_streams(&report, "v2-262k-cmode0")["candidate"]["value"],
        (92.7f64 * 93.5).sqrt(),
        1e-9,
    );
}

#[test]
fn by_compares_along_a_parameter_and_keeps_configs_apart() {
    let report = sweep(&["--by", "concurrency"]);
    assert_eq!(report["baseline"], "concurrency=1");
    let pattern = json!({"variant": "concurrency=8", "metric": "output_throughput", "params": {"config": "v1-baseline"}});
    assert_close(&only(&report["comparisons"], pattern)["change"], 36.7 / 16.7 - 1.0, 1e-9);
    assert_says(
        &Sandbox::new().error(&[&fixture(CONFIG_SWEEP), "--by", "concurency"]),
        "Did you mean `concurrency`?",
    );
}

#[test]
fn an_slo_picks_the_best_throughput_within_every_limit() {
    let level = |limit, ttft_ms| Serving { concurrency: Some(limit), ttft_ms, ..RUN }.text();
    let sandbox = Sandbox::new();
    // Each P99 TTFT is twice the mean.
    sandbox.write("a", level(1, 50.0) + &level(8, 200.0) + &level(32, 400.0));
    sandbox.write("b", level(1, 40.0) + &level(8, 100.0) + &level(32, 240.0));
    let best = |limits: &[&str]| {
        let report = sandbox.json(&[&["a", "b"], limits].concat());
        [0, 1].map(|variant| report["slo"][variant]["params"]["concurrency"].as_u64())
    };
    assert_eq!(best(&["--slo", "ttft:p99<500ms"]), [Some(8), Some(32)]);
    assert_eq!(best(&["--slo", "ttft:p99<0.5s", "--slo", "ttft:mean<=100ms"]), [Some(1), Some(8)]);
    assert_eq!(best(&["--slo", "ttft:p99<90ms"]), [None, Some(1)]);
    assert_says(&sandbox.error(&["a", "b", "--slo", "ttft:p99<500"]), "500ms or 500s");
    assert_says(&sandbox.error(&["a", "b", "--slo", "ttft:p95<1s"]), "no workload reports this");
}
