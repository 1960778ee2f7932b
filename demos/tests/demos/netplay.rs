//! Real processes, which talk only to loopback sockets that these tests open.

use std::{
    net::{SocketAddr, UdpSocket},
    process::{Child, Command, Output, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use ggrs::{GgrsError, GgrsRequest, SessionBuilder};
use quadrille::{Rng, Snapshot, prelude::*};
use quadrille_demos::{golden, versus};

use crate::{command_line::assert_fails, support::*};

const LOSS: f32 = 0.1;
/// Longer than a busy machine takes to run the ticks that may be guessed, so that the slower peer guesses too.
const DELAY_MILLIS: std::ops::Range<i32> = 50..70;

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

/// Two peers, and a network between them that delays, reorders and loses packets.
struct Match {
    peers: Vec<Child>,
    /// Each stands, for one peer, in place of the other.
    sockets: [UdpSocket; 2],
    addresses: [Option<SocketAddr>; 2],
    in_flight: Vec<(Instant, usize, Vec<u8>)>,
    rng: Rng,
    delivered: u32,
    lost: u32,
}

impl Match {
    fn start(arguments: [&[&str]; 2]) -> Self {
        let sockets = [socket(), socket()];
        let spawn = |side: usize| {
            let (player, relay) = (side + 1, sockets[side].local_addr().unwrap());
            let line = format!("versus --headless --net {player} --listen 127.0.0.1:0 --peer {relay}");
            let mut command = Command::new(BINARY);
            command.args(line.split(' ')).args(arguments[side]);
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
        };
        let (peers, rng) = (vec![spawn(0), spawn(1)], Rng::new(1));
        Self { peers, sockets, addresses: [None; 2], in_flight: Vec::new(), rng, delivered: 0, lost: 0 }
    }

    fn relay_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let (deadline, mut buffer) = (Instant::now() + Duration::from_secs(180), [0; 4096]);
        while !done(self) {
            let now = Instant::now();
            assert!(now < deadline, "the match hangs");
            for side in 0..2 {
                while let Ok((length, from)) = self.sockets[side].recv_from(&mut buffer) {
                    self.addresses[side] = Some(from);
                    let due = now + Duration::from_millis(self.rng.int(DELAY_MILLIS) as u64);
                    match self.rng.chance(LOSS) {
                        true => self.lost += 1,
                        false => self.in_flight.push((due, 1 - side, buffer[..length].to_vec())),
                    }
                }
            }
            for (_, side, packet) in self.in_flight.extract_if(.., |(due, ..)| *due <= now) {
                let sent = self.addresses[side].map(|address| self.sockets[side].send_to(&packet, address));
                self.delivered += u32::from(matches!(sent, Some(Ok(_))));
            }
            sleep(Duration::from_millis(1));
        }
    }

    fn outputs(&mut self) -> Vec<Output> {
        self.relay_until(|game| game.peers.iter_mut().all(|peer| peer.try_wait().unwrap().is_some()));
        self.peers.drain(..).map(|peer| peer.wait_with_output().unwrap()).collect()
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        self.peers.iter_mut().for_each(|peer| drop(peer.kill().and_then(|()| peer.wait())));
    }
}

#[test]
fn two_processes_play_2000_ticks_through_delay_and_loss_and_end_on_one_checksum() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.replay");
    let path = path.to_str().unwrap();
    // So patient that no stall of a busy machine ends it.
    let both = ["--ticks", "2000", "--wait", "3600"];
    let mut game =
        Match::start([&[&both[..], &["--record", path]].concat(), &[&both[..], &["--fps", "144"]].concat()]);
    let ends: Vec<_> = game.outputs().iter().map(summary).collect();
    println!("{ends:?}, {} packets lost and {} delivered", game.lost, game.delivered);
    assert!(game.lost > game.delivered / 15, "{} lost of {}", game.lost, game.delivered);
    for end in &ends {
        assert_eq!((&end["tick"], &end["checksum"]), (&2000.into(), &ends[0]["checksum"]));
        assert!(end["rollbacks"].as_u64().unwrap() > 20, "{ends:?}");
    }
    assert_eq!(summary(&run(["--headless", "--replay", path]))["checksum"], ends[0]["checksum"]);
}

#[test]
fn a_peer_that_is_killed_gives_the_other_a_message() {
    let mut game = Match::start([&["--ticks", "1000000"]; 2]);
    game.relay_until(|game| game.delivered > 500);
    game.peers[1].kill().unwrap();
    let output = game.outputs().remove(0);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("has left"), "{said}");
}

#[test]
fn a_peer_that_never_comes_and_a_port_that_is_taken_give_messages() {
    let silent = socket();
    let silent = silent.local_addr().unwrap();
    let alone = format!("versus --net 1 --listen 127.0.0.1:0 --peer {silent} --wait 0");
    assert_fails(alone.split(' '), 1, "never answered");
    let crowded = format!("versus --headless --net 1 --listen {silent} --peer {silent}");
    assert_fails(crowded.split(' '), 1, "cannot listen");
}

struct Types;

impl ggrs::Config for Types {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = SocketAddr;
}

/// ggrs rolls back seven ticks in every frame, and compares the checksums.
fn sync_test(mut game: Game) -> Result<(), GgrsError> {
    let mut session = SessionBuilder::<Types>::new().with_check_distance(7).start_synctest_session()?;
    let (mut rng, mut held) = (Rng::new(1), [Input::default(); 2]);
    for _ in 0..1000 {
        for (player, input) in held.iter_mut().enumerate() {
            if rng.chance(0.1) {
                let moving = Input::default().with_stick(vec2(rng.int(-1..2) as f32, 0.0));
                *input = moving.with(Button::Jump, rng.chance(0.5)).with(Button::Fire, rng.chance(0.5));
            }
            session.add_local_input(player, *input)?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(game.snapshot().unwrap()), Some(game.checksum().unwrap().0.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => game.roll_back(&cell.data().unwrap()).unwrap(),
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (player, (input, _)) in inputs.into_iter().enumerate() {
                        game.inputs().set(player, move |_: &Observation<'_>| input);
                    }
                    game.tick();
                }
            }
        }
    }
    Ok(())
}

#[test]
fn ggrs_sync_test_passes_and_fails_a_game_with_hidden_state() {
    let game = || versus::game(&Default::default(), &golden::options()).unwrap();
    assert_eq!(sync_test(game()), Ok(()));
    let (mut broken, mut count) = (game(), 0_u32);
    broken.register::<u32>().on_fixed(move |tick| {
        count += 1;
        tick.resources.insert(count);
    });
    assert!(matches!(sync_test(broken), Err(GgrsError::MismatchedChecksum { .. })));
}
