//! Text in, runs and diagnostics out.
//!
//! Internal to `llm-bench-diff`: only what that crate re-exports is supported.

pub mod catalogue;
mod console;
mod custom;
mod decode;
mod draft;
mod error;
mod explain;
mod fallback;
mod fields;
mod figure;
mod findings;
mod formats;
mod json;
mod labels;
mod layout;
mod model;
mod outline;
mod params;
mod read;
mod records;
mod rows;
mod settings;
mod speculation;
mod streams;
mod table;
mod text;
mod time;
mod twins;
mod units;
mod utf16;

pub use custom::CustomFormat;
pub use decode::{MAX_BYTES, decode, decompress};
pub use error::Error;
pub use explain::{Explanation, explain};
pub use formats::{FormatInfo, formats};
pub use model::{Diagnostic, Document, Observation, Position, Run, Status, Text, Unit};
pub use params::{Params, Scalar};
pub use read::parse;
pub use settings::is_setting;
