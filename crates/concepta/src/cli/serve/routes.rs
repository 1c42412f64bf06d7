//! From a request to the code that answers it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::Request;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::explorer::{Call, Explorer};
use super::refusal::{Refusal, Result};
use super::scope::Scope;
use super::work::{Stop, Workers};
use super::{assets, compare, details, guard, search, steps, timeline, view};

const MOST_BYTES: usize = 256 * 1024;
const UPLOAD_TIME: Duration = Duration::from_secs(10);

struct Server {
    explorer: Arc<Explorer>,
    address: IpAddr,
    workers: Workers,
    /// Polls have workers of their own, so that they never wait for long work.
    pollers: Workers,
}

pub fn router(explorer: Explorer, address: IpAddr) -> Router {
    let (workers, pollers) = (Workers::new(), Workers::new());
    let server = Arc::new(Server { explorer: explorer.into(), address, workers, pollers });
    Router::new().fallback(move |request: Request| async move {
        let mut response = server.respond(request).await.into_response();
        guard::protect(response.headers_mut());
        response
    })
}

impl Server {
    async fn respond(&self, request: Request) -> Result<Response> {
        let (request, body) = request.into_parts();
        let (path, explorer) = (request.uri.path(), self.explorer.clone());
        let name = path.strip_prefix("/api/");
        guard::admit(&request.headers, self.address, name.is_some())?;
        match (request.method, name) {
            (Method::GET | Method::HEAD, None) => {
                let (media_type, text) = assets::get(path).ok_or_else(unknown)?;
                Ok(([(CONTENT_TYPE, media_type)], text).into_response())
            }
            (Method::GET, Some("info")) => {
                let mut info = self.pollers.run(move |_| explorer.info()).await?;
                info["work"] = self.workers.counts();
                Ok(Json(info).into_response())
            }
            (Method::POST, Some(name)) => {
                let (name, body) = (name.to_owned(), read(&request.headers, body).await?);
                self.workers.run(move |stop| answer(&explorer, &name, &body, stop)).await
            }
            _ => Err(Refusal::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "the page and /api/info take GET, and all other calls POST",
            )),
        }
    }
}

fn unknown() -> Refusal {
    Refusal::missing("there is nothing at this address")
}

/// Another site's page cannot send this type without asking first, and is never given leave.
async fn read(headers: &HeaderMap, body: Body) -> Result<Bytes> {
    if !headers.get(CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"application/json")) {
        let expected = "the Content-Type must be application/json";
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, expected));
    }
    let body = tokio::time::timeout(UPLOAD_TIME, to_bytes(body, MOST_BYTES)).await;
    let late = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request did not arrive in time");
    body.map_err(late)?.map_err(|_| {
        let reason = format!("the request is cut short, or over {} KiB", MOST_BYTES / 1024);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, reason)
    })
}

fn parsed<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T> {
    Ok(serde_json::from_value(fields.into())?)
}

fn answer(explorer: &Explorer, name: &str, body: &[u8], stop: &Stop) -> Result<Response> {
    let mut fields: Map<_, _> = serde_json::from_slice(body)?;
    let scope = Scope::FIELDS.into_iter().filter_map(|name| fields.remove_entry(name)).collect();
    let call = &Call { explorer, scope: parsed(scope)?, stop };
    if let Some(extension) = name.strip_prefix("export/") {
        let (media_type, file) = view::export(call, parsed(fields)?, extension)?;
        return Ok(([(CONTENT_TYPE, media_type)], file).into_response());
    }
    let answer = match name {
        "view" => view::view(call, parsed(fields)?),
        "search" => search::search(call, parsed(fields)?),
        "concept" => details::concept(call, parsed(fields)?),
        "list" => details::list(call, parsed(fields)?),
        "timeline" => timeline::timeline(call, parsed(fields)?),
        "compare" => compare::compare(call, parsed(fields)?),
        "transitions" => steps::transitions(call, parsed(fields)?),
        _ => Err(unknown()),
    };
    Ok(Json(answer?).into_response())
}
