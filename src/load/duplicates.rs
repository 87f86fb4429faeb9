//! A run that two files of one input report counts once: a log beside its JSON, a summary
//! beside its runs. Counted twice, it would pass for two runs without any noise.

use std::collections::{BTreeSet, HashMap, HashSet};

use bench_diff_parsers::catalogue::{self, Kind};
use bench_diff_parsers::{Observation, Run};
use bench_diff_reports::prose;

use super::File;
use crate::english::{count, names};
use crate::note::Note;

/// A file's index and a run's index in it.
type Place = (usize, usize);

pub(super) fn remove(files: &mut Vec<File>, notes: &mut Vec<Note>) {
    if files.len() < 2 {
        return;
    }
    let restatements = find(files);
    if restatements.is_empty() {
        return;
    }
    for (&(file, run), &(original_file, original_run)) in &restatements {
        // A typed commit marker stands only in the log.
        let commit = files[file].entries[run].run.commit.clone();
        let original = &mut files[original_file].entries[original_run].run;
        original.commit = original.commit.take().or(commit);
    }
    let restating: BTreeSet<usize> = restatements.keys().map(|&(file, _)| file).collect();
    let message = prose!(
        "counted {} once, as {} only repeated what another file holds.",
        count(restatements.len(), "run"),
        names(restating.iter().map(|&file| files[file].path.display().to_string())),
    );
    notes.push(Note::new("duplicate_runs", message));
    for (index, file) in files.iter_mut().enumerate() {
        let mut runs = 0..;
        file.entries.retain(|_| !restatements.contains_key(&(index, runs.next().unwrap_or(0))));
    }
    files.retain(|file| !file.entries.is_empty());
}

/// Each run that restates another, with that other.
fn find(files: &[File]) -> HashMap<Place, Place> {
    let mut order: Vec<usize> = (0..files.len()).collect();
    // The fullest and most precise account of a run comes first, and is the one that is kept.
    order.sort_by_cached_key(|&index| {
        let file = &files[index];
        let is_rounded = file.runs().flat_map(results).all(|x| x.resolution > 0.0);
        let fullest = file.runs().map(|run| run.observations.len()).max();
        (is_rounded, is_summary(file), std::cmp::Reverse(fullest), file.entries.len())
    });
    let mut kept = Index::default();
    let mut restatements = HashMap::new();
    for index in order {
        let file = &files[index];
        let mut claimed = HashSet::new();
        let mut own = Vec::new();
        for (number, run) in file.runs().enumerate() {
            let original = kept.near(run).find(|place| {
                let (other_file, other) = (&files[place.0], &files[place.0].entries[place.1].run);
                // Two logs, or two copies of one file, are the user's own claim of two runs.
                let is_other_account = other.format != run.format
                    || is_summary(file) != is_summary(other_file)
                    || file.entries.len() != other_file.entries.len()
                        && results(run).any(|x| x.resolution == 0.0);
                is_other_account && !claimed.contains(place) && agree(run, other)
            });
            match original {
                Some(place) => {
                    claimed.insert(place);
                    restatements.insert((index, number), place);
                }
                None => own.push((run, (index, number))),
            }
        }
        own.into_iter().for_each(|(run, place)| kept.insert(run, place));
    }
    restatements
}

fn is_summary(file: &File) -> bool {
    file.path
        .file_name()
        .is_some_and(|name| name.to_string_lossy().to_lowercase().contains("summary"))
}

/// The numbers that differ from run to run.
fn results(run: &Run) -> impl Iterator<Item = &Observation> {
    run.observations.iter().filter(|x| {
        let kind = catalogue::lookup(&x.metric).map(|metric| metric.kind);
        x.value.is_some_and(|value| value > 0.0)
            && !matches!(kind, None | Some(Kind::Context | Kind::Share))
    })
}

fn tolerance(x: &Observation) -> f64 {
    0.501 * x.resolution + 1e-9 * x.value.unwrap_or(0.0)
}

/// Whether two runs have results in common, and agree on each to within its printing.
fn agree(a: &Run, b: &Run) -> bool {
    let same_workload = a.benchmark == b.benchmark
        && a.params.iter().all(|(key, value)| b.params.get(key).is_none_or(|other| other == value));
    let mut shared = results(a)
        .filter_map(|x| {
            Some((x, results(b).find(|y| (&y.metric, &y.stat) == (&x.metric, &x.stat))?))
        })
        .peekable();
    same_workload
        && shared.peek().is_some()
        && shared.all(|(x, y)| {
            x.value.zip(y.value).is_some_and(|(u, v)| (u - v).abs() <= tolerance(x) + tolerance(y))
        })
}

/// Runs by the value of each result, so that finding a twin does not take a look at every run.
#[derive(Default)]
struct Index<'a>(HashMap<(&'a str, &'a str), Values>);

#[derive(Default)]
struct Values {
    /// Positive floats sort as their bits do.
    by_bits: BTreeSet<(u64, Place)>,
    widest_tolerance: f64,
}

impl<'a> Index<'a> {
    fn insert(&mut self, run: &'a Run, place: Place) {
        for x in results(run) {
            let values = self.0.entry((&x.metric, &x.stat)).or_default();
            values.by_bits.insert((x.value.unwrap_or(0.0).to_bits(), place));
            values.widest_tolerance = values.widest_tolerance.max(tolerance(x));
        }
    }

    /// The runs that agree with `run` on the result that tells runs apart best.
    fn near(&self, run: &'a Run) -> impl Iterator<Item = Place> {
        let known = results(run).filter_map(|x| {
            let values = self.0.get(&(x.metric.as_ref(), x.stat.as_ref()))?;
            Some((x.value?, tolerance(x) + values.widest_tolerance, values))
        });
        let anchor = known.min_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
        anchor.into_iter().flat_map(|(value, margin, values)| {
            let low = ((value - margin).max(0.0).to_bits(), (0, 0));
            let high = ((value + margin).to_bits(), (usize::MAX, usize::MAX));
            values.by_bits.range(low..=high).map(|&(_, place)| place)
        })
    }
}
