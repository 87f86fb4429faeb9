//! The arguments that say what to read, which every command with inputs shares.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::progress::Progress;
use crate::config::Config;
use crate::load::{self, Loaded};

#[derive(clap::Args)]
pub(super) struct ConfigArgs {
    /// Settings and formats of your own, in place of ./bench-diff.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigArgs {
    pub(super) fn load(&self) -> Result<Config> {
        Config::load(self.config.as_deref())
    }
}

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// A file, a folder, a quoted glob or - for standard input, each with an optional NAME= in
    /// front. The first is the baseline
    #[arg(value_name = "INPUT", required = true, value_hint = clap::ValueHint::AnyPath)]
    pub inputs: Vec<OsString>,
    /// Make each value of a parameter or an env key a variant
    #[arg(long, value_name = "KEY")]
    by: Option<String>,
    /// Count these variants as repeats of one config; repeatable
    #[arg(long, value_name = "A,B")]
    same: Vec<String>,
    #[command(flatten)]
    config: ConfigArgs,
}

impl InputArgs {
    /// `keep_raw` also returns the bytes of each file.
    pub(super) fn load(&self, keep_raw: bool, progress: &Progress) -> Result<(Loaded, Config)> {
        let config = self.config.load()?;
        let options = load::Options {
            custom: &config.formats,
            same: &self.same,
            by: self.by.as_deref(),
            keep_raw,
            progress: Some(&|file| progress.set(format!("reading {file}"))),
        };
        let loaded = load::load(&self.inputs, &options)?;
        config.check_metrics(
            loaded.runs.iter().flat_map(|x| &x.run.observations).map(|x| x.metric.as_ref()),
        )?;
        Ok((loaded, config))
    }
}
