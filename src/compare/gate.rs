//! `--fail-on`. A gate never passes because there was nothing to look at.

use std::collections::{BTreeMap, BTreeSet};

use bench_diff_parsers::catalogue::Kind;
use bench_diff_reports::{Gate, VariantVerdict, Verdict, name, prose};

use super::rules::Test;
use super::study::Study;
use super::suites::Suites;
use super::{FailOn, judge, words};
use crate::english::{agree, count, list, names, quoted};
use crate::note::Note;

pub(super) fn apply(
    study: &Study,
    suites: &Suites,
    level: FailOn,
    allow_missing: bool,
    notes: &mut Vec<Note>,
) -> Gate {
    let fails = |verdict: Verdict| {
        verdict == Verdict::Regressed || level == FailOn::Likely && verdict.is_worse()
    };
    let mut failing: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
    for (series, _, row) in study.rows().filter(|(_, rule, row)| rule.gates && fails(row.verdict)) {
        failing.entry(row.candidate.variant).or_default().insert(&series.title);
    }
    let regressions = failing.iter().map(|(&variant, series)| {
        let others = if series.len() > 3 {
            format!(" and {} more", series.len() - 2)
        } else {
            String::new()
        };
        let named = if others.is_empty() {
            names(series)
        } else {
            series.iter().take(2).map(|title| name(title)).collect::<Vec<_>>().join(", ")
        };
        format!("{} got worse in {named}{others}", study.name(variant))
    });
    let mut faults: Vec<String> = regressions.collect();
    let gaps = if allow_missing { Vec::new() } else { gaps(study, suites) };
    let remedy = if gaps.is_empty() { "" } else { " If that is intended, pass --allow-missing." };
    faults.extend(gaps);

    if level == FailOn::Regressed && !words::variants_with_one_run(study).is_empty() {
        let message = prose!(
            "with one run on a side, --fail-on regressed cannot fail on timing. Run each side at \
             least twice, or use --fail-on likely."
        );
        notes.push(Note::new("single_run", message).warning());
    }
    let (option, clean) = match level {
        FailOn::Regressed => ("--fail-on regressed", "no firm regression"),
        FailOn::Likely => ("--fail-on likely", "no firm or likely regression"),
    };
    let excused = study.rows().any(|(_, _, row)| fails(row.verdict));
    let message = match faults.is_empty() {
        true => prose!(
            "Gate passed ({option}): {clean}{}.",
            if excused { " in a metric that gates" } else { "" }
        ),
        false => prose!("Gate failed ({option}): {}.{remedy}", list(&faults)),
    };
    Gate { failed: !faults.is_empty(), message }
}

/// What was not compared, though the baseline has it.
fn gaps(study: &Study, suites: &Suites) -> Vec<String> {
    if study.report.variants.len() < 2 {
        return vec!["there is only one variant, so nothing was compared".to_owned()];
    }
    let (mut blocked, mut judged, mut compared) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for (series, rule, row) in
        study.rows().filter(|(series, rule, _)| series.better.is_some() && rule.gates)
    {
        let place = (row.candidate.variant, series.workload);
        if row.verdict.is_judged() {
            compared.insert(row.candidate.variant);
            // A share of failures is no substitute for the timings that they spoiled.
            judged.extend((rule.test != Test::Share).then_some(place));
        } else if judge::is_blocked(row)
            && row.baseline.value.is_some()
            && rule.kind != Some(Kind::Speculation)
        {
            // Turning speculation off loses its counters by design.
            blocked.insert(place);
        }
    }
    compared.retain(|&variant| {
        study.report.variants[variant].verdict != Some(VariantVerdict::NotComparable)
    });
    let mut gaps = Vec::new();
    for pair in suites.pairs.iter().filter(|pair| suites.groups[0].contains(&pair.candidate)) {
        let own = (pair.candidate, 0)..(pair.candidate + 1, 0);
        let lacking = blocked.range(own).filter(|place| !judged.contains(place));
        let lacking: Vec<&str> =
            lacking.map(|&(_, workload)| study.report.workloads[workload].title.as_str()).collect();
        let (candidate, baseline) = (study.name(pair.candidate), study.name(pair.baseline));
        match lacking[..] {
            _ if !compared.contains(&pair.candidate) => {
                gaps.push(format!("{candidate} has nothing comparable with {baseline}"))
            }
            [] => {}
            [only] => {
                gaps.push(format!("{candidate} has no comparable result for {}", quoted(only)))
            }
            _ => gaps.push(format!(
                "{candidate} has no comparable result for {} of {baseline}",
                count(lacking.len(), "workload")
            )),
        }
    }
    let apart: Vec<String> =
        suites.groups[1..].iter().flatten().map(|&variant| study.name(variant)).collect();
    if !apart.is_empty() {
        gaps.push(format!(
            "{} {} none of the baseline's workloads",
            list(&apart),
            agree(apart.len(), "has", "have")
        ));
    }
    gaps
}
