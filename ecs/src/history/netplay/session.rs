use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use ggrs::{DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Netplay, NetplayError, NetplayStatus,
    peers::Peers,
    socket::{Ending, Socket},
};
use crate::{
    Input, Inputs, MAX_PLAYERS, Snapshot,
    history::{recording::Recording, replay::Header},
    simulation::{Simulation, Step},
    state::snapshot::Jump,
};

/// How many ticks may be guessed before the game waits for a peer.
const MAX_PREDICTION: usize = 8;
/// A peer cannot send input this far past the last tick until it has all of ours up to there. So the session runs on
/// for these empty frames, and nobody leaves while another still needs it.
const CLOSING_FRAMES: u64 = MAX_PREDICTION as u64 + Netplay::MAX_INPUT_DELAY as u64 + 2;
/// A game that is ahead of its peers gives up one tick in this many, which is too few to see.
const WAIT_SPACING: u32 = 8;

struct Types;

impl ggrs::Config for Types {
    type Input = WireInput;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = SocketAddr;
}

/// ggrs needs the inputs of one peer's players to be of one size, and an [`Input`] with no pointer is shorter.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct WireInput([u8; 32]);

impl WireInput {
    fn new(input: Input) -> Self {
        let mut bytes = [0; 32];
        // It takes 26 bytes at most, and all zeros is the default input.
        let _ = postcard::to_slice(&input, &mut bytes);
        Self(bytes)
    }

    fn input(self) -> Input {
        postcard::from_bytes(&self.0).unwrap_or_default()
    }
}

pub(crate) struct Session {
    ggrs: P2PSession<Types>,
    peers: Peers,
    pub(crate) status: NetplayStatus,
    unanswered: Vec<SocketAddr>,
    started: Instant,
    connect_timeout: Duration,
    /// Goes with each checksum, to tell another game from a desync.
    identity: u64,
    first_tick: u64,
    /// The frames whose inputs are all certain, and have been simulated as such.
    settled: u64,
    /// ggrs keeps the first input that it is given for a frame, so sources are not asked again while it waits.
    has_input: bool,
    /// The due ticks through which it is still to give up one in every few.
    slow_ticks: u32,
    waiting: bool,
    closed: bool,
}

impl From<GgrsError> for NetplayError {
    fn from(error: GgrsError) -> Self {
        Self::Setup(error.to_string())
    }
}

