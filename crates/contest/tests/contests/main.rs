//! The use cases, on games that need no child process.

mod added_options;
mod damage;
mod submissions;
mod support;
mod verify;
