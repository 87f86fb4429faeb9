//! A candidate against a branch's history, where each commit counts as one run.
//!
//! The baseline of each series is its latest level. `docs/history.md` has the rule's calibration.

use bench_diff_reports::{Point, Prose, Summary, name, prose};
use bench_diff_stats::changepoint::LEAST_COMMITS;
use bench_diff_stats::timing::Sample;
use bench_diff_stats::{Estimate, median};

use super::block::{Block, Repeat};
use super::matching::Workload;
use super::measure::Measure;
use super::rules::Rule;
use super::study::Study;
use super::trend::Trend;
use crate::english::{count, names};
use crate::history::short_name;
use crate::note::Note;

/// From this many commits on, one candidate run may earn a firm verdict.
const FIRM_COMMITS: usize = 8;
/// Older commits would add little to the estimate, and much to the report.
const MOST_COMMITS: usize = 100;
/// A level wanders, so however long it is, its mean is trusted only as that of this many commits.
const INDEPENDENT_COMMITS: usize = 4;
/// The prior weighs as much as this many degrees of freedom.
const PRIOR_DF: f64 = 4.0;

/// A timing's latest level, in logarithms.
#[derive(Debug, Clone)]
pub(super) struct Level {
    mean: f64,
    commits: usize,
    squares: f64,
    dof: f64,
    /// How far the newest commit is from the mean, if that is beyond noise.
    stray: Option<f64>,
}

/// Leaves the history, which is variant `baseline`, with what the candidates are to be judged by.
pub(super) fn prepare(
    workloads: &mut Vec<Workload>,
    baseline: usize,
    branch: &str,
    notes: &mut Vec<Note>,
) {
    let last_run =
        |block: &Block| block.runs.last().map(|run| (run.record.id, run.record.commit.clone()));
    let blocks = workloads.iter().filter_map(|workload| workload.block(baseline));
    let newest = blocks.filter_map(last_run).max().map(|(_, commit)| commit);
    // A workload that the branch no longer runs is not missing from the candidate.
    workloads.retain(|workload| match &workload.blocks[..] {
        [only] if only.variant == baseline => last_run(only).map(|(_, commit)| commit) == newest,
        _ => true,
    });
    for workload in workloads.iter_mut() {
        let is_compared = workload.blocks.len() > 1;
        let Some(block) = workload.blocks.iter_mut().find(|block| block.variant == baseline) else {
            continue;
        };
        let commits = keep_newest(&mut block.runs, MOST_COMMITS);
        block.is_history = commits >= FIRM_COMMITS;
        if !block.is_history {
            keep_newest(&mut block.runs, 1);
            notes.extend(is_compared.then(|| short_history(block, commits, branch)));
            continue;
        }
        workload.blocks.iter_mut().for_each(|block| block.faces_history = !block.is_history);
    }
}

/// Drops the runs of all but the newest `most` commits, and says how many are left.
fn keep_newest(runs: &mut Vec<Repeat>, most: usize) -> usize {
    let commits = runs.chunk_by(|a, b| a.record.commit == b.record.commit).rev().take(most);
    let (commits, kept) =
        commits.fold((0, 0), |(commits, kept), runs| (commits + 1, kept + runs.len()));
    runs.drain(..runs.len() - kept);
    commits
}

fn short_history(block: &Block, commits: usize, branch: &str) -> Note {
    let latest = block.runs[0].record.commit.as_deref().unwrap_or_default();
    let message = prose!(
        "{} has too little history for a workload ({} of the {FIRM_COMMITS} that it takes), so \
         the baseline there is the runs of its latest commit, {}.",
        name(branch),
        count(commits, "commit"),
        name(short_name(latest)),
    );
    Note::new("short_history", message).warning()
}

/// Sets aside the points outside the series' latest level, and returns the trend that has it.
pub(super) fn keep_latest_level(
    block: &Block,
    rule: &Rule,
    points: &mut [Point],
    first_run: u32,
) -> Option<Trend> {
    let trend = Trend::new(block, rule, points, first_run)?;
    let runs = trend.runs(trend.segmentation.levels.last()?.range.clone());
    for point in points {
        point.kept &= runs.contains(&((point.run - first_run) as usize));
    }
    Some(trend)
}

