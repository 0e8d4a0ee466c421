//! A request that cannot be met, and why.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hilltop_contest::Error;
use hilltop_engine::{HostError, RulesError, SetupError};

/// As a response it is plain text, which the router turns into a page for a visitor who wants one.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    pub(crate) message: String,
}

pub(crate) type Answer<T = Response> = Result<T, Refusal>;

impl Refusal {
    pub(crate) fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn bad(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(crate) fn missing(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub(crate) fn broken(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self.clone()), self.message).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Host { .. } | Error::Runtime(_) => Self::broken(error),
            _ => Self::bad(error),
        }
    }
}

impl From<SetupError> for Refusal {
    fn from(error: SetupError) -> Self {
        Self::bad(error)
    }
}

impl From<RulesError> for Refusal {
    fn from(error: RulesError) -> Self {
        Self::bad(error)
    }
}

impl From<HostError> for Refusal {
    fn from(error: HostError) -> Self {
        Self::broken(error)
    }
}
