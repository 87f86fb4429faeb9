//! The renderers, on reports built by hand.

mod builder;
mod markdown;
