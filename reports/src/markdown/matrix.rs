//! A suite as a table of variants by workload, with its findings.

use super::document::{Document, Priority};
use super::text::{Align, code, sentence, table_head, table_row, title};
use crate::{Ranking, Report, Suite};

/// More would make a comment scroll sideways.
const COLUMNS_PER_TABLE: usize = 7;
/// The rows of a suite's first table that are kept ahead of the regressions.
const OVERVIEW_ROWS: usize = 16;

const KEY: &str = "<sub>▲ improved, △ likely improved, ▼ regressed, ▽ likely regressed. \
    An unmarked change may be noise. Bold is the best value.</sub>\n\n";

pub(super) fn add(document: &mut Document, report: &Report, suite: &Suite) {
    let tables = suite.columns.len().div_ceil(COLUMNS_PER_TABLE).max(1);
    let width = suite.columns.len().div_ceil(tables).max(1);
    document.framed(String::new(), KEY, |document| {
        for (page, columns) in suite.columns.chunks(width).enumerate() {
            document.framed(head(report, columns), "\n", |table| {
                for (place, &variant) in suite.variants.iter().enumerate() {
                    let overview = page == 0 && place < OVERVIEW_ROWS;
                    let priority =
                        if overview { Priority::Overview } else { Priority::HeadlineOpen };
                    let mut cells = vec![code(&report.variants[variant].name)];
                    cells.extend(columns.iter().map(|column| cell(report, column, variant)));
                    table.row(priority, table_row(cells));
                }
            });
        }
    });
    document.list("", suite.findings.iter().map(sentence));
}

fn head(report: &Report, columns: &[Ranking]) -> String {
    let mut headings = vec![("Variant".to_owned(), Align::Left)];
    headings.extend(columns.iter().map(|column| {
        let series = &report.series[column.series];
        let workload = &report.workloads[series.workload].short_title;
        (format!("{}<br>{}", title(workload), title(&series.title)), Align::Right)
    }));
    table_head(&headings)
}

fn cell(report: &Report, column: &Ranking, variant: usize) -> String {
    let series = &report.series[column.series];
    let mut cell = series.value_text(variant);
    if column.leader == Some(variant) {
        cell = format!("**{cell}**");
    }
    if let Some(row) = series.comparison(variant).filter(|row| row.change.is_some()) {
        let below = match row.reason() {
            Some(reason) => reason.words().to_owned(),
            None => format!("{} {}", row.change_text(), row.verdict.mark()),
        };
        cell += &format!("<br>{}", below.trim_end());
    }
    cell
}
