//! Imports from a server on the loopback address.

mod api;
mod files;
mod folder;
mod links;
mod pins;
mod support;
