//! The report's view model, and one renderer for each output.
//!
//! Renderers only format: every verdict is already in the [`Report`].
//! Internal to `llm-bench-diff`: only what that crate re-exports is supported.

pub mod charts;
pub mod csv;
pub mod history;
pub mod html;
pub mod json;
mod layout;
pub mod markdown;
mod model;
pub mod number;
mod prose;
pub mod spreadsheet;
pub mod terminal;
mod verdict;

pub use model::*;
pub use prose::{Prose, Span, name, printable};
pub use verdict::{Reason, Tone, VariantVerdict, Verdict};
