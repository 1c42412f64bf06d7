//! What keeps the pages of other sites away from the data.

use std::net::IpAddr;

use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};

use super::refusal::{Refusal, Result};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    connect-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub fn protect(headers: &mut HeaderMap) {
    headers.extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
}

/// Another site can point a name of its own at this machine, but cannot own an address or
/// `localhost`. The port is free, so that it can be forwarded.
fn is_own(host: &str, listening: IpAddr) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
        return false;
    };
    match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address == listening || listening.is_unspecified(),
        Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
    }
}

/// A link on another site may lead to the page, but not to data.
pub fn admit(headers: &HeaderMap, listening: IpAddr, wants_data: bool) -> Result<()> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let forbidden = |reason| Refusal::new(StatusCode::FORBIDDEN, reason);
    let host = text("host").filter(|host| is_own(host, listening));
    let host =
        host.ok_or_else(|| forbidden("the Host must be the server's IP address, or localhost"))?;
    let is_foreign = text("origin").is_some_and(|it| it.strip_prefix("http://") != Some(host))
        || wants_data
            && text("sec-fetch-site").is_some_and(|it| !matches!(it, "same-origin" | "none"));
    if is_foreign { Err(forbidden("requests from other sites are refused")) } else { Ok(()) }
}