/// Sets the value and the runs that the report shows.
pub(super) fn level(trend: &Trend, rule: &Rule, summary: &mut Summary) -> Option<Level> {
    let (segmentation, count) = (&trend.segmentation, trend.commits.len());
    let last = segmentation.levels.last()?;
    let (mut mean, mut squares) = (last.mean, segmentation.squares(last));
    let mut dof = last.range.len() - 1;
    if count < LEAST_COMMITS {
        // Too few to tell an outlier from noise: clipping would make the series look quiet.
        mean = (0..count).map(|commit| trend.scaled(commit)).sum::<f64>() / count as f64;
        squares = (0..count).map(|commit| (trend.scaled(commit) - mean).powi(2)).sum();
    } else if last.range.len() < FIRM_COMMITS {
        // A young level borrows the noise of those before it.
        squares = segmentation.levels.iter().map(|level| segmentation.squares(level)).sum();
        dof = count - segmentation.levels.len();
    }
    (summary.value, summary.runs) = (Some(mean.exp()), last.range.len());
    Some(Level {
        mean,
        commits: last.range.len(),
        squares,
        dof: dof as f64,
        stray: trend.stray(rule),
    })
}

/// A candidate's value is the median of its runs, as a commit's is.
pub(super) fn as_a_commit(
    sample: Sample,
    points: &[Point],
    summary: &mut Summary,
) -> Option<Sample> {
    let mut values: Vec<_> = points.iter().filter(|point| point.kept).map(|x| x.value).collect();
    (summary.value, summary.runs) = (median(&mut values), sample.runs());
    Some(sample.centred_on(summary.value?))
}

/// The spread between commits holds the noise between server starts, which the candidate's
/// repeats would share. So they count as one run.
pub(super) fn estimate(level: &Level, candidate: &Sample, prior: f64) -> Estimate {
    // A commit's prior is that of a run and a start. It may widen what was measured but never
    // narrow it, and counts for less where the machine is plainly noisier.
    let usual = 2.0 * prior * prior;
    let moderated = (PRIOR_DF * usual + level.squares) / (PRIOR_DF + level.dof);
    let variance = moderated.max(level.squares / level.dof.max(1.0));
    let independent = level.commits.min(INDEPENDENT_COMMITS) as f64;
    Estimate {
        difference: candidate.geometric_mean().ln() - level.mean,
        run_variance: 0.0,
        floor_variance: variance * (1.0 + 1.0 / independent) + candidate.rounding_variance(),
        runs: [level.commits, candidate.runs()],
        df: level.dof + (PRIOR_DF * (usual / variance).min(1.0)).ceil(),
        firm: level.dof >= (FIRM_COMMITS - 1) as f64 && !level.has_moved_towards(candidate),
    }
}

impl Level {
    /// Whether the branch's newest commit has left the level too, and the candidate is nearer to it.
    fn has_moved_towards(&self, candidate: &Sample) -> bool {
        let difference = candidate.geometric_mean().ln() - self.mean;
        self.stray.is_some_and(|stray| (0.5..1.5).contains(&(difference / stray)))
    }
}

/// What to do about an open verdict, if a level is the baseline: more runs of the candidate
/// alone would not settle it.
pub(super) fn advice(study: &Study) -> Option<Prose> {
    let mut measures = study.evidence.iter().flat_map(|behind| &behind.measures);
    let has_level = measures.any(|measure| matches!(measure, Some(Measure::Level(_))));
    has_level
        .then(|| prose!("For more than the history can tell, compare three runs of each side."))
}

/// Warns where a change may be the branch's own.
pub(super) fn inherited_changes(study: &Study, branch: &str) -> Option<Note> {
    let lines = study.report.series.iter().zip(&study.evidence);
    let inherited = lines.filter(|(series, behind)| {
        let judged = series.comparisons.iter().filter(|row| row.verdict.is_judged());
        judged.filter_map(|row| behind.of_row(series, row)).any(|sides| {
            matches!(sides, [Measure::Level(level), Measure::Ratio(own)] if level.has_moved_towards(own))
        })
    });
    let titles: std::collections::BTreeSet<_> =
        inherited.map(|(series, _)| &series.title).collect();
    let message = prose!(
        "the latest commit of {} has itself moved as far in {}, so that change may not be the \
         candidate's and is at most \"likely\". `bench-diff history` shows the branch.",
        name(branch),
        names(&titles),
    );
    (!titles.is_empty()).then(|| Note::new("baseline_moved", message).warning())
}
