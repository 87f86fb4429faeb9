//! What `record` adds, and under which commit, date, branch and config.

use std::process::Command;

use serde_json::json;

use super::{commit, log, on_model, tpot};
use crate::support::{
    CONFIG_SWEEP, Sandbox, TWO_COMMITS, assert_close, assert_says, fixture, only, select,
};

#[test]
fn the_sample_records_two_commits_once() {
    let (sandbox, sample) = (Sandbox::new(), fixture(TWO_COMMITS));
    assert_says(&sandbox.record(&[&sample]), "of 6aa057c9 and 5f5b33c1 on main");
    let stored = || {
        sandbox.files("store").iter().map(|path| std::fs::read(path).unwrap()).collect::<Vec<_>>()
    };
    let first = stored();
    assert_eq!(first.len(), 2);
    sandbox.write("renamed.txt", std::fs::read(&sample).unwrap());
    assert!(sandbox.record(&["renamed.txt"]).starts_with("Already recorded"));
    assert_eq!(stored(), first);

    // The first commit's three runs print 5.14, 5.05 and 5.08 ms.
    let history = sandbox.history(&[]);
    let series = only(&history["series"], json!({"metric": "tpot", "stat": "median"}));
    assert_close(&series["values"][0], 0.005_08, 1e-9);
    assert_eq!(history["commits"][0]["commit"], "6aa057c9d7de0b2535cd9d18369b60f9a506a55f");
}

#[test]
fn a_growing_log_adds_only_its_new_commits_in_order() {
    let sandbox = Sandbox::new();
    for commits in [1, 3, 30] {
        sandbox.write("log.txt", log(commits, |_, noise| tpot(50.0 * noise))).record(&["log.txt"]);
        assert_eq!(sandbox.files("store").len(), commits);
    }
    assert_eq!(sandbox.commits(&[]), (0..30).map(commit).collect::<Vec<_>>());
}

#[test]
fn dates_order_commits_whatever_the_order_of_recording() {
    let sandbox = Sandbox::new();
    sandbox.write("run.txt", format!("Commit {}\n{}", commit(0), tpot(50.0)));
    for (id, date) in
        [("c", "2026-03-02"), ("a", "2026-03-01T20:00:00+08:00"), ("b", "2026-03-01T13:00:00Z")]
    {
        sandbox.record(&["run.txt", "--commit", id, "--date", date]);
    }
    assert_eq!(sandbox.commits(&[]), ["a", "b", "c"]);
    sandbox.record(&["run.txt"]);
    only(&sandbox.history(&[])["diagnostics"], json!({"code": "undated_commits"}));
}

#[test]
fn git_supplies_the_commit_its_date_its_parent_and_the_branch() {
    let sandbox = Sandbox::new();
    let git = |args: &[&str]| {
        let mut command = Command::new("git");
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]).args(args);
        let output = command
            .env("GIT_COMMITTER_DATE", "2026-03-01T12:00:00Z")
            .current_dir(sandbox.path(""))
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    };
    git(&["init", "--initial-branch", "perf/tuning"]);
    let ids = ["one", "two", "three"].map(|subject| {
        git(&["commit", "--allow-empty", "--message", subject]);
        git(&["rev-parse", "HEAD"])
    });
    sandbox.write("run.txt", tpot(50.0)).record(&["run.txt"]);
    sandbox.record(&["run.txt", "--commit", "HEAD~2"]);
    sandbox
        .write("marked.txt", format!("Commit {}\n{}", &ids[1][..12], tpot(50.0)))
        .record(&["marked.txt"]);
    let history = sandbox.history(&[]);
    assert_eq!(history["branch"], "perf/tuning");
    assert_eq!(history["commits"][0]["date"], "2026-03-01T12:00:00Z");
    assert_eq!(sandbox.commits(&[]), ids);

    let record =
        |commit| sandbox.run(&["record", "run.txt", "--store", "other", "--commit", commit]);
    for unresolved in ["HEAD~9", "orgin/main"] {
        assert_says(&record(unresolved).stderr, "cannot resolve");
    }
    assert!(!sandbox.path("other").exists());
    assert_says(&record("v1.2").stderr, "does not have v1.2, so it gives no date or branch");
    git(&["checkout", "-b", "feature"]);
    git(&["commit", "--allow-empty", "--message", "four"]);
    git(&["checkout", "perf/tuning"]);
    let outcome = record("feature");
    assert_says(&outcome.stdout, "on feature");
    assert_says(&outcome.stderr, "is not on perf/tuning");

    git(&["checkout", "--detach"]);
    assert_says(&sandbox.error(&["record", "run.txt", "--store", "store"]), "--branch");
    assert_says(&sandbox.record(&["run.txt", "--commit", "of-another-project"]), "on main");
}

