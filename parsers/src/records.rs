//! Finds JSON in a text, be it the whole file, one record a line, an array that was never
//! closed or a block in a paste, and offers each record to the JSON formats.

use std::iter;
use std::ops::Range;

use foldhash::HashSet;

use crate::error::{Error, Fault};
use crate::findings::Findings;
use crate::formats::{FORMATS, Reader};
use crate::json::{self, Failure, Value};
use crate::outline::Meaning;
use crate::text::{ahead, behind, is_among, line_start, offset_in, wrapper_len};

/// How deep a known result may lie inside a script's own JSON.
const WRAPPING_DEPTH: usize = 4;

/// Keys that say where text came from, not what ran.
const STREAMS: &str = "stdout stderr log text output message msg content body command cmd error";

/// A value at the top level, or an item of an array there.
pub(crate) struct Record<'a> {
    pub value: Value<'a>,
    pub span: Range<usize>,
}

/// Reads the records of known formats from all unclaimed text.
pub(crate) fn read(findings: &mut Findings) -> Result<(), Error> {
    let text = findings.text();
    let (mut result_keys, mut broken) = (HashSet::default(), Vec::new());
    let mut previous_end = 0;
    let records = |gap: Range<usize>| iter::repeat(gap.end).zip(Records::new(text, gap));
    for (end, record) in findings.gaps().into_iter().flat_map(records) {
        match record {
            Ok(Record { value, span }) if offer(&value, findings, 0)? => {
                result_keys.extend(first_key(text, span.start));
                note_headless(previous_end..span.start, &value, findings);
                previous_end = span.end;
                findings.claim(span);
            }
            Ok(Record { value, span }) => {
                note_quotations(&value, &Meaning::default(), span.end, findings)
            }
            // A user's format has claimed part of it.
            Err(Broken { failure: (Fault::JsonCut, _), .. }) if end < text.len() => {}
            Err(fault) => broken.push(fault),
        }
    }
    broken.into_iter().try_for_each(|broken| report(broken, &result_keys, findings))
}

/// Notes a line just above a result that ends as the result does, but has lost its start.
fn note_headless(gap: Range<usize>, result: &Value, findings: &mut Findings) {
    let text = findings.text();
    let above = text[gap].trim_ascii_end();
    let line = above.strip_suffix('}').and_then(|above| above.rsplit('\n').next());
    let Some((line, (key, _))) = line.zip(result.members().last()) else { return };
    if !line[wrapper_len(line)..].trim_start().starts_with(['{', '['])
        && line.contains(&format!("\"{key}\":"))
    {
        let message = "a JSON record has lost its start and was left out; copy the whole file";
        findings.note("truncated", message, None, offset_in(text, line));
    }
}

/// As much of an object's first key as there is, if it is in JSON's own quotes.
fn first_key(text: &str, start: usize) -> Option<&str> {
    let mut reader = json::Reader::new(text, start + 1);
    reader.eat(b'"').then(|| ahead(text, reader.at, 64).split('"').next())?
}

/// Broken JSON in a log is some other program's affair. If it is the file, or starts as
/// the results beside it do, a result would be lost.
fn report(
    broken: Broken,
    result_keys: &HashSet<&str>,
    findings: &mut Findings,
) -> Result<(), Error> {
    let Broken { start, failure: (fault, at) } = broken;
    let text = findings.text();
    let is_file =
        start < 4096 && text[..start].trim_start_matches(['[', ' ', '\t', '\r', '\n']).is_empty();
    let key = first_key(text, start);
    if let Some(end) = end_of_cut_record(text, start..at, result_keys)
        .filter(|_| !matches!(fault, Fault::TooDeep(_)))
    {
        return Err(findings.error(Fault::Json("the rest of this record before the next"), end));
    }
    if fault == Fault::JsonCut && !result_keys.is_empty() {
        let message = "the last JSON record is cut short and was left out; copy the whole file";
        findings.note("truncated", message, None, start);
        findings.claim_preamble(start..at);
    } else if key.is_some_and(|key| is_file || result_keys.contains(key))
        || is_file && matches!(fault, Fault::TooDeep(_))
    {
        return Err(findings.error(fault, at));
    } else if is_file {
        findings.excuse = Some(findings.error(fault, at));
    }
    Ok(())
}

/// Where a record breaks off, if what was read as its rest is another result.
fn end_of_cut_record(text: &str, read: Range<usize>, result_keys: &HashSet<&str>) -> Option<usize> {
    let own = first_key(text, read.start)?.lines().next().unwrap_or_default();
    let is_like = |key: &str| result_keys.contains(key) && key.starts_with(own);
    let reach = ahead(text, read.start + 1, read.len() + 1);
    let mut braces = memchr::memchr_iter(b'{', reach.as_bytes()).map(|at| read.start + 1 + at);
    let next = braces.find(|&at| first_key(text, at).is_some_and(is_like))?;
    Some(text[..next].trim_ascii_end().len())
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
    if findings.drafts.len() > first
        && let Some(meaning) = own_name(value)
    {
        findings.drafts[first..].iter_mut().for_each(|draft| meaning.enclose(draft));
    }
    Ok(is_claimed || !keyed.is_empty())
}

fn own_name(object: &Value) -> Option<Meaning> {
    let name = ["label", "variant", "name"].iter().find_map(|key| object.get(key)?.text())?;
    (name.len() <= 200).then(|| Meaning::of(name))
}

/// Notes the names of the strings that may hold console text: the label beside one, or
/// its key if other such strings stand beside it. None reaches past `end`.
fn note_quotations(value: &Value, outer: &Meaning, end: usize, findings: &mut Findings) {
    let is_quotation =
        |value: &Value| value.text().is_some_and(|text| text.contains(": ") && text.len() > 20);
    if is_quotation(value) {
        return findings.quotations.push((value.at..end, outer.clone()));
    }
    let may_hold_one = |value: &Value| {
        is_quotation(value) || value.members().any(|(_, inner)| is_quotation(inner))
    };
    let holders = value
        .members()
        .filter(|(key, value)| !is_among(STREAMS, key) && may_hold_one(value))
        .count();
    let own =
        value.members().any(|(_, member)| may_hold_one(member)).then(|| own_name(value)).flatten();
    let outer = own.as_ref().unwrap_or(outer);
    value.items().iter().for_each(|item| note_quotations(item, outer, end, findings));
    for (key, member) in value.members() {
        let keyed =
            (holders > 1 && key.len() <= 200 && !is_among(STREAMS, key) && may_hold_one(member))
                .then(|| Meaning::of(key));
        note_quotations(member, keyed.as_ref().unwrap_or(outer), end, findings);
    }
}

/// Gives runs that were read from a JSON string the name that the JSON has for it.
pub(crate) fn name_quoted_runs(findings: &mut Findings) {
    for draft in &mut findings.drafts {
        let started = findings.quotations.partition_point(|(span, _)| span.start <= draft.at);
        if let Some((_, meaning)) =
            findings.quotations[..started].last().filter(|(span, _)| span.contains(&draft.at))
        {
            meaning.enclose(draft);
        }
    }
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
