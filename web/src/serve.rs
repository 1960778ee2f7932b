//! A server for trying a build: a browser loads no WebAssembly from a `file:` address.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    thread,
};

use anyhow::{Result, anyhow};
use percent_encoding::percent_decode_str;

use crate::site::{PAGE, Site};

/// The types that a browser will not work out by itself.
const TYPES: [(&str, &str); 5] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css"),
    (".svg", "image/svg+xml"),
    (".wasm", "application/wasm"),
];
/// The most bytes of a request that are read.
const LONGEST_REQUEST: u64 = 1 << 20;

pub(crate) fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("port {port}: {error}. Give --serve another"))
}

/// Each connection has a thread, as a browser opens several at once and leaves some of them idle.
pub(crate) fn run(listener: &TcpListener, site: &Site) -> Result<()> {
    println!("Serving on http://{}/", listener.local_addr()?);
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // A tab that closed halfway is no reason to stop.
            scope.spawn(move || drop(answer(&stream, site)));
        }
    });
    Ok(())
}

/// Answers one request from memory, so no address reaches the disk.
fn answer(mut stream: &TcpStream, site: &Site) -> io::Result<()> {
    let lines = BufReader::new(stream.take(LONGEST_REQUEST)).lines();
    let head: Vec<_> = lines.map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut words = head.iter().take(1).flat_map(|line| line.split(' '));
    let (Some(method), Some(address)) = (words.next(), words.next()) else { return Ok(()) };
    let path = address.split('?').next().unwrap_or_default().trim_start_matches('/');
    let name = if path.is_empty() { PAGE.into() } else { percent_decode_str(path).decode_utf8_lossy() };
    let known = TYPES.iter().find(|(ending, _)| name.ends_with(ending));
    let (status, kind, body) = match site.file(&name) {
        Some(bytes) => ("200 OK", known.map_or("application/octet-stream", |(_, kind)| kind), bytes),
        None => ("404 Not Found", "text/plain", &b"There is no such file."[..]),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(if method == "HEAD" { &[] } else { body })
}
