//! One commit under several ids: its hash in full, abbreviated or in upper case.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::store::Record;

/// Git abbreviates no further.
const SHORTEST_HASH: usize = 7;
const FULL_HASH: usize = 40;

/// In lower case, if it may be a hash.
pub(super) fn hash(id: &str) -> Option<String> {
    let is_hash = id.len() >= SHORTEST_HASH && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| id.to_ascii_lowercase())
}

/// Gives each record the longest id that its commit has.
pub(super) fn unify(records: &mut [Record]) {
    let hashes: BTreeSet<_> = records.iter().filter_map(|x| hash(&x.header.commit)).collect();
    for Record { header, runs } in records {
        let Some(id) = hash(&header.commit) else { continue };
        let id = completion(&id, &hashes).unwrap_or(&id);
        if *id != header.commit {
            header.commit.clone_from(id);
            let id: Arc<str> = id.as_str().into();
            runs.iter_mut().for_each(|run| run.commit = Some(id.clone()));
        }
    }
}

/// `None` if it may stand for several, or is a build's number rather than a hash.
fn completion<'a>(id: &String, hashes: &'a BTreeSet<String>) -> Option<&'a String> {
    let mut longer = hashes.range::<String, _>(id..).take_while(|other| other.starts_with(id));
    let longest = longer.clone().last()?;
    let is_number = longest.len() < FULL_HASH && longest.bytes().all(|byte| byte.is_ascii_digit());
    (!is_number && longer.all(|other| longest.starts_with(other))).then_some(longest)
}
