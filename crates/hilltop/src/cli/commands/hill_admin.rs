use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use hilltop_hill::admin::HillFile;
use serde_json::json;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::FormatFlag;
use crate::cli::hill_client::read_password;
use crate::cli::interrupt::catch_file_size_limit;
use crate::cli::output::{fields, terminal};

/// Work on a hill's file, even while the hill runs: make an admin, back it up, or export it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop hill-admin hill.db admin NAME
  hilltop hill-admin hill.db backup monday.db
  hilltop hill-admin hill.db export final.db")]
pub(crate) struct Arguments {
    /// The file that `hill --db` keeps
    #[arg(value_name = "DB")]
    database: PathBuf,
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Make an account an admin, and print a token for it; a new one takes a password from a prompt or HILLTOP_PASSWORD
    Admin {
        /// The account's name
        name: String,
        #[command(flatten)]
        output: FormatFlag,
    },
    /// Give an account a new password, and revoke its tokens
    ResetPassword {
        /// The account's name
        name: String,
        #[command(flatten)]
        output: FormatFlag,
    },
    /// Copy the whole hill, with its accounts and its secret
    Backup {
        /// A file that does not exist yet
        file: PathBuf,
    },
    /// Write out the final contest for `verify`: sources and matches, and no accounts
    Export {
        /// A file that does not exist yet
        file: PathBuf,
    },
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    catch_file_size_limit()?;
    let hill = HillFile::open(arena.registry().clone(), &arguments.database)?;
    match &arguments.action {
        Action::Admin { name, output } => {
            if hill.has_account(name)? {
                terminal::note(
                    "that account exists, and keeps its password; if it is not yours, reset that at once",
                );
            }
            let (name, token) = hill.make_admin(name, || read_password(true))?;
            fields::print(
                &json!({"name": name, "token": token}),
                &["name", "token"],
                output.format,
                out,
            )?;
        }
        Action::ResetPassword { name, output } => {
            let reset = json!({"name": name, "password": hill.reset_password(name)?});
            fields::print(&reset, &["name", "password"], output.format, out)?;
        }
        Action::Backup { file } => {
            hill.back_up(file)?;
            terminal::note(&format!(
                "{} is a copy of the hill; keep it as private as the original",
                file.display()
            ));
        }
        Action::Export { file } => {
            hill.export(file)?;
            terminal::note(&format!(
                "{} holds the final contest, with the source of every entry in it",
                file.display()
            ));
        }
    }
    Ok(Status::Done)
}
