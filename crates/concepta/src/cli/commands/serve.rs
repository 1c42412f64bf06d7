use std::io::{Write, stdout};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use crate::io::json_string;
use anyhow::{Context as _, Result};

use crate::cli::failure::Usage;
use crate::cli::input::{self, Reading, Source};
use crate::cli::options::{Running, Size};
use crate::cli::serve::{self, Explorer, MOST_NODES};
use crate::cli::timings::Timings;
use crate::cli::{interrupt, json, progress};

/// With one port from run to run, the address of a view can be kept.
const USUAL_PORT: u16 = 8146;

/// Explore a lattice of any size in the browser, and a store while a stream writes to it
///
/// It prints the address to open, and runs until Ctrl-C. No lattice is built, and INPUT is only read.
/// --min-support and --top choose the first view, from which every other concept can be reached.
/// For events, --events and --during choose the first ranges.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    #[arg(value_name = "INPUT", help = input::HELP)]
    input: Source,

    /// Listen on this port; 0 takes any free one [default: 8146, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Listen on this IP address. Anyone who can reach it can read the data
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,

    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta serve instruments.cxt
  concepta serve baskets.dat --top 100 --port 9000
  concepta serve weather.csv --entity airport --time hour --bucket 1h
  concepta serve log.concepta --during 2024..";

impl Serve {
    pub fn run(self) -> Result<()> {
        let Self { input, reading, size, running, .. } = &self;
        self.check_size()?;
        let (listener, mut timings) = (self.listen()?, Timings::default());
        running.show_progress();
        let explorer = timings.read.add(|| Explorer::new(input, reading, size, running))?;
        progress::hide();
        let is_interrupted = interrupt::defer().context("cannot handle signals")?;

        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            let risk = "anyone who can reach it can read the data, with no password or encryption";
            progress::tell(format_args!("warning: listening on {address}; {risk}"));
        }
        let url = format!("http://{}/", reachable(address));
        match running.json {
            true => {
                writeln!(stdout(), "{}", json::Object::default().with("url", json_string(&url)))
            }
            false => writeln!(stdout(), "{url}"),
        }?;
        running.note("Open that address in a browser. Ctrl-C stops the server.");
        running.report(&timings);
        serve::run(listener, explorer, is_interrupted).context("the server failed")
    }

    fn check_size(&self) -> Result<(), Usage> {
        if self.size.has_limit() {
            let reason = "serve builds no lattice; --top K sets the size of the first view";
            return Err(Usage(format!("--limit does not apply, since {reason}")));
        }
        if self.size.criterion().and_then(|size| size.top) > Some(MOST_NODES as u64) {
            return Err(Usage(format!("--top: a view has at most {MOST_NODES} concepts")));
        }
        Ok(())
    }

    fn listen(&self) -> Result<TcpListener> {
        let bind = |port| TcpListener::bind((self.host, port));
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let address = SocketAddr::new(self.host, self.port.unwrap_or_default());
        listener.with_context(|| format!("cannot listen on {address}"))
    }
}

/// "Every interface" is no address to browse to.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        let is_v4 = address.is_ipv4();
        address.set_ip(if is_v4 { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}
