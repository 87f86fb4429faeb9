//! The registry of formats. To add one, write its file and list it here.

mod gsm8k;
mod long_context_json;
pub(crate) mod preamble;
mod prometheus;
mod rounds_json;
mod serve_console;
mod serve_rows;
mod sweep_log;
mod vllm_latency;

use crate::console::ConsoleReader;
use crate::error::Error;
use crate::findings::Findings;
use crate::json::Value;

/// Where two formats could claim the same text, the earlier one does.
pub(crate) const FORMATS: &[Format] = &[
    serve_console::VLLM,
    vllm_latency::CONSOLE,
    vllm_latency::JSON,
    gsm8k::CONSOLE,
    gsm8k::JSON,
    prometheus::FORMAT,
    serve_console::SGLANG,
    sweep_log::FORMAT,
    rounds_json::FORMAT,
    long_context_json::FORMAT,
];

pub(crate) struct Format {
    pub id: &'static str,
    pub description: &'static str,
    pub reader: Reader,
}

/// How a format gets its text. A function gives `Ok(false)` for "not mine", and an
/// error for "mine, but damaged".
pub(crate) enum Reader {
    /// Is called wherever one of these lower-case words stands.
    Console { anchors: &'static [&'static str], open: fn() -> Box<dyn ConsoleReader> },
    /// Is offered each JSON object.
    Json(fn(&Value, &mut Findings) -> Result<bool, Error>),
    /// Another format's reader, or the fallback, reads it.
    Elsewhere,
}

/// A format that can be read without configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FormatInfo {
    /// Its name in the `format` column.
    pub id: &'static str,
    pub description: &'static str,
}

/// Every built-in format.
pub fn formats() -> impl Iterator<Item = FormatInfo> {
    FORMATS.iter().map(|&Format { id, description, .. }| FormatInfo { id, description })
}
