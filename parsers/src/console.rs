//! One pass over console text that calls each format's reader where one of its anchors stands.
//!
//! Anchors are single lower-case words, so neither line breaks, spacing nor letter case
//! matter, and a long log with few results costs little more than the search.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::error::{Error, Fault};
use crate::findings::Findings;
use crate::formats::preamble::Preamble;
use crate::formats::{AUXILIARIES, FORMATS, Reader};
use crate::outline::Outline;

/// How much text is lower-cased and searched at a time.
const CHUNK: usize = 16 * 1024;
/// No anchor is longer, so chunks that overlap by this much lose none.
const OVERLAP: usize = 32;

/// An anchor that was found in unclaimed text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit<'a> {
    /// The file's text up to the next claim, which a reader must not pass.
    pub text: &'a str,
    /// Where the previous claim ended, which a reader must not reach back over.
    pub floor: usize,
    pub at: usize,
    pub anchor: &'static str,
}

/// What a reader is given besides the hit.
pub(crate) struct Scan<'f, 'a> {
    pub findings: &'f mut Findings<'a>,
    /// What has been said about the next block.
    pub preamble: Preamble,
    refusal: Option<Error>,
}

impl Scan<'_, '_> {
    /// Fails the file, because reading it would give wrong numbers.
    pub fn refuse(&mut self, reason: &'static str, at: usize) {
        self.refusal.get_or_insert_with(|| self.findings.error(Fault::Refused(reason), at));
    }
}

pub(crate) trait ConsoleReader {
    /// Reads what stands at a hit and says where it ended, or `None` for "not mine".
    fn read(&mut self, hit: Hit, scan: &mut Scan) -> Option<usize>;

    /// Adds what depends on the sections of the text, once those are known.
    fn finish(&mut self, _findings: &mut Findings, _outline: &Outline) {}
}

struct Anchors {
    searcher: AhoCorasick,
    /// Each anchor, with the indexes of the readers that want it.
    words: Vec<(&'static str, Vec<usize>)>,
}

type Open = fn() -> Box<dyn ConsoleReader>;

fn registered() -> impl Iterator<Item = (&'static [&'static str], Open)> {
    let readers = FORMATS.iter().map(|format| &format.reader);
    AUXILIARIES.iter().chain(readers).filter_map(|reader| match *reader {
        Reader::Console { anchors, open } => Some((anchors, open)),
        _ => None,
    })
}

static ANCHORS: LazyLock<Anchors> = LazyLock::new(|| {
    let mut words: Vec<(&str, Vec<usize>)> = Vec::new();
    for (reader, (anchors, _)) in registered().enumerate() {
        for &anchor in anchors {
            match words.iter_mut().find(|(word, _)| *word == anchor) {
                Some((_, readers)) => readers.push(reader),
                None => words.push((anchor, vec![reader])),
            }
        }
    }
    let searcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(AhoCorasickKind::DFA))
        .build(words.iter().map(|(word, _)| word))
        .expect("a few short words always fit");
    Anchors { searcher, words }
});

/// The readers of all console formats, with what they remember between hits.
pub(crate) struct Console(Vec<Box<dyn ConsoleReader>>);

impl Console {
    /// Reads all unclaimed text.
    pub fn read(findings: &mut Findings) -> Result<Self, Error> {
        let mut console = Self(registered().map(|(_, open)| open()).collect());
        let gaps = findings.gaps();
        let mut scan = Scan { findings, preamble: Preamble::default(), refusal: None };
        for gap in gaps {
            console.read_gap(gap, &mut scan);
        }
        scan.refusal.map_or(Ok(console), Err)
    }

    fn read_gap(&mut self, gap: Range<usize>, scan: &mut Scan) {
        let text = &scan.findings.text()[..gap.end];
        let (mut floor, mut from) = (gap.start, gap.start);
        let mut lower = Vec::new();
        while from < gap.end {
            let (start, end) = (from, gap.end.min(from + CHUNK));
            lower.clear();
            lower.extend(
                text.as_bytes()[start..gap.end.min(end + OVERLAP)]
                    .iter()
                    .map(u8::to_ascii_lowercase),
            );
            while from < end {
                let Some(found) = ANCHORS.searcher.find(&lower[from - start..]) else { break };
                let (anchor, readers) = &ANCHORS.words[found.pattern()];
                let hit = Hit { text, floor, at: from + found.start(), anchor };
                from = hit.at + 1;
                if let Some(read_to) =
                    readers.iter().find_map(|&index| self.0[index].read(hit, scan))
                {
                    (floor, from) = (read_to, read_to.max(from));
                }
            }
            from = from.max(end);
        }
    }

    pub fn finish(mut self, findings: &mut Findings, outline: &Outline) {
        self.0.iter_mut().for_each(|reader| reader.finish(findings, outline));
    }
}
