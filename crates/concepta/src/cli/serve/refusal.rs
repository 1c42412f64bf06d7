//! Why a request gets no result.

use crate::draw::DrawError;
use crate::stream::HistoryError;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::cli::failure::Usage;

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

pub enum Refusal {
    Because(StatusCode, String),
    /// Nobody waits for the answer any more.
    Cancelled,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self::Because(status, message.into())
    }

    /// The request is at fault.
    pub fn bad(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn missing(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    /// The server is at fault, or its input.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, message) = match self {
            Self::Because(status, message) => (status, message),
            Self::Cancelled => (StatusCode::SERVICE_UNAVAILABLE, "the work was stopped".into()),
        };
        (status, Json(json!({ "error": message }))).into_response()
    }
}

impl From<Usage> for Refusal {
    fn from(Usage(message): Usage) -> Self {
        Self::bad(message)
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self::bad(format!("the request cannot be read: {error}"))
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Cancelled => Self::Cancelled,
            error => Self::failed(error.to_string()),
        }
    }
}

impl From<HistoryError> for Refusal {
    fn from(error: HistoryError) -> Self {
        match error {
            HistoryError::Cancelled => Self::Cancelled,
            HistoryError::NoTimes => Self::bad("the events have no times, so give positions"),
            error @ HistoryError::OutOfMemory(_) => Self::failed(error.to_string()),
            error => Self::failed(format!("the input cannot be read: {error}")),
        }
    }
}

impl From<DrawError> for Refusal {
    fn from(error: DrawError) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string())
    }
}

/// A number that was asked for, if it is allowed.
pub fn within(field: &str, value: usize, least: usize, most: usize) -> Result<usize> {
    let refusal = || Refusal::bad(format!("`{field}` must be from {least} to {most}, not {value}"));
    (least..=most).contains(&value).then_some(value).ok_or_else(refusal)
}
