//! Builds reports without the comparison: a test states the runs and the verdicts.

use bench_diff_reports::*;

pub const HOSTILE_NAMES: [&str; 8] = [
    "</script><img src=x onerror=alert(1)>",
    "@octocat #1 GH-2",
    "a|b\\|c",
    "``tick` ",
    "/close",
    "**bold** ~a~ [link](https://example.com)",
    "\"quoted\" & 'single' ]]>",
    "line\nbreak\u{1b}[2J",
];

pub struct Builder {
    pub report: Report,
}

impl Builder {
    /// The first name is the baseline.
    pub fn new(names: &[&str]) -> Self {
        let variant = |name: &&str| Variant { name: (*name).to_owned(), verdict: None };
        let report = Report {
            headline: prose!("{} was measured.", name(names[names.len() - 1])),
            baseline: (names.len() > 1).then_some(0),
            variants: names.iter().map(variant).collect(),
            ..Report::default()
        };
        Self { report }
    }

    /// Starts a workload, which the series that follow belong to.
    pub fn workload(&mut self, title: &str) -> &mut Self {
        self.report.workloads.push(Workload {
            benchmark: "serving".to_owned(),
            params: Default::default(),
            title: title.to_owned(),
            short_title: title.to_owned(),
        });
        self
    }

    /// Adds a headline series from each variant's runs. Every candidate gets `verdict`.
    pub fn series(
        &mut self,
        metric: &str,
        stat: &str,
        runs: &[&[f64]],
        verdict: Verdict,
    ) -> &mut Series {
        let sides: Vec<_> =
            runs.iter().enumerate().map(|(variant, values)| self.side(variant, values)).collect();
        let (unit, better) = match metric {
            _ if metric.ends_with("throughput") => ("tok/s", Better::Higher),
            _ if metric.starts_with("acceptance") => ("ratio", Better::Higher),
            _ => ("s", Better::Lower),
        };
        self.report.series.push(Series {
            workload: self.report.workloads.len() - 1,
            metric: metric.into(),
            stat: stat.into(),
            title: format!("{stat} {}", metric.replace('_', " ")).into(),
            unit,
            better: Some(better),
            headline: true,
            comparisons: sides[1..].iter().map(|side| compare(&sides[0], side, verdict)).collect(),
            sides,
        });
        self.report.series.last_mut().unwrap()
    }

    fn side(&mut self, variant: usize, values: &[f64]) -> Side {
        let workload = self.report.workloads.len() - 1;
        let mut points = Vec::new();
        for (repeat, &value) in (0..).zip(values) {
            points.push(Point { run: self.report.runs.len() as u32, value, kept: true });
            let source = format!("{}.txt", self.report.variants[variant].name).into();
            let line = 10 * repeat + 1;
            self.report.runs.push(Run { variant, workload, repeat, source, line, set_aside: None });
        }
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let summary = Summary { variant, value: Some(mean), runs: values.len() };
        Side { summary, caveat: None, points }
    }

    /// Makes one suite of all variants, with a column for each series so far.
    pub fn suite(&mut self, leader: usize) -> &mut Self {
        let column = |series| Ranking { series, leader: Some(leader), tied: Vec::new() };
        self.report.suites.push(Suite {
            variants: (0..self.report.variants.len()).collect(),
            columns: (0..self.report.series.len()).map(column).collect(),
            findings: vec![prose!("{} leads.", name(&self.report.variants[leader].name))],
        });
        self
    }

    pub fn note(&mut self, message: Prose, warning: bool) -> &mut Self {
        let note = Diagnostic { code: "cold_run", message, variant: None, source: None, warning };
        self.report.diagnostics.push(note);
        self
    }
}

fn compare(baseline: &Side, candidate: &Side, verdict: Verdict) -> Comparison {
    let change = candidate.summary.value.unwrap() / baseline.summary.value.unwrap() - 1.0;
    Comparison {
        baseline: baseline.summary,
        candidate: candidate.summary,
        kind: ChangeKind::Relative,
        change: Some(change),
        interval: verdict.is_judged().then_some((change - 0.02, change + 0.02)),
        band: Some((-0.03, 0.03)),
        verdict,
        more_runs: None,
    }
}
