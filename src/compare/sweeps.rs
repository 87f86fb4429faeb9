//! Finds the workloads that differ only along one numeric parameter.

use std::collections::BTreeMap;

use bench_diff_parsers::Params;
use bench_diff_reports::Sweep;

use super::matching::Workload;
use super::shape::LOAD_KEYS;
use super::titles;

/// A workload belongs to the first of these along which it has company.
const AXES: [&str; 7] = [
    "concurrency",
    "request_rate",
    "input_tokens",
    "depth",
    "batch_size",
    "output_tokens",
    "requests",
];

pub(super) fn find(workloads: &[Workload]) -> Vec<Sweep> {
    let mut is_free = vec![true; workloads.len()];
    let mut sweeps = Vec::new();
    for axis in AXES {
        let mut groups: BTreeMap<String, Vec<(f64, usize)>> = BTreeMap::new();
        for (index, workload) in workloads.iter().enumerate().filter(|(index, _)| is_free[*index]) {
            let Some(level) = workload.shape.params.number(axis) else { continue };
            let mut title =
                titles::title(&workload.shape.benchmark, &shared_params(workload, axis));
            if !workload.distinction.is_empty() {
                title += &format!(", {}", workload.distinction);
            }
            groups.entry(title).or_default().push((level, index));
        }
        for (title, mut levels) in groups {
            levels.sort_by(|a, b| a.0.total_cmp(&b.0));
            if levels.len() > 1 && levels.windows(2).all(|pair| pair[0].0 < pair[1].0) {
                levels.iter().for_each(|&(_, index)| is_free[index] = false);
                sweeps.push(Sweep { axis: axis.to_owned(), title, levels });
            }
        }
    }
    sweeps.sort_by_key(|sweep| sweep.levels.iter().map(|level| level.1).min());
    sweeps
}

/// The parameters that the levels of a sweep have in common.
pub(super) fn shared_params(workload: &Workload, axis: &str) -> Params {
    let mut params = Params::clone(&workload.shape.params);
    params.remove(axis);
    if LOAD_KEYS.contains(&axis) {
        // A sweep sends more requests at a higher load.
        params.remove("requests");
    }
    params
}
