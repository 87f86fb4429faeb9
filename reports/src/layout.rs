//! Small decisions of layout and wording that Markdown, the page and the charts share.

use crate::{Comparison, Report, Verdict};

/// "1 row", "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "3 v 3 runs", if that holds for every row that has two sides.
pub(crate) fn shared_run_counts<'a>(rows: impl Iterator<Item = &'a Comparison>) -> Option<String> {
    let mut counts = rows
        .map(|row| (row.baseline.runs, row.candidate.runs))
        .filter(|&(baseline, candidate)| baseline > 0 && candidate > 0);
    let first = counts.next()?;
    counts.all(|other| other == first).then(|| format!("{} v {}", first.0, counted(first.1, "run")))
}

/// Orders rows by how much a reader needs to see them, the worst first.
pub(crate) fn gravity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Regressed => 0,
        Verdict::LikelyRegressed => 1,
        Verdict::Improved => 2,
        Verdict::LikelyImproved => 3,
        Verdict::Inconclusive => 4,
        Verdict::Unchanged => 5,
        Verdict::NotJudged(_) => 6,
    }
}

impl Report {
    /// The baseline and the candidate, if every row compares the same two.
    pub(crate) fn only_pair(&self) -> Option<[usize; 2]> {
        let mut pairs =
            self.comparisons().map(|(_, row)| [row.baseline.variant, row.candidate.variant]);
        let first = pairs.next()?;
        pairs.all(|pair| pair == first).then_some(first)
    }
}
