//! Where the server listens.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use anyhow::{Context as _, Result};

/// With one port from run to run, the address of a view can be kept.
const USUAL_PORT: u16 = 8146;

/// The options that choose the address.
#[derive(clap::Args)]
pub struct Address {
    /// Listen on this port; 0 takes any free one [default: 8146, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Listen on this IP address. Anyone who can reach it can read the data
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
}

impl Address {
    pub fn listen(&self) -> Result<TcpListener> {
        let bind = |port| TcpListener::bind((self.host, port));
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let address = SocketAddr::new(self.host, self.port.unwrap_or_default());
        listener.with_context(|| format!("cannot listen on {address}"))
    }
}

/// The page of a server at this address. "Every interface" is no address to browse to.
pub fn url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        let is_v4 = address.is_ipv4();
        address.set_ip(if is_v4 { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    format!("http://{address}/")
}

/// A warning, if other machines may reach this address.
pub fn risk(address: SocketAddr) -> Option<String> {
    let risk = "anyone who can reach it can read the data, with no password or encryption";
    (!address.ip().is_loopback()).then(|| format!("listening on {address}; {risk}"))
}
