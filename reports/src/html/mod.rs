//! The report as one HTML file that needs no network and no JavaScript.

pub(crate) mod page;
mod tables;

use serde::Serialize;

use crate::charts::Chart;
use crate::{Diagnostic, Prose, Report, Tone};
use page::{Sentence, Table, class};

#[derive(Debug, Serialize)]
struct Content {
    title: String,
    tone: &'static str,
    verdict: Option<String>,
    headline: Sentence,
    details: Vec<Sentence>,
    grouping: Sentence,
    gate: Option<(&'static str, Sentence)>,
    warnings: Vec<Sentence>,
    findings: Vec<Sentence>,
    slo: Vec<Sentence>,
    notes: Vec<Sentence>,
    results_heading: &'static str,
    results: Table,
    runs: Table,
}

pub fn render(report: &Report, charts: &[Chart]) -> String {
    let diagnostics = |warning: bool| {
        let wanted = move |note: &&Diagnostic| note.warning == warning;
        sentences(report.diagnostics.iter().filter(wanted).map(|note| &note.message))
    };
    let (results_heading, results) = match report.comparisons().next() {
        Some(_) => ("Comparisons", tables::comparisons(report)),
        None => ("Values", tables::values(report)),
    };
    let gate = report.gate.as_ref().map(|gate| {
        (class(if gate.failed { Tone::Bad } else { Tone::Good }), Sentence::from(&gate.message))
    });
    let content = Content {
        title: report.headline.to_string(),
        tone: class(report.verdict().map_or(Tone::Neutral, Tone::from)),
        verdict: report.verdict().map(|verdict| verdict.to_string()),
        headline: Sentence::from(&report.headline),
        details: sentences(report.details.iter()),
        grouping: Sentence::from(&report.grouping),
        gate,
        warnings: diagnostics(true),
        findings: sentences(report.suites.iter().flat_map(|suite| &suite.findings)),
        slo: sentences(report.slo.iter().flat_map(|slo| &slo.results).map(|result| &result.text)),
        notes: diagnostics(false),
        results_heading,
        results,
        runs: tables::runs(report),
    };
    page::render(include_str!("templates/report.html"), content, charts)
}

fn sentences<'a>(prose: impl Iterator<Item = &'a Prose>) -> Vec<Sentence> {
    prose.map(Sentence::from).collect()
}