#[test]
fn a_doubtful_commit_is_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let two = log(2, |_, _| tpot(50.0));
    sandbox.write("bare.txt", tpot(50.0)).write("two.txt", &two).write("empty.txt", "Hello");
    for (args, phrase) in [
        (&["bare.txt"][..], "Pass --commit"),
        (&["bare.txt", "--commit", "HEAD"], "no git checkout"),
        (&["bare.txt", "--commit", ""], "not empty"),
        (&["bare.txt", "--commit", "a", "--date", "yesterday"], "2026-03-01T12:00:00Z"),
        (&["two.txt", "--commit", "a"], "several commits"),
        (&["two.txt", "bare.txt"], "bare.txt: some of its results name no commit"),
        (&["two.txt", "empty.txt"], "empty.txt"),
    ] {
        assert_says(&sandbox.error(&[&["record", "--store", "store"], args].concat()), phrase);
    }
    assert!(!sandbox.path("store").exists());
}

#[test]
fn a_branch_may_have_any_name() {
    let sandbox = Sandbox::new();
    let branches = ["../../outside", "a/b", "a%2Fb", "发布 1.", ".."];
    sandbox.write("run.txt", tpot(50.0));
    for branch in branches {
        sandbox.record(&["run.txt", "--commit", branch, "--branch", branch]);
    }
    branches
        .iter()
        .for_each(|branch| assert_eq!(sandbox.commits(&["--branch", branch]), [*branch]));
    let long =
        ["record", "run.txt", "--store", "store", "--commit", "a", "--branch", &"吞".repeat(30)];
    assert_says(&sandbox.error(&long), "Pass a shorter one with --branch");
    assert_eq!(sandbox.files("store/store_version=1").len(), branches.len());
    assert_says(&sandbox.error(&["history", "--store", "store"]), "Choose with --branch: ..");
    assert_says(&sandbox.error(&["history", "--store", "absent"]), "bench-diff record");
}

#[test]
fn files_are_repeats_unless_their_model_or_config_differs() {
    let sandbox = Sandbox::new();
    for (name, value) in
        [("x.txt", 40.0), ("y.txt", 90.0), ("z.txt", 41.0), ("tp2.txt", 20.0), ("tp4.txt", 10.0)]
    {
        sandbox.write(name, tpot(value));
    }
    sandbox.write("7b.log", on_model("7b", 7.0)).write("70b.log", on_model("70b", 70.0));
    sandbox.write("gpu.txt", tpot(5.0));
    for inputs in [&["x.txt", "y.txt", "z.txt"][..], &["tp2.txt", "tp4.txt"], &["h100=gpu.txt"]] {
        sandbox.record(&[inputs, &["--commit", "a"]].concat());
    }
    sandbox.record(&["7b.log", "70b.log", "--commit", "a", "--branch", "models"]);
    for (branch, pattern, expected) in [
        ("main", json!({"params": {"config": null}}), 0.041),
        ("main", json!({"params": {"config": "tp2"}}), 0.020),
        ("main", json!({"params": {"config": "tp4"}}), 0.010),
        ("main", json!({"params": {"config": "h100"}}), 0.005),
        ("models", json!({"env": {"model": "7b"}}), 0.007),
        ("models", json!({"env": {"model": "70b"}}), 0.070),
    ] {
        let history = sandbox.history(&["--metric", "tpot", "--branch", branch]);
        assert_close(&only(&history["series"], pattern)["values"][0], expected, 1e-9);
    }
}

#[test]
fn the_sections_of_a_sweep_stay_apart() {
    let (sandbox, sweep) = (Sandbox::new(), fixture(CONFIG_SWEEP));
    sandbox.record(&[&sweep, "--commit", "a"]);
    let series = &sandbox.history(&[])["series"];
    for variant in sandbox.json(&[&sweep])["variants"].as_array().unwrap() {
        assert!(
            !select(series, json!({"params": {"config": variant["name"]}})).is_empty(),
            "{variant}"
        );
    }
}

