//! The registry of formats. To add one, write its file and list it here.

mod aiperf;
mod gsm8k;
mod guidellm;
mod llama_bench;
mod lm_eval;
mod long_context_json;
pub(crate) mod preamble;
mod prometheus;
mod rounds_json;
mod serve_console;
mod serve_json;
mod serve_rows;
mod sglang_one_batch;
mod sweep_log;
mod vllm_latency;
mod vllm_server_log;
mod vllm_throughput;

use crate::console::ConsoleReader;
use crate::error::Error;
use crate::findings::Findings;
use crate::json::Value;
use crate::table::Table;

/// Where two formats could claim the same text, the earlier one does.
pub(crate) const FORMATS: &[Format] = &[
    serve_console::VLLM,
    serve_json::VLLM,
    serve_json::SWEEP_CSV,
    vllm_latency::CONSOLE,
    vllm_latency::JSON,
    vllm_throughput::CONSOLE,
    vllm_throughput::JSON,
    prometheus::FORMAT,
    vllm_server_log::FORMAT,
    gsm8k::CONSOLE,
    gsm8k::JSON,
    serve_console::SGLANG,
    serve_json::SGLANG,
    sglang_one_batch::CONSOLE,
    sglang_one_batch::JSON,
    llama_bench::MARKDOWN,
    llama_bench::JSON,
    llama_bench::CSV,
    llama_bench::BATCHED,
    lm_eval::TABLE,
    lm_eval::JSON,
    aiperf::JSON,
    aiperf::TABLE,
    guidellm::JSON,
    sweep_log::FORMAT,
    rounds_json::FORMAT,
    long_context_json::FORMAT,
    crate::table::generic::FORMAT,
    crate::fallback::TEXT,
    crate::fallback::JSON,
];

/// Console readers that give no runs of their own.
pub(crate) const AUXILIARIES: [Reader; 2] = [preamble::READER, guidellm::CONSOLE];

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
    /// Is offered each table.
    Table(fn(&Table, &mut Findings) -> Result<bool, Error>),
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
