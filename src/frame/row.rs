//! One row of the dataframe, as exports and library users see it.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// One reported number, and where it came from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row<'a> {
    /// What ran: a commit, a config or a file.
    pub variant: &'a str,
    /// The commit, where the input names one.
    pub commit: Option<&'a str>,
    /// When it ran, in ISO 8601, where the input says.
    pub started_at: Option<&'a str>,
    /// What it ran on, as a JSON object with keys such as `model`.
    #[serde(serialize_with = "as_object")]
    pub env: &'a str,
    /// The kind of workload, such as `serving`.
    pub benchmark: &'a str,
    /// What was asked for, as a JSON object with keys such as `concurrency`.
    #[serde(serialize_with = "as_object")]
    pub params: &'a str,
    /// The same for every number of one run.
    pub run_id: u32,
    /// The run's place among its repeats, from 0.
    pub repeat: u32,
    /// The metric's id, such as `ttft`.
    pub metric: &'a str,
    /// `value`, `mean`, `median`, `p99` and so on.
    pub stat: &'a str,
    /// In `unit`. Never NaN.
    pub value: Option<f64>,
    /// `s`, `tok/s`, `req/s`, `ratio`, `count`, `bytes` or `number`.
    pub unit: &'a str,
    /// The last printed digit, in `unit`; zero at full precision.
    pub resolution: f64,
    /// How many questions, requests or repetitions lie behind the value.
    pub n: Option<u64>,
    /// The standard error that the producer reported.
    pub stderr: Option<f64>,
    /// `ok`, `warmup`, `invalid`, `failed` or `off`. Only `ok` is tested.
    pub status: &'a str,
    /// The label as printed.
    pub label: &'a str,
    /// The format that read it.
    pub format: &'a str,
    /// The file that it stood in.
    pub source: &'a str,
    /// Its line there, from 1.
    pub line: u32,
    /// Its column there, in characters from 1.
    pub column: u32,
}

fn as_object<S: Serializer>(json: &&str, serializer: S) -> Result<S::Ok, S::Error> {
    let object: &RawValue = serde_json::from_str(json).map_err(serde::ser::Error::custom)?;
    object.serialize(serializer)
}
