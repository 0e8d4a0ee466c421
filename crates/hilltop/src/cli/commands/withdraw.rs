use std::io::Write;

use anyhow::Result;
use ureq::http::Method;

use crate::cli::Status;
use crate::cli::arguments::FormatFlag;
use crate::cli::hill_client::{HillClient, TokenFlag};
use crate::cli::output::fields;

/// Take an entry of yours off a hill, which frees one of your places
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop withdraw https://hill.example Mine")]
pub(crate) struct Arguments {
    /// The hill's address
    url: String,
    /// The entry's name
    #[arg(value_name = "ENTRY-NAME")]
    name: String,
    #[command(flatten)]
    token: TokenFlag,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let hill = HillClient::new(&arguments.url)?.with_token(&arguments.token)?;
    let answer =
        hill.json(Method::DELETE, &hill.address(&["api", "entries", &arguments.name], &[]), None)?;
    fields::print(&answer, &["name", "version", "state"], arguments.output.format, out)?;
    Ok(Status::Done)
}
