//! `--html` and `--png`.

use std::path::PathBuf;

use anyhow::Result;
use bench_diff_reports::{Report, charts, html};

use crate::output;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Also write a page with charts, as one self-contained file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Args {
    pub(super) fn write(&self, report: &Report) -> Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        output::write_file(path, html::render(report, &charts::draw(report)).as_bytes())
    }
}
