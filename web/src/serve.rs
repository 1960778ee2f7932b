//! A server for trying a build: a browser loads no WebAssembly from a `file:` address.

use std::net::Ipv4Addr;

use anyhow::{Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, Server};

use crate::site::{PAGE, Site};

/// The types that a browser will not work out by itself.
const TYPES: [(&str, &str); 6] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css"),
    (".png", "image/png"),
    (".svg", "image/svg+xml"),
    (".wasm", "application/wasm"),
];

pub(crate) fn listen(port: u16) -> Result<Server> {
    Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("port {port}: {error}. Give --serve another"))
}

/// Answers from memory, so no address reaches the disk.
pub(crate) fn run(server: &Server, site: &Site) {
    println!("Serving on http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let name = if path.is_empty() { PAGE.into() } else { percent_decode_str(path).decode_utf8_lossy() };
        let mut response = match site.file(&name) {
            Some(bytes) => Response::from_data(bytes),
            None => Response::from_data("There is no such file.").with_status_code(404),
        };
        let kind = TYPES.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, kind)| *kind);
        let headers =
            [("Content-Type", kind.unwrap_or("application/octet-stream")), ("Cache-Control", "no-store")];
        headers
            .into_iter()
            .flat_map(|(name, value)| Header::from_bytes(name, value))
            .for_each(|header| response.add_header(header));
        // A tab that closed halfway is no reason to stop.
        let _ = request.respond(response);
    }
}
