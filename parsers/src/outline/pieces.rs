//! Splits collapsed text where its line breaks probably were.

use super::heading::{commit, side_in_brackets};
use crate::text::{ahead, offset_in, wrapper_len};

pub(super) struct Pieces<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Pieces<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = &self.text[self.at..];
        let rest = rest[wrapper_len(rest)..].trim_ascii_start();
        let mut words = rest.split_ascii_whitespace();
        let first = words.next()?;
        let end_of = |word: &str| offset_in(rest, word) + word.len();
        let mut end = end_of(first);
        let near = ahead(rest, 0, 200);
        let closed_by = |open: usize, close: &str| {
            near.get(open..)?.find(close).map(|at| open + at + close.len())
        };
        if let Some(hash) = commit(rest) {
            end = end_of(hash);
            end = side_in_brackets(&rest[end..]).map_or(end, |side| end_of(side) + 1);
        } else if let Some(closed) = match first.as_bytes() {
            [b'*', b'*', ..] => closed_by(2, "**"),
            [b'<', ..] if first.contains("<summary") => closed_by(0, "</summary>"),
            [b'-', b'-', b'-', ..] | [b'=', b'=', ..] if !first.contains(char::is_alphanumeric) => {
                closed_by(first.len(), &first[..2])
                    .map(|at| rest.len() - rest[at..].trim_start_matches(['-', '=']).len())
            }
            _ => None,
        } {
            end = closed;
        } else if !first.starts_with("```") && !ends_piece(first) {
            for word in words.take_while(|word| !starts_piece(&rest[offset_in(rest, word)..])) {
                end = end_of(word);
                if ends_piece(word) {
                    break;
                }
            }
        }
        self.at = offset_in(self.text, rest) + end;
        Some(&rest[..end])
    }
}

fn starts_piece(text: &str) -> bool {
    match text.as_bytes() {
        [b'#', b'#' | b' ', ..]
        | [b'*', b'*', ..]
        | [b'`', b'`', b'`', ..]
        | [b'<', b'/' | b'a'..=b'z', ..] => true,
        [b'-', b'-', b'-', ..] | [b'=', b'=', ..] => true,
        [b'C' | b'c', ..] => commit(text).is_some(),
        [b'0'..=b'9' | b'(' | b'[', ..] => wrapper_len(ahead(text, 0, 120)) > 0,
        [b'I' | b'W' | b't', ..] => {
            ["INFO", "WARNING", "tip:"].iter().any(|start| text.starts_with(start))
        }
        _ => false,
    }
}

fn ends_piece(word: &str) -> bool {
    word.ends_with([':', '.', '>', '。']) || word.ends_with(".txt") || word.ends_with(".log")
}
