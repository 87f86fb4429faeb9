//! A candidate against a branch's history, where each commit counts as one run.

use bench_diff_reports::Summary;
use bench_diff_stats::Estimate;
use bench_diff_stats::timing::Sample;

use super::measure;
use super::rules::Rule;
use crate::frame::RunRecord;

/// From this many commits on, one candidate run may earn a firm verdict.
const FIRM_COMMITS: usize = 8;

/// One value for each commit.
#[derive(Debug, Clone)]
pub(super) struct Level(Sample);

/// `runs` are the history's kept runs, oldest first. Sets the value and runs that the report shows.
pub(super) fn level<'a>(
    rule: &Rule,
    runs: impl Iterator<Item = &'a RunRecord>,
    summary: &mut Summary,
) -> Option<Level> {
    let runs: Vec<&RunRecord> = runs.collect();
    let mut level = Sample::default();
    for commit in runs.chunk_by(|a, b| a.commit == b.commit) {
        level.push(measure::sample(rule, commit.iter().copied())?.geometric_mean(), 0.0);
    }
    (summary.value, summary.runs) = (Some(level.geometric_mean()), level.runs());
    Some(Level(level))
}

/// The spread between commits already holds the noise between server starts.
pub(super) fn estimate(Level(level): &Level, candidate: &Sample, prior: f64) -> Estimate {
    let df = 3.0 + level.runs() as f64;
    let variance = (4.0 * prior * prior + level.squares()) / df;
    Estimate {
        difference: (candidate.geometric_mean() / level.geometric_mean()).ln(),
        run_variance: 0.0,
        floor_variance: variance * (1.0 + 1.0 / level.runs() as f64)
            + candidate.rounding_variance(),
        runs: [level.runs(), candidate.runs()],
        df,
        firm: level.runs() >= FIRM_COMMITS,
    }
}
