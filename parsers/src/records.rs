//! Finds JSON in a text, be it the whole file, one record a line, an array that was never
//! closed or a block in a paste, and offers each record to the JSON formats.

use std::ops::Range;

use crate::error::{Error, Fault};
use crate::findings::Findings;
use crate::formats::{FORMATS, Reader};
use crate::json::{self, Failure, Value};
use crate::outline::Meaning;
use crate::text::{ahead, behind, line_start, wrapper_len};

/// How deep a known result may lie inside a script's own JSON.
const WRAPPING_DEPTH: usize = 4;

/// A value at the top level, or an item of an array there.
pub(crate) struct Record<'a> {
    pub value: Value<'a>,
    pub span: Range<usize>,
}

/// Reads the records of known formats from all unclaimed text.
pub(crate) fn read(findings: &mut Findings) -> Result<(), Error> {
    let mut is_after_result = false;
    for gap in findings.gaps() {
        for record in Records::new(findings.text(), gap) {
            match record {
                Ok(Record { value, span }) => {
                    is_after_result = offer(&value, findings, 0)?;
                    if is_after_result {
                        findings.claim(span);
                    }
                }
                Err(broken) => report(broken, is_after_result, findings)?,
            }
        }
    }
    Ok(())
}

/// Broken JSON in a log is some other program's affair. Among results, it would lose one.
fn report(broken: Broken, is_after_result: bool, findings: &mut Findings) -> Result<(), Error> {
    let Broken { start, failure: (fault, at) } = broken;
    let text = findings.text();
    let is_whole_file = || {
        start < 4096 && text[..start].trim_start_matches(['[', ' ', '\t', '\r', '\n']).is_empty()
    };
    let is_strict = ahead(text, start + 1, 200).trim_ascii_start().starts_with('"');
    match fault {
        Fault::JsonCut if is_after_result => {
            let message = "the last JSON record is cut short and was left out; copy the whole file";
            findings.note("truncated", message, None, start);
            findings.claim_preamble(start..at);
        }
        _ if is_after_result && is_strict => return Err(findings.error(fault, at)),
        Fault::TooDeep(_) if is_whole_file() => return Err(findings.error(fault, at)),
        _ if is_whole_file() && findings.excuse.is_none() => {
            findings.excuse = Some(findings.error(fault, at))
        }
        _ => {}
    }
    Ok(())
}

/// Whether a format claimed the value, or something inside it.
fn offer(value: &Value, findings: &mut Findings, depth: usize) -> Result<bool, Error> {
    if value.members().next().is_some() {
        for format in FORMATS {
            if let Reader::Json(read) = format.reader
                && read(value, findings)?
            {
                return Ok(true);
            }
        }
    }
    if depth == WRAPPING_DEPTH {
        return Ok(false);
    }
    let first = findings.drafts.len();
    let mut is_claimed = false;
    for item in value.items() {
        is_claimed |= offer(item, findings, depth + 1)?;
    }
    let mut keyed = Vec::new();
    for (key, member) in value.members() {
        let from = findings.drafts.len();
        if offer(member, findings, depth + 1)? {
            keyed.push((key, from..findings.drafts.len()));
        }
    }
    if keyed.len() > 1 {
        for (key, runs) in &keyed {
            let meaning = Meaning::of(key);
            findings.drafts[runs.clone()].iter_mut().for_each(|draft| meaning.enclose(draft));
        }
    }
    if let Some(name) = ["label", "variant", "name"].iter().find_map(|key| value.text_at(key)) {
        let meaning = Meaning::of(&name);
        findings.drafts[first..].iter_mut().for_each(|draft| meaning.enclose(draft));
    }
    Ok(is_claimed || !keyed.is_empty())
}

/// JSON that starts at `start` and could not be read.
pub(crate) struct Broken {
    start: usize,
    failure: Failure,
}

/// The records in a range of a text.
pub(crate) struct Records<'a> {
    text: &'a str,
    /// Where the last record ended.
    at: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, range: Range<usize>) -> Self {
        Self { text: &text[..range.end], at: range.start }
    }

    /// An opening bracket that starts a line, or follows a record or a code fence.
    fn next_start(&self) -> Option<usize> {
        let rest = &self.text[self.at..];
        if self.at == 0 && rest.trim_ascii_start().starts_with("[[") {
            return rest.find('[');
        }
        memchr::memchr_iter(b'{', rest.as_bytes()).map(|at| self.at + at).find(|&at| {
            let is_key_next =
                json::Reader::new(self.text, at + 1).peek().is_none_or(|b| b == b'"' || b == b'\'');
            let is_word_next = || {
                ahead(self.text, at + 1, 200).trim_ascii_start().starts_with(char::is_alphabetic)
            };
            (is_key_next || at == 0 && is_word_next()) && self.is_start(at)
        })
    }

    fn is_start(&self, at: usize) -> bool {
        let before = behind(self.text, at, (at - self.at).min(200));
        let from = line_start(self.text, at, before.len()).unwrap_or(at - before.len());
        let line = &self.text[from..at];
        let lead = line[wrapper_len(line)..].trim_matches(['[', ']', ',', ' ', '\t']);
        lead.is_empty() || lead.ends_with("```") || lead.ends_with("```json")
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Broken>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.next_start()?;
        let mut reader = json::Reader::new(self.text, start);
        Some(match reader.value() {
            Ok(value) => {
                self.at = reader.at;
                Ok(Record { value, span: start..reader.at })
            }
            Err(failure) => {
                // Going on from the fault keeps the search linear.
                self.at = self.text.ceil_char_boundary(failure.1.max(start + 1));
                Err(Broken { start, failure })
            }
        })
    }
}
