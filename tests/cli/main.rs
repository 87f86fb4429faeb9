//! Tests that drive the real binary. They share one test binary, as each further one links polars again.

mod comment;
mod export;
mod gate;
mod github;
mod history;
mod many_variants;
mod pictures;
mod properties;
mod samples;
mod serving;
mod support;