impl Session {
    pub(crate) fn start(sim: &Simulation, mut netplay: Netplay) -> Result<Self, NetplayError> {
        netplay.players.sort();
        check(&netplay).map_err(NetplayError::Setup)?;
        let mut builder = SessionBuilder::<Types>::new()
            .with_num_players(netplay.players.len())?
            .with_fps(sim.tick.rate.hz() as usize)?
            .with_max_prediction_window(MAX_PREDICTION)
            .with_input_delay(netplay.input_delay.into())
            .with_disconnect_timeout(netplay.disconnect_timeout)
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 });
        for (player, peer) in &netplay.players {
            builder = builder.add_player(peer.map_or(PlayerType::Local, PlayerType::Remote), *player)?;
        }
        let socket = Socket::new(netplay.socket);
        Ok(Self {
            identity: xxh3_64(&postcard::to_stdvec(&Header::of(sim, "")?).unwrap_or_default()),
            ggrs: builder.start_p2p_session(socket.clone())?,
            peers: Peers::new(socket, netplay.players.iter().map(|(_, peer)| *peer).collect()),
            status: NetplayStatus::default(),
            unanswered: netplay.players.iter().filter_map(|(_, peer)| *peer).collect(),
            started: Instant::now(),
            connect_timeout: netplay.connect_timeout,
            first_tick: sim.tick.number,
            settled: 0,
            has_input: false,
            slow_ticks: 0,
            waiting: true,
            closed: false,
        })
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    /// Whether the latest tick that was due did not run.
    pub(crate) fn is_waiting(&self) -> bool {
        self.waiting
    }

    /// Sends and receives. Call it every frame, so that the peers know of a game that is paused.
    pub(crate) fn poll(&mut self, last_tick: Option<u64>) {
        self.ggrs.poll_remote_clients();
        let heard = self.peers.listen(last_tick);
        // A game that has ended still answers, for a peer that is a little behind.
        if !self.closed {
            self.handle_events(last_tick);
        }
        match heard {
            Err(_) if self.has_settled(last_tick, 0) => self.closed = true,
            Err(error) if !self.closed => self.fail(error),
            _ => {}
        }
        self.report(last_tick);
    }

    fn report(&mut self, last_tick: Option<u64>) {
        let ending = match &self.status.error {
            // These are passed on as they came, so that every peer hears of the first cause.
            Some(NetplayError::Stopped { tick, .. }) => Some(Ending::Stopped(*tick)),
            Some(NetplayError::PeerFailed { cause, .. }) => Some(Ending::Failed(cause.clone())),
            Some(error) => Some(Ending::Failed(error.to_string())),
            None => last_tick.filter(|_| self.closed).map(Ending::Stopped),
        };
        self.peers.report(ending);
    }

    fn handle_events(&mut self, last_tick: Option<u64>) {
        let events: Vec<_> = self.ggrs.events().collect();
        for event in events {
            match event {
                GgrsEvent::Synchronized { addr } => self.unanswered.retain(|peer| *peer != addr),
                GgrsEvent::NetworkInterrupted { .. } => self.status.interrupted = true,
                GgrsEvent::NetworkResumed { .. } => self.status.interrupted = false,
                GgrsEvent::WaitRecommendation { skip_frames } => self.slow_ticks = skip_frames * WAIT_SPACING,
                GgrsEvent::Disconnected { .. } if self.has_settled(last_tick, 0) => self.closed = true,
                GgrsEvent::Disconnected { addr } => self.fail(NetplayError::Left(addr)),
                GgrsEvent::DesyncDetected { remote_checksum, addr, .. }
                    if (remote_checksum >> 64) as u64 != self.identity =>
                {
                    self.fail(NetplayError::OtherGame(addr));
                }
                GgrsEvent::DesyncDetected { frame, addr, .. } => self.note_desync(addr, frame as u64),
                GgrsEvent::Synchronizing { .. } => {}
            }
        }
        self.status.connected = self.unanswered.is_empty();
        if let Some(peer) = self.unanswered.first().filter(|_| self.started.elapsed() > self.connect_timeout)
        {
            self.fail(NetplayError::NeverCame(*peer));
        }
        let players = self.ggrs.remote_player_handles().into_iter();
        let ping = players.filter_map(|player| Some(self.ggrs.network_stats(player).ok()?.ping)).max();
        self.status.ping = Duration::from_millis(ping.unwrap_or(0) as u64);
    }

    /// ggrs reports those that it finds together in no order.
    fn note_desync(&mut self, peer: SocketAddr, frame: u64) {
        let tick = (self.first_tick + frame).saturating_sub(1);
        self.status
            .error
            .take_if(|error| matches!(error, NetplayError::Desync { tick: seen, .. } if *seen > tick));
        self.fail(NetplayError::Desync { peer, tick });
    }

    fn fail(&mut self, error: NetplayError) {
        self.status.error.get_or_insert(error);
        self.closed = true;
    }

    fn has_settled(&self, last_tick: Option<u64>, more: u64) -> bool {
        last_tick.is_some_and(|last| self.first_tick + self.settled >= last.saturating_add(more))
    }

    /// Returns whether the game has moved on.
    pub(crate) fn run_due_tick(
        &mut self,
        sim: &mut Simulation,
        inputs: &mut Inputs,
        recording: &mut Recording,
        last_tick: Option<u64>,
    ) -> bool {
        let before = sim.tick.number;
        self.poll(last_tick);
        self.slow_ticks = self.slow_ticks.saturating_sub(1);
        let gives_way = self.slow_ticks % WAIT_SPACING == 1;
        if self.status.connected && !self.closed && !gives_way {
            if let Err(error) = self.advance(sim, inputs, recording, last_tick) {
                self.fail(error);
            }
            self.report(last_tick);
        }
        self.waiting = sim.tick.number == before;
        sim.tick.number > before
    }

    fn advance(
        &mut self,
        sim: &mut Simulation,
        inputs: &mut Inputs,
        recording: &mut Recording,
        last_tick: Option<u64>,
    ) -> Result<(), NetplayError> {
        if !self.has_input {
            for player in self.ggrs.local_player_handles() {
                self.ggrs.add_local_input(player, WireInput::new(inputs.poll(player, &sim.tick)))?;
            }
        }
        let frame = self.ggrs.current_frame();
        let confirmed = self.ggrs.confirmed_frame();
        for request in self.ggrs.advance_frame()? {
            self.serve(request, sim, recording, last_tick.unwrap_or(u64::MAX))?;
        }
        self.has_input = self.ggrs.current_frame() == frame;
        self.settled = (confirmed + 1).min(self.ggrs.current_frame()) as u64;
        self.closed = self.has_settled(last_tick, CLOSING_FRAMES);
        Ok(())
    }

    fn serve(
        &mut self,
        request: GgrsRequest<Types>,
        sim: &mut Simulation,
        recording: &mut Recording,
        last_tick: u64,
    ) -> Result<(), NetplayError> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let checksum = u128::from(self.identity) << 64 | u128::from(sim.checksum()?.0);
                // The closing frames run no tick, so to a peer that plays on they would look like a desync.
                let is_tick = self.first_tick + frame as u64 <= last_tick;
                cell.save(frame, Some(sim.snapshot_for_rollback()?), is_tick.then_some(checksum));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                self.status.rollbacks += 1;
                if let Some(snapshot) = cell.data() {
                    sim.load(&snapshot, Jump::Rollback);
                }
            }
            GgrsRequest::AdvanceFrame { .. } if sim.tick.number >= last_tick => {}
            GgrsRequest::AdvanceFrame { inputs } => {
                let of = |player: usize| inputs.get(player).map(|(wire, _)| wire.input()).unwrap_or_default();
                recording.run_step(sim, &Step::Tick(std::array::from_fn(of)));
            }
        }
        Ok(())
    }
}

fn check(netplay: &Netplay) -> Result<(), String> {
    let players = &netplay.players;
    let own = netplay.address;
    let numbers: Vec<_> = players.iter().map(|(player, _)| *player).collect();
    let mut peers = players.iter().filter_map(|(_, peer)| *peer);
    if numbers.len() > MAX_PLAYERS || !numbers.iter().copied().eq(0..numbers.len()) {
        Err(format!("the players are {numbers:?}, but must count up from 0, to at most {}", MAX_PLAYERS - 1))
    } else if players.iter().all(|(_, peer)| peer.is_some()) {
        Err("no player is local".into())
    } else if netplay.input_delay > Netplay::MAX_INPUT_DELAY {
        Err(format!("the input delay is over the limit of {} ticks", Netplay::MAX_INPUT_DELAY))
    } else if peers.clone().any(|peer| peer == own) {
        Err(format!("{own} is this game's own address, and cannot be a peer's"))
    } else if let Some(peer) = peers.find(|peer| own.ip().is_loopback() && !peer.ip().is_loopback()) {
        Err(format!("it listens on {own}, which only this machine can reach, but has a peer at {peer}"))
    } else {
        Ok(())
    }
}
