//! The checks that come before any verdict: failures, unlike workloads, quality and speculation.

use serde_json::{Value, json};

use crate::serving::{RUN, Serving, gsm8k, result_json};
use crate::support::*;

fn compare(baseline: impl AsRef<[u8]>, candidate: impl AsRef<[u8]>) -> Value {
    Sandbox::new().write("a", baseline).write("b", candidate).json(&["a", "b"])
}

fn row<'a>(report: &'a Value, metric: &str) -> &'a Value {
    select(&report["comparisons"], json!({"metric": metric}))[0]
}

fn note<'a>(report: &'a Value, code: &str) -> &'a str {
    only(&report["diagnostics"], json!({"code": code}))["message"].as_str().unwrap()
}

#[test]
fn a_faster_run_with_many_failures_has_regressed() {
    let report = compare(RUN.thrice(), Serving { failed: 69, ..RUN }.slower(0.5).thrice());
    assert_eq!(report["verdict"], "regressed");
    assert_close(&row(&report, "failed_requests")["change"], 69.0 / 200.0, 1e-12);
    assert_eq!(row(&report, "tpot")["reason"], "failed_requests");
    assert!(select(&report["comparisons"], json!({"verdict": "improved"})).is_empty());
}

#[test]
fn up_to_two_percent_of_failures_only_earn_a_note() {
    let report = compare(RUN.text(), Serving { failed: 4, ..RUN }.text());
    assert_eq!(row(&report, "tpot")["verdict"], "inconclusive");
    assert_says(note(&report, "failed_requests"), "4 of 200 requests failed");
    let report = compare(RUN.text(), Serving { failed: 5, ..RUN }.text());
    assert_eq!(row(&report, "tpot")["reason"], "failed_requests");
}

#[test]
fn one_failing_repeat_leaves_the_others_to_be_judged() {
    let report =
        compare(RUN.thrice(), RUN.thrice() + &Serving { failed: 100, ..RUN }.slower(0.1).text());
    assert_eq!(
        (&row(&report, "tpot")["verdict"], &row(&report, "tpot")["candidate"]["runs"]),
        (&json!("unchanged"), &json!(3))
    );
    assert_eq!(report["verdict"], "regressed");
}

#[test]
fn equal_failures_on_both_sides_are_no_comparison() {
    let broken = Serving { failed: 100, ..RUN }.thrice();
    assert_eq!(compare(&broken, &broken)["verdict"], "not_comparable");
}

#[test]
fn a_long_context_error_is_a_failure() {
    let mut broken: Value = serde_json::from_str(&fixture_text(LONG_CONTEXT)).unwrap();
    broken["samples"][3]["error"] = json!("CUDA out of memory");
    let sandbox = Sandbox::new();
    sandbox.write("b", broken.to_string());
    let report = sandbox.json(&[&fixture(LONG_CONTEXT), "b"]);
    let longest =
        only(&report["comparisons"], json!({"metric": "ttft", "params": {"input_tokens": 32768}}));
    assert_eq!(
        (&longest["reason"], &report["verdict"]),
        (&json!("failed_requests"), &json!("likely_regressed"))
    );
    assert_eq!(sandbox.run(&[&fixture(LONG_CONTEXT), "b", "--fail-on", "regressed"]).status, 1);
}

#[test]
fn unlike_workloads_are_not_compared_and_the_note_names_what_differs() {
    for (other, difference) in [
        (Serving { concurrency: Some(64), ..RUN }, "concurrency (16 v 64)"),
        (Serving { concurrency: None, ..RUN }, "concurrency (16 v unlimited)"),
        (Serving { rate: Some(2.0), ..RUN }, "request_rate (unlimited v 2)"),
        (Serving { requests: 500, ..RUN }, "requests (200 v 500)"),
        (Serving { input_length: 2048, ..RUN }, "input tokens a request (1024 v 2048)"),
        (Serving { output_length: 200, ..RUN }, "output tokens a request (256 v 200)"),
    ] {
        let report = compare(RUN.thrice(), other.slower(0.5).thrice());
        assert_eq!(report["verdict"], "not_comparable", "{difference}");
        assert_eq!(row(&report, "tpot")["reason"], "workload_mismatch");
        assert_says(note(&report, "workload_mismatch"), difference);
    }
}

