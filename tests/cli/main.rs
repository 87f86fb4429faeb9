//! Tests that drive the real binary. They share one test binary, as each further one links polars again.

mod comment;
mod github;
mod pictures;
mod samples;
mod support;
