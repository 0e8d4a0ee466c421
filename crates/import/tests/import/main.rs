//! Imports from a server on the loopback address.

mod api;
mod files;
mod folder;
mod support;
