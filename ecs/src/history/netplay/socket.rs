//! The socket, which carries ggrs's messages and the peers' reports.

use std::{
    cell::RefCell,
    io::ErrorKind,
    net::{SocketAddr, UdpSocket},
    rc::Rc,
};

use ggrs::{Message, NonBlockingSocket};
use serde::{Deserialize, Serialize};

/// A flood of packets must not hold a frame up for ever.
const MAX_PACKETS_PER_POLL: usize = 1024;
/// Starts a report, and has its version. No message of ggrs's starts so: it has a `u16` there, and this is too large.
const REPORT_MARK: &[u8] = b"\xff\xff\xffQD1";

/// What a peer keeps telling the others. ggrs has no word for these things, and would wait for ever.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) player_count: usize,
    /// Those at the sender's machine.
    pub(super) own_players: Vec<usize>,
    pub(super) ending: Option<Ending>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Ending {
    /// It has run the count of ticks that it was to run.
    Stopped(u64),
    /// With its error's message.
    Failed(String),
}

/// ggrs's own socket can listen only on every network at once. Clones are the same socket.
#[derive(Clone)]
pub(super) struct Socket(Rc<Shared>);

struct Shared {
    udp: UdpSocket,
    reports: RefCell<Vec<(SocketAddr, Report)>>,
}

impl Socket {
    pub(super) fn new(udp: UdpSocket) -> Self {
        Self(Rc::new(Shared { udp, reports: RefCell::default() }))
    }

    pub(super) fn send_report(&self, report: &Report, address: SocketAddr) {
        self.send(REPORT_MARK, report, address);
    }

    /// Those that have come among ggrs's messages since the last call.
    pub(super) fn take_reports(&self) -> Vec<(SocketAddr, Report)> {
        self.0.reports.take()
    }

    /// A packet that cannot be sent is one more lost packet.
    fn send(&self, mark: &[u8], value: &impl Serialize, address: SocketAddr) {
        if let Ok(bytes) = postcard::to_extend(value, mark.to_vec()) {
            let _ = self.0.udp.send_to(&bytes, address);
        }
    }
}

impl NonBlockingSocket<SocketAddr> for Socket {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        self.send(&[], message, *address);
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let mut messages = Vec::new();
        let mut reports = self.0.reports.borrow_mut();
        let mut buffer = [0; 4096];
        for _ in 0..MAX_PACKETS_PER_POLL {
            let (packet, from) = match self.0.udp.recv_from(&mut buffer) {
                Ok((length, from)) => (&buffer[..length], from),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier packet found nobody.
                Err(_) => continue,
            };
            match packet.strip_prefix(REPORT_MARK) {
                Some(report) => reports.extend(postcard::from_bytes(report).map(|report| (from, report))),
                None => messages.extend(postcard::from_bytes(packet).map(|message| (from, message))),
            }
        }
        messages
    }
}
