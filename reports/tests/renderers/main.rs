//! The renderers, on reports built by hand.

mod builder;
mod charts;
mod markdown;
mod raster;
