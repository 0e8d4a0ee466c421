//! A request that cannot be met, and why.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hilltop_contest::Error;
use hilltop_engine::{ErrorKind, HostError, RulesError, SetupError};

/// As a response it is plain text, which the router turns into a page for a visitor who wants one.
#[derive(Clone, Debug)]
pub struct HttpError {
    pub status: StatusCode,
    pub message: String,
}

pub type HttpResult<T = Response> = Result<T, HttpError>;

impl HttpError {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn bad(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn missing(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self.clone()), self.message).into_response()
    }
}

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        match (error.kind(), &error) {
            (_, Error::InvalidEntries(entries)) => {
                let first_errors = entries.iter().filter_map(|entry| {
                    let error = entry.diagnostics.iter().find(|found| found.is_error())?;
                    Some(format!(
                        "{} cannot play:\n{}",
                        entry.name,
                        error.render(&entry.file, false)
                    ))
                });
                Self::bad(Vec::from_iter(first_errors).join("\n"))
            }
            (ErrorKind::BadInput, _) => Self::bad(error),
            _ => Self::internal(error),
        }
    }
}

impl From<SetupError> for HttpError {
    fn from(error: SetupError) -> Self {
        Self::bad(error)
    }
}

impl From<RulesError> for HttpError {
    fn from(error: RulesError) -> Self {
        Self::bad(error)
    }
}

impl From<HostError> for HttpError {
    fn from(error: HostError) -> Self {
        Self::internal(error)
    }
}
