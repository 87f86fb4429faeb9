//! Text in, runs and diagnostics out.
//!
//! Internal to `llm-bench-diff`: only what that crate re-exports is supported.

pub mod catalogue;
mod model;
mod params;

pub use model::{Diagnostic, Document, Observation, Position, Run, Status, Text, Unit};
pub use params::{Params, Scalar};
