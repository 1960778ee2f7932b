//! Trading reports with the peers, so that each hears why another does not play on.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use super::{
    NetplayError,
    socket::{Ending, Report, Socket},
};

/// Reports may be lost, so they are repeated.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// A peer's failure is often this game's too. It gets this long to find out by itself, and to say so in its own terms.
const FAILURE_GRACE: Duration = Duration::from_millis(500);
const MAX_CAUSE_CHARS: usize = 300;

pub(super) struct Peers {
    socket: Socket,
    /// Each player's peer, in order, or `None` for one at this machine.
    players: Vec<Option<SocketAddr>>,
    own: Report,
    sent_at: Option<Instant>,
    /// The first failure that a peer reported, and when.
    failure: Option<(Instant, NetplayError)>,
}

impl Peers {
    pub(super) fn new(socket: Socket, players: Vec<Option<SocketAddr>>) -> Self {
        let own =
            Report { player_count: players.len(), own_players: players_at(&players, None), ending: None };
        Self { socket, players, own, sent_at: None, failure: None }
    }

    /// Sends the report at once if it has changed, and otherwise when it is due.
    pub(super) fn report(&mut self, ending: Option<Ending>) {
        let is_due = self.sent_at.is_none_or(|sent| sent.elapsed() >= REPORT_INTERVAL);
        if is_due || ending != self.own.ending {
            self.own.ending = ending;
            self.sent_at = Some(Instant::now());
            self.players.iter().flatten().for_each(|peer| self.socket.send_report(&self.own, *peer));
        }
    }

    /// Reads the peers' reports, for a reason why a game that is to end after `last_tick` cannot go on.
    pub(super) fn listen(&mut self, last_tick: Option<u64>) -> Result<(), NetplayError> {
        for (peer, report) in self.socket.take_reports() {
            let expected = players_at(&self.players, Some(peer));
            if expected.is_empty() {
                continue;
            }
            if report.player_count != self.players.len() || report.own_players != expected {
                let describe = |own: &[usize], count| format!("players {own:?} of {count}");
                return Err(NetplayError::OtherPlayers {
                    peer,
                    theirs: describe(&report.own_players, report.player_count),
                    expected: describe(&expected, self.players.len()),
                });
            }
            match report.ending {
                Some(Ending::Stopped(tick)) if last_tick.is_none_or(|last| last > tick) => {
                    return Err(NetplayError::Stopped { peer, tick });
                }
                Some(Ending::Failed(cause)) => {
                    let cause = cause.chars().filter(|c| !c.is_control()).take(MAX_CAUSE_CHARS).collect();
                    self.failure.get_or_insert((Instant::now(), NetplayError::PeerFailed { peer, cause }));
                }
                Some(Ending::Stopped(_)) | None => {}
            }
        }
        match &self.failure {
            Some((heard_at, error)) if heard_at.elapsed() >= FAILURE_GRACE => Err(error.clone()),
            _ => Ok(()),
        }
    }
}

fn players_at(players: &[Option<SocketAddr>], place: Option<SocketAddr>) -> Vec<usize> {
    (0..players.len()).filter(|player| players[*player] == place).collect()
}
