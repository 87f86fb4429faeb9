//! Tables of any make, as a header and rows of positioned cells, offered to the formats.

mod cell;
mod columns;
mod delimited;
pub(crate) mod generic;
mod pipes;

use std::borrow::Cow;
use std::ops::Range;

use crate::error::Error;
use crate::findings::Findings;
use crate::formats::{FORMATS, Reader};
use crate::json::{Kind, Value};
use crate::text::{Comma, Number};
pub(crate) use cell::Cell;

/// A wider table is no table of results, and would make looking up columns slow.
const MAX_COLUMNS: usize = 500;

#[derive(Debug, Clone)]
pub(crate) struct Table<'a> {
    pub header: Vec<Cell<'a>>,
    /// Each as long as the header.
    pub rows: Vec<Vec<Cell<'a>>>,
    pub span: Range<usize>,
    pub comma: Comma,
    /// Where a row that the input ends in starts. It is not among the rows.
    cut: Option<usize>,
    /// Whether nothing shows if `1,234` has a decimal comma.
    is_ambiguous: bool,
}

impl<'a> Table<'a> {
    fn new(header: Vec<Cell<'a>>, span: Range<usize>) -> Self {
        Self { header, rows: Vec::new(), span, comma: Comma::Guess, cut: None, is_ambiguous: false }
    }

    /// Decides what commas mean. `is_likely` is whether to take them as decimal in doubt.
    fn settle_commas(&mut self, is_likely: bool) {
        let cells = || self.rows.iter().flatten().map(|cell| cell.text);
        let shown = Comma::shown_by(cells());
        self.is_ambiguous = shown.is_none() && is_likely && cells().any(Comma::matters_to);
        self.comma = shown.unwrap_or(if is_likely { Comma::Decimal } else { Comma::Guess });
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| cell.is(name))
    }

    /// A row as a JSON object, for tools that write the same keys to CSV and JSON.
    pub fn record(&self, row: &[Cell<'a>]) -> Value<'a> {
        let value = |cell: &Cell<'a>| {
            let is_quantity = cell.text.contains([',', '.']);
            let kind = match Number::whole(cell.text, self.comma).filter(|_| {
                is_quantity || !matches!(crate::Scalar::read(cell.text), crate::Scalar::Text(_))
            }) {
                Some(number) => Kind::Number(number),
                None if cell.text.is_empty() => Kind::Null,
                None => Kind::String(Cow::Borrowed(cell.text)),
            };
            Value { at: cell.at, kind }
        };
        let members =
            self.header.iter().zip(row).map(|(key, cell)| (Cow::Borrowed(key.text), value(cell)));
        Value { at: row[0].at, kind: Kind::Object(members.collect()) }
    }

    fn claim(&self, findings: &mut Findings) {
        findings.claim(self.span.clone());
        if let Some(at) = self.cut {
            findings.note(
                "truncated",
                "a table's last row is cut short and was left out; copy the whole table",
                None,
                at,
            );
        }
        if self.is_ambiguous {
            let message = "numbers such as 1,234 or 1.234 could be read two ways; as semicolons separate \
                           the cells, the comma was taken as the decimal mark. If it is not, save the table with commas between cells";
            findings.note("ambiguous_number", message, None, self.span.start);
        }
    }
}

/// The tables with bars between their cells, in unclaimed text.
pub(crate) fn with_bars<'a>(findings: &mut Findings<'a>) -> Vec<Table<'a>> {
    let text = findings.text();
    findings.gaps().into_iter().flat_map(|gap| pipes::find(text, gap)).collect()
}

/// The tables with commas, semicolons, tabs or runs of spaces between their cells, in unclaimed text.
pub(crate) fn with_delimiters<'a>(findings: &mut Findings<'a>) -> Vec<Table<'a>> {
    let text = findings.text();
    findings.gaps().into_iter().flat_map(|gap| delimited::find(text, gap)).collect()
}

/// Offers each table to the tools' formats, and gives back those that none claimed.
pub(crate) fn offer<'a>(
    tables: Vec<Table<'a>>,
    findings: &mut Findings<'a>,
) -> Result<Vec<Table<'a>>, Error> {
    let mut unclaimed = Vec::new();
    'tables: for table in tables {
        for format in FORMATS {
            if let Reader::Table(read) = format.reader
                && read(&table, findings)?
            {
                table.claim(findings);
                continue 'tables;
            }
        }
        unclaimed.push(table);
    }
    Ok(unclaimed)
}
