//! The renderers, on reports built by hand.

mod builder;
mod charts;
mod html;
mod markdown;
mod raster;