#[test]
fn standard_input_and_exports_are_recorded_too() {
    let sandbox = Sandbox::new();
    let piped =
        sandbox.run_with_stdin(&["record", "-", "--store", "store", "--commit", "a"], &tpot(50.0));
    assert_eq!(piped.stdout, "Recorded 1 run of a on main.\n");
    sandbox.write("log.txt", log(2, |_, _| tpot(50.0))).text(&[
        "export",
        "log.txt",
        "-o",
        "rows.parquet",
    ]);
    sandbox.record(&["rows.parquet"]);
    assert_eq!(sandbox.commits(&[]), ["a".to_owned(), commit(0), commit(1)]);
    assert_eq!(
        sandbox.history(&["--metric", "tpot"])["series"][0]["commit_indexes"],
        json!([0, 1, 2])
    );
}

impl Sandbox {
    /// How many runs the newest commit has, which are the baseline of so short a history.
    fn newest_runs(&self) -> serde_json::Value {
        let report = self.write("pr.txt", tpot(50.0)).json(&["pr.txt", "--store", "store"]);
        only(&report["comparisons"], json!({"metric": "tpot"}))["baseline"]["runs"].clone()
    }
}

#[test]
fn a_commit_that_gains_a_run_keeps_its_old_one_once() {
    for commits in [1, 2] {
        let old = log(commits, |_, noise| tpot(50.0 * noise));
        let sandbox = Sandbox::with_history(&old);
        sandbox.write("log.txt", old + &tpot(60.0)).record(&["log.txt"]);
        assert_eq!(sandbox.newest_runs(), 2);
    }
}

#[test]
fn merged_stores_hold_a_shared_commit_once() {
    let sandbox = Sandbox::with_history(&log(2, |_, noise| tpot(50.0 * noise)));
    let other = Sandbox::with_history(&(log(2, |_, noise| tpot(50.0 * noise)) + "Done\n"));
    for file in other.files("store") {
        let place = sandbox.path("").join(file.strip_prefix(other.path("")).unwrap());
        std::fs::copy(&file, place).unwrap();
    }
    assert_eq!((sandbox.files("store").len(), sandbox.newest_runs()), (4, json!(1)));
}

#[test]
fn separate_inputs_that_agree_are_repeats() {
    let sandbox = Sandbox::new();
    for night in ["Monday", "Tuesday"] {
        let results = format!("It is {night}\n{}", tpot(50.0));
        sandbox.write("run.txt", results).record(&["run.txt", "--commit", "a"]);
    }
    assert_eq!(sandbox.newest_runs(), 2);
}

#[test]
fn a_hash_is_one_commit_however_it_is_spelt() {
    let (sandbox, full) = (Sandbox::new(), commit(0));
    sandbox.write("run.txt", tpot(50.0));
    for id in ["1000000", "10000001", "c001", "c0011", &full[..8], &full, &full.to_uppercase()] {
        sandbox.record(&["run.txt", "--commit", id]);
    }
    assert_eq!(sandbox.commits(&[]), ["1000000", "10000001", "c001", "c0011", &full]);
    assert_eq!(sandbox.newest_runs(), 1);
}

#[test]
fn a_grown_log_repairs_a_damaged_record() {
    let results = |commits| log(commits, |_, noise| tpot(50.0 * noise));
    let sandbox = Sandbox::with_history(&results(2));
    std::fs::write(&sandbox.files("store")[0], "PAR1").unwrap();
    sandbox.write("log.txt", results(3)).record(&["log.txt"]);
    assert_eq!((sandbox.commits(&[]).len(), sandbox.files("store").len()), (3, 3));
}

#[test]
fn a_corrected_date_says_which_file_keeps_the_old_one() {
    let sandbox = Sandbox::new();
    sandbox.write("run.txt", tpot(50.0));
    let record = |date| {
        sandbox
            .run(&["record", "run.txt", "--store", "store", "--commit", "a", "--date", date])
            .stderr
    };
    assert_eq!([record("2062-01-01"), record("2062-01-01")], ["", ""]);
    let (note, file) = (record("2026-01-01"), sandbox.files("store").remove(0));
    assert_says(&note, "keeps its own (2062-01-01T00:00:00Z)");
    assert_says(&note, file.file_name().unwrap().to_str().unwrap());
    std::fs::remove_file(file).unwrap();
    assert_eq!(record("2026-01-01"), "");
}
