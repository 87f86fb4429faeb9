//! Small decisions of layout and wording that Markdown, the page and the charts share.

use std::collections::{HashMap, HashSet};

use crate::number::Scale;
use crate::{Comparison, Prose, Reason, Report, Series, Span, Verdict, name};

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
    let noun = if first == (1, 1) { "run" } else { "runs" };
    counts.all(|other| other == first).then(|| format!("{} v {} {noun}", first.0, first.1))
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

impl Scale {
    /// "median TPOT (ms)".
    pub(crate) fn after(self, title: &str) -> String {
        if self.symbol.is_empty() { title.to_owned() } else { format!("{title} ({})", self.symbol) }
    }
}

/// Fits sentences to outputs that set names apart, as code.
pub(crate) struct Phrasing {
    /// The titles of series and workloads, in lower case, that are plain words.
    plain_titles: HashSet<String>,
}

impl Phrasing {
    pub(crate) fn new(report: &Report) -> Self {
        let series = report.series.iter().map(|series| &*series.title);
        let workloads = report.workloads.iter().flat_map(|work| [&*work.title, &*work.short_title]);
        let is_plain = |title: &&str| {
            title.starts_with(char::is_alphabetic)
                && title.chars().all(|c| c.is_alphanumeric() || " ,.=/-".contains(c))
        };
        let mut plain_titles: HashSet<_> =
            series.chain(workloads).filter(is_plain).map(str::to_lowercase).collect();
        for variant in &report.variants {
            plain_titles.remove(&variant.name.to_lowercase());
        }
        Self { plain_titles }
    }

    /// Starts with a capital, and reads titles as words so that the variants' names stand out.
    pub(crate) fn of(&self, prose: &Prose) -> Prose {
        let stretch = |span| match span {
            Span::Name(text) if !self.plain_titles.contains(&text.to_lowercase()) => name(text),
            Span::Name(text) | Span::Words(text) => text.to_owned(),
        };
        let mut marked: String = prose.spans().map(stretch).collect();
        let first_word = marked.split(' ').next().unwrap_or_default();
        if !first_word.is_empty() && first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            marked[..1].make_ascii_uppercase();
        }
        Prose::from(marked)
    }
}

impl Series {
    /// Why a variant's value is not to be trusted, if it has one all the same.
    pub(crate) fn doubt(&self, variant: usize) -> Option<&'static str> {
        self.side(variant).filter(|side| side.summary.value.is_some())?.caveat
    }

    /// "48.2% (stale)".
    pub(crate) fn value_with_doubt(&self, variant: usize) -> String {
        match self.doubt(variant) {
            Some(doubt) => format!("{} ({doubt})", self.value_text(variant)),
            None => self.value_text(variant),
        }
    }

    /// The same as its value's text, for a column whose heading has the unit.
    pub(crate) fn value_digits(&self, variant: usize) -> String {
        let digits = self.value(variant).map(|value| Scale::of(self).digits(value));
        digits.unwrap_or_else(|| self.value_text(variant))
    }

    /// What a matrix says below a variant's value: its change and mark, or why it has none.
    pub(crate) fn remark(&self, variant: usize) -> String {
        let row = self.comparison(variant).filter(|row| row.reason() != Some(Reason::Missing));
        let row = row.filter(|_| self.value(variant).is_some());
        match (self.doubt(variant), row) {
            (Some(doubt), _) => doubt.to_owned(),
            (None, Some(row)) if row.verdict.is_judged() => {
                format!("{} {}", row.change_text(), row.verdict.mark()).trim_end().to_owned()
            }
            (None, Some(_)) => "not judged".to_owned(),
            (None, None) => String::new(),
        }
    }
}

impl Report {
    /// The warnings, or the other notes: one of each kind before a second of any,
    /// so that folding a long list hides only more of the same.
    pub(crate) fn messages(&self, warnings: bool) -> impl Iterator<Item = &Prose> {
        let mut counts = HashMap::new();
        let wanted = self.diagnostics.iter().filter(|note| note.warning == warnings);
        let mut numbered: Vec<_> = wanted
            .map(|note| {
                (*counts.entry(note.code).and_modify(|count| *count += 1).or_insert(0), note)
            })
            .collect();
        numbered.sort_by_key(|(number, _)| *number);
        numbered.into_iter().map(|(_, note)| &note.message)
    }

    /// The baseline and the candidate, if every row compares the same two.
    pub(crate) fn only_pair(&self) -> Option<[usize; 2]> {
        let mut pairs =
            self.comparisons().map(|(_, row)| [row.baseline.variant, row.candidate.variant]);
        let first = pairs.next()?;
        pairs.all(|pair| pair == first).then_some(first)
    }
}
