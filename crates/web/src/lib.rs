//! What the workbench and the hill share. They share page parts, and no trust: nothing here decides who may do what.
//!
//! ```
//! let response = hilltop_web::serve_asset(hilltop_web::ASSETS, "theme.css").unwrap();
//! assert_eq!(response.headers()["content-type"], "text/css; charset=utf-8");
//! assert_eq!(hilltop_web::serve_asset(hilltop_web::ASSETS, "none.js").unwrap_err().status, 404);
//! ```
//!
//! This crate is for those two alone, and may change in any release.
#![doc(hidden)]
#![allow(missing_docs)]

mod byte_cache;
mod http_error;
mod limiter;
mod responses;

pub use crate::byte_cache::{ByteCache, byte_cache};
pub use crate::http_error::{HttpError, HttpResult};
pub use crate::limiter::{Deadline, Limiter, blocking};
pub use crate::responses::{ASSETS, download, html, serve_asset};
