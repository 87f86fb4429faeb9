//! How charts name and mark the parts of a report.

use std::collections::BTreeSet;

use super::axis::Axis;
use super::figure::Key;
use super::palette::Marker;
use crate::number::{self, Scale};
use crate::{Better, Point, Report, Series, Side};

/// The baseline is always the grey circle.
pub(super) fn marker(report: &Report, variant: usize) -> Marker {
    Marker::nth(match report.baseline {
        Some(baseline) if variant == baseline => 0,
        Some(baseline) if variant > baseline => variant,
        _ => variant + 1,
    })
}

pub(super) fn variant_keys(report: &Report, variants: &BTreeSet<usize>) -> Vec<(Key, String)> {
    let key = |&variant: &usize| {
        (Key::Marker(marker(report, variant)), report.variants[variant].name.clone())
    };
    variants.iter().map(key).collect()
}

/// A legend's entry for what hollow markers mean.
pub(super) fn hollow_key(meaning: &str) -> (Key, String) {
    (Key::Marker(Marker::nth(0).hollow_if(true)), format!("hollow: {meaning}"))
}

/// "median TPOT (ms)".
pub(super) fn with_unit(title: &str, scale: Scale) -> String {
    if scale.symbol.is_empty() { title.to_owned() } else { format!("{title} ({})", scale.symbol) }
}

/// "median TPOT (ms), log scale".
pub(super) fn axis_title(title: &str, scale: Scale, axis: &Axis) -> String {
    with_unit(title, scale) + if axis.is_log { ", log scale" } else { "" }
}

/// "serving at 1/s · lower is better". Either part may be missing.
pub(super) fn with_direction(caption: &str, better: Option<Better>) -> String {
    let direction = match better {
        Some(Better::Higher) => "higher is better",
        Some(Better::Lower) => "lower is better",
        None => return caption.to_owned(),
    };
    if caption.is_empty() { direction.to_owned() } else { format!("{caption} · {direction}") }
}

/// For the value of one variant: what it is, and the runs that it rests on.
pub(super) fn side_tooltip(report: &Report, series: &Series, side: &Side) -> Vec<String> {
    const MOST_RUNS: usize = 5;
    let variant = side.summary.variant;
    let caveat = side.caveat.map(|caveat| format!(" ({caveat})")).unwrap_or_default();
    let mut lines = vec![
        report.variants[variant].name.clone(),
        report.workloads[series.workload].title.clone(),
        format!("{}: {}{caveat}", series.title, series.value_text(variant)),
    ];
    lines.extend(side.points.iter().take(MOST_RUNS).map(|point| origin(report, point)));
    if side.points.len() > MOST_RUNS {
        lines.push(format!("and {} more", side.points.len() - MOST_RUNS));
    }
    lines
}

/// For the value of one run.
pub(super) fn point_tooltip(report: &Report, series: &Series, point: &Point) -> Vec<String> {
    vec![
        report.variants[report.runs[point.run as usize].variant].name.clone(),
        format!("{}: {}", series.title, number::value(series.unit, point.value)),
        origin(report, point),
    ]
}

/// "run 1, a.txt:12, set aside: cold".
fn origin(report: &Report, point: &Point) -> String {
    let run = &report.runs[point.run as usize];
    let place = format!("run {}, {}:{}", run.repeat + 1, run.source, run.line);
    match (point.kept, run.set_aside) {
        (true, _) => place,
        (false, Some(reason)) => format!("{place}, set aside: {reason}"),
        (false, None) => format!("{place}, set aside"),
    }
}
