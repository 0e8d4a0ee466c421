use std::io::Write;

use anyhow::{Context, Result};
use serde_json::json;
use ureq::http::Method;

use crate::cli::Status;
use crate::cli::arguments::FormatFlag;
use crate::cli::hill_client::{HillClient, read_password};
use crate::cli::output::{fields, terminal};

/// Make an account on a hill, and save a token for it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop join https://hill.example NAME
  hilltop join https://hill.example NAME --invite pelican --format json

The password comes from a prompt, or from HILLTOP_PASSWORD.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    account: Account,
    /// The code that the host has given out, if the hill needs one
    #[arg(long, value_name = "CODE", env = "HILLTOP_INVITE", hide_env_values = true)]
    invite: Option<String>,
}

/// Get a new token for your account on a hill, and save it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop login https://hill.example NAME

The password comes from a prompt, or from HILLTOP_PASSWORD.")]
pub(crate) struct LoginArguments {
    #[command(flatten)]
    account: Account,
}

#[derive(Debug, clap::Args)]
struct Account {
    /// The hill's address
    url: String,
    /// Your name there
    name: String,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    arguments.account.get_token(true, arguments.invite.as_deref(), out)
}

pub(crate) fn log_in(arguments: &LoginArguments, out: &mut dyn Write) -> Result<Status> {
    arguments.account.get_token(false, None, out)
}

impl Account {
    fn get_token(&self, is_new: bool, invite: Option<&str>, out: &mut dyn Write) -> Result<Status> {
        let hill = HillClient::new(&self.url)?;
        // So that no password goes to a mistyped address.
        hill.json(Method::GET, &hill.address(&["api", "hill"], &[]), None)?;
        hill.warn_if_unencrypted();
        let body = json!({"name": self.name, "password": read_password(is_new)?, "invite": invite});
        let address = hill.address(&["api", if is_new { "accounts" } else { "login" }], &[]);
        let answer =
            hill.json(Method::POST, &address, Some(("application/json", body.to_string().into())))?;
        match hill.save_token(answer["token"].as_str().context("the hill has sent no token")?) {
            Ok(file) => terminal::note(&format!(
                "the token is saved in {}, where `submit` finds it",
                file.display()
            )),
            Err(cause) => {
                terminal::warning(&format!("{cause:#}; give `submit` this token with --token"))
            }
        }
        fields::print(&answer, &["name", "token"], self.output.format, out)?;
        Ok(Status::Done)
    }
}