#[test]
fn nearly_equal_workloads_are_compared_with_a_note() {
    let report = compare(
        RUN.thrice(),
        Serving { requests: 198, output_length: 250, ..RUN }.slower(1.2).thrice(),
    );
    assert_eq!(report["verdict"], "regressed");
    assert_says(
        note(&report, "workload_differs"),
        "requests (200 v 198) and output tokens a request (256 v 250)",
    );
}

#[test]
fn blocks_with_equal_parameters_pair_up_by_their_lengths() {
    let long = Serving { input_length: 8192, ttft_ms: 1500.0, ..RUN };
    let report = compare(RUN.thrice() + &long.thrice(), long.thrice() + &RUN.thrice());
    let rows = select(&report["comparisons"], json!({"metric": "ttft", "stat": "mean"}));
    assert_eq!(rows.iter().map(|row| &row["change"]).collect::<Vec<_>>(), [0.0, 0.0]);
}

#[test]
fn models_are_never_pooled_but_may_be_what_is_compared() {
    let both = [result_json("small", 10.0), result_json("large", 40.0)].join("\n");
    let report = compare(&both, &both);
    let rows =
        select(&report["comparisons"], json!({"metric": "tpot", "stat": "mean", "change": 0.0}));
    assert_eq!(rows.iter().map(|row| &row["baseline"]["value"]).collect::<Vec<_>>(), [0.01, 0.04]);

    let report = compare(result_json("small", 10.0), result_json("large", 40.0));
    assert_eq!(row(&report, "tpot")["verdict"], "likely_regressed");
    assert_says(note(&report, "environment_differs"), "model (small v large)");
}

#[test]
fn a_console_log_pairs_with_json() {
    let report = compare(RUN.text(), result_json("m", 30.0));
    assert_close(&row(&report, "tpot")["change"], 0.5, 1e-9);
}

#[test]
fn accuracy_that_fell_outranks_any_speed_up() {
    let report = compare(RUN.thrice() + &gsm8k(0.85), RUN.slower(0.5).thrice() + &gsm8k(0.78));
    assert_eq!(
        (&row(&report, "tpot")["verdict"], &report["verdict"]),
        (&json!("improved"), &json!("regressed"))
    );
}

#[test]
fn invalid_or_truncated_answers_outrank_a_speed_up() {
    for (field, count, metric) in
        [("json_valid", 50, "valid_json"), ("truncated", 14, "truncated_answers")]
    {
        let mut faster: Value = serde_json::from_str(&fixture_text(ROUNDS)).unwrap();
        for round in faster["rounds"].as_array_mut().unwrap() {
            round[field] = json!(count);
            round["output_tps"] = json!(round["output_tps"].as_f64().unwrap() * 1.5);
        }
        let report = compare(fixture_text(ROUNDS), faster.to_string());
        assert_eq!(
            (&row(&report, metric)["verdict"], &report["verdict"]),
            (&json!("regressed"), &json!("regressed"))
        );
    }
}

#[test]
fn turning_speculation_on_does_not_regress_by_its_itl() {
    let report = compare(
        RUN.thrice(),
        Serving { speculation: Some((3, 0.8)), tpot_ms: 12.0, ..RUN }.thrice(),
    );
    assert!(row(&report, "itl")["change"].as_f64().unwrap() > 0.5);
    assert_eq!(
        (&row(&report, "itl")["reason"], &report["verdict"]),
        (&json!("chunking_differs"), &json!("improved"))
    );
}

