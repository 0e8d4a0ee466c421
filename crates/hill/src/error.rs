//! Why a hill cannot start, or cannot meet a request.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hilltop_contest::Submission;
use hilltop_engine::ErrorKind;
use hilltop_web::HttpError;

/// What went wrong, and if it can, what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) status: StatusCode,
    pub(crate) message: String,
    kind: ErrorKind,
    /// The entry that the checker has refused.
    pub(crate) refused: Option<Box<Submission>>,
    /// In seconds.
    pub(crate) retry_after: Option<u64>,
}

pub(crate) type Result<T = Response, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whose doing it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(status: StatusCode, message: impl ToString) -> Self {
        let kind = if status.is_server_error() { ErrorKind::Host } else { ErrorKind::BadInput };
        Self { status, message: message.to_string(), kind, refused: None, retry_after: None }
    }

    pub(crate) fn bad(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(crate) fn forbidden(message: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub(crate) fn missing(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub(crate) fn conflict(message: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub(crate) fn too_large(message: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub(crate) fn too_many(message: impl ToString) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, message)
    }

    /// Its message is for the host alone, as it may name the machine's files.
    pub(crate) fn host(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    pub(crate) fn has_errors(submission: Submission) -> Self {
        let message = format!("{} has errors", submission.name);
        Self {
            refused: Some(Box::new(submission)),
            ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
        }
    }
}

/// A layer of the router gives it a body, as JSON or as a page.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

impl From<hilltop_contest::Error> for Error {
    fn from(error: hilltop_contest::Error) -> Self {
        match (error.kind(), &error) {
            (kind, hilltop_contest::Error::Store { .. }) => Self { kind, ..Self::host(error) },
            (ErrorKind::BadInput, _) => Self::bad(error),
            _ => Self::host(error),
        }
    }
}

impl From<HttpError> for Error {
    fn from(error: HttpError) -> Self {
        Self::new(error.status, error.message)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::host(format!("the database failed: {error}"))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::host(format!("the hill cannot run: {error}"))
    }
}

impl From<hilltop_engine::HostError> for Error {
    fn from(error: hilltop_engine::HostError) -> Self {
        Self::host(error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::host(error)
    }
}
