//! CSV with commas, semicolons or tabs, and columns that are aligned with spaces.
//! A header is a line of words with as many cells as the line of numbers under it.

use std::ops::Range;

use super::{Cell, MAX_COLUMNS, Table};
use crate::text::{Comma, is_log_line, lines, offset_in};

/// Two spaces stand for any longer run.
const DELIMITERS: [&str; 4] = ["\t", ";", ",", "  "];

pub(super) fn find(text: &str, range: Range<usize>) -> Vec<Table<'_>> {
    let rows = lines(text, range).filter_map(|line| {
        // A timestamp may be a prefix or the first cell, and a leading tab an empty one.
        let content = line.content();
        let is_cell = line.raw.starts_with('\t')
            || line.raw.starts_with(|c: char| c.is_ascii_digit()) && line.raw.contains('\t');
        let row = if is_cell { line.raw } else { content };
        content.contains(char::is_alphanumeric).then_some(row)
    });
    let mut rows = rows.peekable();
    let mut tables = Vec::new();
    while let Some(header) = rows.next() {
        let Some((mut table, delimiter)) = start(text, header, rows.peek().copied()) else {
            continue;
        };
        while let Some(row) = rows.peek().copied() {
            let cells = split(text, row, delimiter);
            let end = offset_in(text, row) + row.len();
            let is_last = text[end..].trim_start().is_empty();
            if is_last
                && row.contains(delimiter)
                && (cells.len() < table.header.len() || row.matches('"').count() % 2 == 1)
            {
                table.cut = Some(offset_in(text, row));
            } else if cells.len() == table.header.len() && !is_header(&cells) {
                table.rows.push(cells);
            } else {
                break;
            }
            table.span.end = end;
            rows.next();
        }
        table.settle_commas(delimiter == ";");
        tables.push(table);
    }
    tables
}

fn start<'a>(
    text: &'a str,
    header: &'a str,
    next: Option<&'a str>,
) -> Option<(Table<'a>, &'static str)> {
    let mut delimiters = DELIMITERS.into_iter().filter(|delimiter| header.contains(delimiter));
    if header.contains('|') || is_log_line(header) {
        return None;
    }
    delimiters.find_map(|delimiter| {
        let cells = split(text, header, delimiter);
        let is_pair = |cell: &Cell| cell.text.ends_with(':') || cell.text.contains(": ");
        let is_wide = cells.len() > 8 && delimiter != "  ";
        let has_data = |row: &'a str| {
            let row = split(text, row, delimiter);
            row.len() == cells.len() && row.iter().any(is_number)
                || is_wide && row.len() > 1 && row.len() < cells.len()
        };
        let fits = (2..=MAX_COLUMNS).contains(&cells.len())
            && is_header(&cells)
            && !cells
                .iter()
                .skip(usize::from(delimiter == "  " && cells.len() > 2))
                .take(8)
                .any(is_pair);
        let start = offset_in(text, header);
        (fits && next.map_or(is_wide, has_data))
            .then(|| (Table::new(cells, start..start + header.len()), delimiter))
    })
}

fn is_number(cell: &Cell) -> bool {
    cell.readings(Comma::Guess).is_some()
}

fn is_header(cells: &[Cell]) -> bool {
    let is_word = |cell: &Cell| cell.text.contains(char::is_alphabetic) && !cell.is_missing();
    !cells.iter().any(is_number)
        && cells.iter().filter(|cell| is_word(cell)).count() * 2 > cells.len()
}

/// Splits outside double quotes.
fn split<'a>(text: &str, row: &'a str, delimiter: &str) -> Vec<Cell<'a>> {
    let (mut cells, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, byte) in row.bytes().enumerate() {
        is_quoted ^= byte == b'"';
        if !is_quoted && at >= start && row.as_bytes()[at..].starts_with(delimiter.as_bytes()) {
            if delimiter != "  " || !row[start..at].trim_start().is_empty() {
                cells.push(Cell::new(text, &row[start..at]));
            }
            start = at + delimiter.len();
            if cells.len() > MAX_COLUMNS {
                break;
            }
        }
    }
    cells.push(Cell::new(text, &row[start..]));
    cells
}
