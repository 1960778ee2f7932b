use std::{
    io::ErrorKind,
    net::{SocketAddr, UdpSocket},
};

use ggrs::{Message, NonBlockingSocket};

/// A flood of packets must not hold a frame up for ever.
const MAX_PACKETS_PER_POLL: usize = 1024;

/// ggrs's own socket can listen only on every network at once.
pub(super) struct Socket(pub(super) UdpSocket);

impl NonBlockingSocket<SocketAddr> for Socket {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        // A packet that cannot be sent is one more lost packet.
        if let Ok(bytes) = postcard::to_stdvec(message) {
            let _ = self.0.send_to(&bytes, address);
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut messages, mut buffer) = (Vec::new(), [0; 4096]);
        for _ in 0..MAX_PACKETS_PER_POLL {
            match self.0.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    messages.extend(postcard::from_bytes(&buffer[..length]).map(|message| (from, message)));
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier packet found nobody.
                Err(_) => {}
            }
        }
        messages
    }
}
