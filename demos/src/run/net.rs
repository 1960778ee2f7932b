//! Netplay, which the web build has none of.

use std::net::SocketAddr;

use quadrille::Game;

use crate::Failure;

/// How a match over the network is going.
pub(crate) struct Report {
    /// Why no ticks are running.
    pub(crate) hold_up: Option<String>,
    pub(crate) failed: bool,
    pub(crate) ping_millis: u128,
    pub(crate) rollbacks: u64,
}

/// Joins a match of two as player `own`, giving the other `wait` seconds to come, and a tenth of that to be silent.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn connect(
    game: &mut Game,
    own: usize,
    listen: SocketAddr,
    peer: SocketAddr,
    wait: u16,
) -> Result<(), Failure> {
    use std::time::Duration;
    let netplay = quadrille::Netplay::bind(listen)?.local(own).remote(1 - own, peer);
    let wait = Duration::from_secs(wait.into());
    Ok(game.connect(netplay.timeouts(wait, Duration::from_secs(3).max(wait / 10)))?)
}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn report(game: &Game) -> Option<Report> {
    let status = game.timeline().netplay()?;
    let hold_up = match &status.error {
        Some(error) => Some(error.to_string()),
        None if !status.connected => Some("Waiting for the other player".into()),
        None => status.interrupted.then(|| "The other player has gone silent".into()),
    };
    let (ping_millis, rollbacks) = (status.ping.as_millis(), status.rollbacks);
    Some(Report { hold_up, failed: status.error.is_some(), ping_millis, rollbacks })
}

#[cfg(target_arch = "wasm32")]
pub(crate) fn connect(_: &mut Game, _: usize, _: SocketAddr, _: SocketAddr, _: u16) -> Result<(), Failure> {
    Err("a browser cannot send UDP".into())
}

#[cfg(target_arch = "wasm32")]
pub(crate) fn report(_: &Game) -> Option<Report> {
    None
}
