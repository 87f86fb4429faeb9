//! Two outputs in one text: a diff, or columns side by side. Each side is read from a
//! copy in which the other is blanked out, so positions stay true.

use crate::error::{Error, Fault};
use crate::outline::Meaning;
use crate::text::{Source, ahead, is_log_line, lines, offset_in};

/// Such layouts are pastes, and show themselves early.
const REACH: usize = 256 * 1024;
const MAX_LINE: usize = 600;

/// One variant's share of a text.
pub(crate) struct Side {
    pub name: String,
    pub text: String,
}

/// The sides of a text; none if it has an ordinary layout.
pub(crate) fn sides(source: &Source) -> Result<Vec<Side>, Error> {
    let start = ahead(source.text, 0, REACH);
    let rows: Vec<&str> = lines(start, 0..start.len())
        .map(|line| line.raw)
        .filter(|row| row.len() < MAX_LINE && !row.trim().is_empty())
        .collect();
    if let Some(signs) = [['-', '+'], ['<', '>']].into_iter().find(|&signs| is_diff(&rows, signs)) {
        return Ok(diff_sides(source.text, &rows, signs));
    }
    let Some(first) = rows
        .windows(2)
        .position(|pair| pair.iter().all(|row| (2..=8).contains(&column_starts(row).len())))
    else {
        return Ok(Vec::new());
    };
    let starts = column_starts(rows[first]);
    if let Some(row) = rows[first..]
        .iter()
        .find(|row| !matches!(column_starts(row), found if found.len() < 2 || found == starts))
    {
        let fault = Fault::Refused(
            "results stand side by side, in columns that do not line up; put one under the other, each below a heading",
        );
        return Err(fault.at(source.position(offset_in(source.text, row))));
    }
    Ok(column_sides(source.text, &rows[..first], &starts))
}

/// Whether an added line differs from a removed one just above it only in its numbers.
fn is_diff(rows: &[&str], [removed, added]: [char; 2]) -> bool {
    let skeleton = |row: &str| row[1..].chars().filter(|c| c.is_alphabetic()).collect::<String>();
    let is_figure = |row: &&str, sign: char| {
        row.starts_with(sign)
            && !row[1..].starts_with(sign)
            && row.contains(|c: char| c.is_ascii_digit())
    };
    rows.iter().enumerate().filter(|(_, row)| is_figure(row, added)).any(|(index, row)| {
        let words = skeleton(row);
        words.len() > 2
            && rows[index.saturating_sub(60)..index]
                .iter()
                .any(|above| is_figure(above, removed) && skeleton(above) == words)
    })
}

fn diff_sides(text: &str, rows: &[&str], signs: [char; 2]) -> Vec<Side> {
    let titled = |mark: &str| {
        rows.iter().find_map(|row| Meaning::of(row.strip_prefix(mark)?.split('\t').next()?).name)
    };
    let names = match (titled("--- "), titled("+++ ")) {
        (Some(old), Some(new)) if old != new && old.get(1..) != new.get(1..) => [old, new],
        _ => ["before", "after"].map(str::to_owned),
    };
    let side = |(name, [own, other]): (String, [char; 2])| {
        let keep = |row: &str| match row {
            _ if row.starts_with(other)
                || ["--- ", "+++ ", "@@ "].iter().any(|mark| row.starts_with(mark)) =>
            {
                String::new()
            }
            _ => row.strip_prefix(own).map_or_else(|| row.to_owned(), |rest| format!(" {rest}")),
        };
        Side { name, text: map_lines(text, keep) }
    };
    names.into_iter().zip([signs, [signs[1], signs[0]]]).map(side).collect()
}

/// Where, in characters, each copy of a line's first label starts.
fn column_starts(row: &str) -> Vec<usize> {
    let Some(colon) = row.find(':') else { return Vec::new() };
    let label = row[..=colon].trim_start_matches([' ', '|', '>']);
    if is_log_line(row)
        || row.contains("%|")
        || label.len() < 4
        || !label.starts_with(char::is_alphanumeric)
        || !label.contains(char::is_alphabetic)
    {
        return Vec::new();
    }
    let is_column = |&(at, _): &(usize, &str)| {
        at <= colon
            || row[..at].ends_with("  ")
            || row[..at].trim_end_matches(' ').ends_with(['\t', '|'])
    };
    row.match_indices(label).filter(is_column).map(|(at, _)| row[..at].chars().count()).collect()
}

fn column_sides(text: &str, above: &[&str], starts: &[usize]) -> Vec<Side> {
    let header = above.iter().rev().find(|row| {
        row.contains(char::is_alphanumeric) && !row.contains("====") && !row.contains("```")
    });
    let titles =
        header.into_iter().flat_map(|row| row.split(['\t', '|'])).flat_map(|part| part.split("  "));
    let mut names: Vec<String> = titles
        .filter(|title| !title.trim().is_empty())
        .filter_map(|title| Meaning::of(title).name)
        .collect();
    names.dedup();
    let header = header.filter(|_| names.len() == starts.len());
    if header.is_none() {
        names = (1..=starts.len()).map(|number| format!("column {number}")).collect();
    }
    let side = |(index, name): (usize, String)| {
        let columns = if index == 0 { 0 } else { starts[index] }
            ..starts.get(index + 1).copied().unwrap_or(usize::MAX);
        let keep = |row: &str| match row {
            _ if header == Some(&row) => String::new(),
            _ => row
                .chars()
                .enumerate()
                .map(|(at, c)| if columns.contains(&at) { c } else { ' ' })
                .collect(),
        };
        Side { name, text: map_lines(text, keep) }
    };
    names.into_iter().enumerate().map(side).collect()
}

fn map_lines(text: &str, keep: impl Fn(&str) -> String) -> String {
    text.split('\n').map(keep).collect::<Vec<_>>().join("\n")
}