#[test]
fn between_draft_depths_the_length_is_judged_and_not_the_rate() {
    let at_depth =
        |depth, tpot_ms| Serving { speculation: Some((depth, 0.7)), tpot_ms, ..RUN }.thrice();
    let report = compare(at_depth(1, 20.0), at_depth(3, 16.0));
    assert_eq!(row(&report, "acceptance_rate")["reason"], "draft_depth_differs");
    assert_eq!(
        (&row(&report, "acceptance_length")["verdict"], &report["verdict"]),
        (&json!("improved"), &json!("improved"))
    );
    // Lengths of 1.70 and 2.53 give +48.8%, which leaves 1.25 / 1.488 for the step.
    assert_says(
        &report["findings"].to_string(),
        "25.0% faster than a: +48.8% from acceptance and -16.0% from step time",
    );
}

#[test]
fn stale_counters_are_flagged_and_not_judged() {
    let report = Sandbox::new().json(&[&fixture(CONFIG_SWEEP), "--baseline", "B2"]);
    assert_says(note(&report, "stale_counters"), "(48.2%) rests on 11,348 tokens");
    let acceptance = |variant| {
        only(&report["comparisons"], json!({"variant": variant, "metric": "acceptance_rate"}))
    };
    assert_eq!(acceptance("I-final-radixark-hybrid-b2048")["reason"], "stale_counters");
    assert_eq!(acceptance("E-nvidia-ckpt")["verdict"], "inconclusive");
}

#[test]
fn one_finding_is_judged_once() {
    let report = compare(RUN.thrice(), RUN.slower(1.2).thrice());
    assert_eq!(row(&report, "output_throughput")["verdict"], "regressed");
    for metric in ["total_throughput", "request_throughput", "duration"] {
        assert_eq!(row(&report, metric)["reason"], "duplicate");
    }
}

#[test]
fn a_server_that_falls_behind_its_client_is_judged_on_throughput() {
    let paced = Serving { rate: Some(2.0), ..RUN };
    let throughput = |factor| {
        row(&compare(paced.thrice(), paced.slower(factor).thrice()), "output_throughput").clone()
    };
    assert_eq!(throughput(1.2)["reason"], "rate_limited");
    assert_eq!(throughput(3.0)["verdict"], "regressed");
}

#[test]
fn a_setting_that_is_left_out_as_the_default_still_differs() {
    let with = |setting: &str| result_json("m", 20.0).replacen('{', &format!("{{{setting},"), 1);
    for setting in [r#""burstiness":0.1"#, r#""ramp_up_strategy":"linear""#] {
        let report = compare(with(r#""burstiness":1.0"#), with(setting));
        assert_eq!(report["verdict"], "not_comparable", "{setting}");
    }
    let report = compare(RUN.text(), with(r#""burstiness":0.1"#));
    assert_says(note(&report, "workload_differs"), "only one of a and b states burstiness 0.1");
}

#[test]
fn offline_runs_of_different_sizes_are_not_compared() {
    let run = |tokens: f64| {
        json!({"elapsed_time": 100.0, "num_requests": 128, "total_num_tokens": tokens, "requests_per_second": 1.28, "tokens_per_second": tokens / 100.0}).to_string()
    };
    let report = compare(run(128_000.0), run(256_000.0));
    assert_says(note(&report, "workload_mismatch"), "tokens a request (1000 v 2000)");
}

#[test]
fn datasets_differ_only_by_what_both_sides_state() {
    let on = |dataset: &str| {
        format!(
            "Namespace(backend='vllm', model='m', num_prompts=200, dataset_name={dataset})\n{}",
            RUN.text()
        )
    };
    let (one, other) =
        ("'sharegpt', dataset_path='one.json'", "'sharegpt', dataset_path='other.json'");
    assert_eq!(compare(on(one), on("'sharegpt'"))["verdict"], "inconclusive");
    assert_eq!(compare(on(one), on(other))["verdict"], "not_comparable");
}
