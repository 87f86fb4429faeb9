//! From a file's text to its document: who may claim text, and in what order.

use std::ops::Range;

use crate::console::Console;
use crate::error::{Error, Fault};
use crate::findings::Findings;
use crate::outline::Outline;
use crate::text::{Source, clean};
use crate::{CustomFormat, Document, records};

/// Reads every result in a file's text. The document has at least one run, and its
/// positions refer to the text as it was given.
pub fn parse(text: String, custom: &[CustomFormat]) -> Result<Document, Error> {
    read(&Source::new(&clean(text)), custom).0
}

/// The document, and the stretches of text that nothing claimed.
pub(crate) fn read(
    source: &Source,
    custom: &[CustomFormat],
) -> (Result<Document, Error>, Vec<Range<usize>>) {
    let mut findings = Findings::new(source);
    let result = find(&mut findings, custom);
    let gaps = findings.gaps();
    (result.and_then(|()| findings.into_document()), gaps)
}

fn find(findings: &mut Findings, custom: &[CustomFormat]) -> Result<(), Error> {
    if findings.text().trim_start().is_empty() {
        return Err(Fault::Empty.into());
    }
    for format in custom {
        format.read(findings);
    }
    records::read(findings)?;
    let console = Console::read(findings);
    let outline = Outline::of(findings);
    console.finish(findings, &outline);
    findings.drafts.sort_by_key(|draft| draft.at);
    outline.apply(&mut findings.drafts);
    Ok(())
}
