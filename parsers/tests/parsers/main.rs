//! Tests of the crate through its public functions.

mod fixtures;
mod rows;
mod samples;
