//! Every fixture gives the rows that are stored beside it.
//!
//! `UPDATE_ROWS=1 cargo test -p bench-diff-parsers fixtures` rewrites them.

use std::fs;
use std::path::PathBuf;

use crate::rows::{fixtures, listing, read_bytes};

/// Every input under `fixtures/<format>/` and `fixtures/pastes/`.
pub fn inputs() -> Vec<PathBuf> {
    let folders = bench_diff_parsers::formats().map(|format| format.id).chain(["pastes"]);
    let entries = folders.filter_map(|folder| fs::read_dir(fixtures().join(folder)).ok()).flatten();
    let mut inputs: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    inputs.retain(|path| {
        path.is_file() && path.extension().is_none_or(|extension| extension != "rows")
    });
    inputs.sort();
    inputs
}

#[test]
fn fixtures_give_their_stored_rows() {
    for input in inputs() {
        let rows = match read_bytes(&fs::read(&input).unwrap()) {
            Ok(document) => listing(&document, true),
            Err(error) => format!("error: {error}\n"),
        };
        let stored = input.with_extension("rows");
        if std::env::var_os("UPDATE_ROWS").is_some() {
            fs::write(&stored, &rows).unwrap();
        }
        assert_eq!(rows, fs::read_to_string(&stored).unwrap_or_default(), "{}", input.display());
    }
}

#[test]
fn every_format_has_a_fixture_that_it_claims() {
    for format in bench_diff_parsers::formats() {
        let mut own = inputs()
            .into_iter()
            .filter(|path| path.parent().unwrap().ends_with(format.id))
            .peekable();
        assert!(own.peek().is_some(), "{} has no fixture", format.id);
        for path in own {
            let document = read_bytes(&fs::read(&path).unwrap()).unwrap();
            assert!(document.runs.iter().any(|run| run.format == format.id), "{}", path.display());
            assert_eq!(document.guessed, format.id.starts_with("fallback"));
            assert!(
                !listing(&document, true).contains("not-a-real-key"),
                "{} keeps a secret",
                path.display()
            );
        }
    }
}
