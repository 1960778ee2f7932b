//! Rollback play over UDP. ggrs does the talking; this gives it the game's snapshots and ticks.

mod peers;
mod session;
mod socket;

use std::{
    io,
    net::{SocketAddr, UdpSocket},
    sync::Arc,
    time::Duration,
};

pub(crate) use session::Session;

use crate::SnapshotError;

/// Who plays where in a game over the network. Every peer builds the same game and calls [`connect`](crate::Game::connect).
///
/// ```
/// # use quadrille_ecs::*;
/// let ends = [Netplay::bind("127.0.0.1:0".parse()?)?, Netplay::bind("127.0.0.1:0".parse()?)?];
/// let addresses = ends.each_ref().map(Netplay::address);
/// let mut games = [Game::new(()), Game::new(())];
/// for (player, (game, end)) in games.iter_mut().zip(ends).enumerate() {
///     game.stop_after(30);
///     game.connect(end.local(player).remote(1 - player, addresses[1 - player]))?;
/// }
/// while !games.iter().all(Game::is_finished) {
///     games.iter_mut().for_each(Game::tick);
/// }
/// assert_eq!(games.map(|game| game.tick_count()), [30, 30]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Netplay {
    socket: UdpSocket,
    address: SocketAddr,
    /// Each player's peer, or `None` for one at this machine.
    players: Vec<(usize, Option<SocketAddr>)>,
    input_delay: u8,
    connect_timeout: Duration,
    disconnect_timeout: Duration,
}

impl Netplay {
    /// The longest [`input_delay`](Self::input_delay), in ticks.
    pub const MAX_INPUT_DELAY: u8 = 8;

    /// Opens this peer's socket. `127.0.0.1` hears only this machine, and `0.0.0.0` every network.
    ///
    /// # Errors
    /// If the address is taken, or is not one of this machine's.
    pub fn bind(address: SocketAddr) -> Result<Self, NetplayError> {
        let refused = |cause| NetplayError::Bind { address, cause: Arc::new(cause) };
        let socket = UdpSocket::bind(address).map_err(refused)?;
        socket.set_nonblocking(true).map_err(refused)?;
        Ok(Self {
            address: socket.local_addr().map_err(refused)?,
            socket,
            players: Vec::new(),
            input_delay: 2,
            connect_timeout: Duration::from_secs(30),
            disconnect_timeout: Duration::from_secs(3),
        })
    }

    /// Where it listens, with the port that the system chose if it was given 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Adds a player who is at this machine, and played by the game's own input source.
    pub fn local(mut self, player: usize) -> Self {
        self.players.push((player, None));
        self
    }

    /// Adds a player who is at a peer.
    pub fn remote(mut self, player: usize, peer: SocketAddr) -> Self {
        self.players.push((player, Some(peer)));
        self
    }

    /// Holds local input back for this many ticks, so that fewer have to be guessed. The default is 2.
    pub fn input_delay(self, ticks: u8) -> Self {
        Self { input_delay: ticks, ..self }
    }

    /// Sets how long to wait for the peers to come (30 s), and for one that has gone silent (3 s).
    pub fn timeouts(self, connect: Duration, disconnect: Duration) -> Self {
        Self { connect_timeout: connect, disconnect_timeout: disconnect, ..self }
    }
}

/// How a game over the network is going.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NetplayStatus {
    /// Whether every peer has answered. No tick runs until then.
    pub connected: bool,
    /// Whether a peer has been silent for a while, and may be gone.
    pub interrupted: bool,
    /// How often a guess was wrong, and the game went back.
    pub rollbacks: u64,
    /// How many requests were not applied, as the peers would not have got them.
    pub dropped_requests: u64,
    /// The longest round trip to a peer.
    pub ping: Duration,
    /// Why it ended early. The game is then [finished](crate::Game::is_finished).
    pub error: Option<NetplayError>,
}

/// Why a game over the network did not start, or ended early.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetplayError {
    /// The socket could not be opened.
    #[error("cannot listen on {address}: {cause}")]
    #[non_exhaustive]
    Bind {
        /// Where.
        address: SocketAddr,
        /// What the system said.
        cause: Arc<io::Error>,
    },
    /// What is wrong with the settings or the game.
    #[error("netplay cannot start: {0}")]
    Setup(String),
    /// A peer that did not answer in time.
    #[error("the peer at {0} never answered")]
    NeverCame(SocketAddr),
    /// A peer that went silent.
    #[error("the peer at {0} has left")]
    Left(SocketAddr),
    /// A peer that did not start from the same state.
    #[error("the peer at {0} has another game, level, seed or tick rate")]
    OtherGame(SocketAddr),
    /// A peer whose game went another way.
    #[error("the game at {peer} has differed from this one since tick {tick} or just before")]
    #[non_exhaustive]
    Desync {
        /// Where.
        peer: SocketAddr,
        /// The first tick whose checksums were seen to differ. Those of earlier ones may have been lost on the way.
        tick: u64,
    },
    /// A peer that was given another list of players.
    #[error("the peer at {peer} has {theirs}, and this game has it down for {expected}")]
    #[non_exhaustive]
    OtherPlayers {
        /// Where.
        peer: SocketAddr,
        /// What it says that it plays, and of how many.
        theirs: String,
        /// The same by this game's list.
        expected: String,
    },
    /// A peer that was told to [stop](crate::Game::stop_after) earlier than this game, and has.
    #[error("the peer at {peer} has stopped after {tick} ticks")]
    #[non_exhaustive]
    Stopped {
        /// Where.
        peer: SocketAddr,
        /// The count of ticks that it ran.
        tick: u64,
    },
    /// A peer that ended with an error of its own, such as not reaching a third.
    #[error("the peer at {peer} gave up, saying: {cause}")]
    #[non_exhaustive]
    PeerFailed {
        /// Where.
        peer: SocketAddr,
        /// Its message.
        cause: String,
    },
    /// The game could not be saved or hashed.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}
