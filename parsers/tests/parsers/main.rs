//! Tests of the crate through its public functions.

mod corpus;
mod custom;
mod damaged;
mod fixtures;
mod headings;
mod misreads;
mod pastes;
mod rows;
mod samples;
mod scripts;
mod tools;
mod untidy;
