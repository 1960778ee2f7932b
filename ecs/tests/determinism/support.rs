//! A small game that spawns, destroys and reshapes entities as its inputs say.

use std::{cell::RefCell, io, rc::Rc};

use glam::ivec2;
use hecs::Entity;
use quadrille_ecs::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Spot(pub(crate) i32);
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Burning(u8);
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Loot(Vec<u8>);
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Follows(Entity);
/// Takes in every query's order and every id, so that no difference stays hidden.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tally(pub(crate) u64);
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Bang(pub(crate) u64);
#[derive(Serialize, Deserialize)]
pub(crate) struct Gift(pub(crate) i32);

pub(crate) fn brawl(seed: u64) -> Game {
    let mut game = Game::builder().id("brawl").seed(seed).build(());
    game.register::<Spot>().register::<Burning>().register::<Loot>().register::<Follows>();
    game.register::<Tally>().register::<Bang>().insert_resource(Tally(0));
    game.spawn((Controller::player(0),));
    game.spawn((Controller::player(1),));
    game.on_fixed(tally);
    game.on_fixed(act);
    game.on_destroy(|tick, entity| tick.resources.get_mut::<Tally>().0 ^= entity.to_bits().get());
    game.on_request("gift", |tick, Gift(value)| tick.commands.spawn((Spot(value),)));
    game
}

fn tally(tick: &mut Tick) {
    let mut tally = tick.resources.get_mut::<Tally>();
    let entities = tick.world.query_mut::<Entity>().into_iter().map(|entity| entity.to_bits().get());
    for value in entities.chain(tick.events.read::<Bang>().map(|bang| bang.0)) {
        tally.0 = tally.0.wrapping_mul(31).wrapping_add(value);
    }
    tally.0 ^= u64::from(tick.timers.times_fired("fuse"));
}

fn act(tick: &mut Tick) {
    let pads: Vec<_> = tick.world.query_mut::<&Controller>().into_iter().copied().collect();
    let others: Vec<_> = tick.world.query_mut::<Entity>().without::<&Controller>().into_iter().collect();
    for pad in pads {
        for spot in tick.world.query_mut::<&mut Spot>() {
            spot.0 += pad.stick().x as i32;
        }
        if pad.pressed(Button::Fire) {
            tick.events.send(Bang(tick.number()));
            tick.timers.after("fuse", 0.1);
        }
        let target = tick.rng.pick(&others).copied();
        match (tick.rng.int(0..4), target) {
            (0, _) if pad.held(Button::Fire) => tick.commands.spawn((Spot(0), Loot(vec![1, 2]))),
            (1, _) if pad.held(Button::Fire) => tick.commands.spawn(()),
            (2, Some(target)) if pad.held(Button::Fire) => tick.commands.spawn((Follows(target), Spot(5))),
            (0, Some(target)) if pad.held(Button::Jump) => tick.commands.insert(target, (Burning(3),)),
            (1, Some(target)) if pad.held(Button::Jump) => tick.commands.remove::<Spot>(target),
            (2, Some(target)) if pad.held(Button::Jump) => tick.commands.remove::<Loot>(target),
            (_, Some(target)) if pad.held(Button::Dash) || others.len() > 20 => {
                tick.commands.destroy(target);
            }
            _ => {}
        }
    }
}

pub(crate) fn random_keys(rng: &mut Rng) -> Input {
    let input = Input::default().with_stick(ivec2(rng.int(-1..2), rng.int(-1..2)).as_vec2());
    [Button::Fire, Button::Jump, Button::Dash]
        .into_iter()
        .fold(input, |input, key| input.with(key, rng.chance(0.5)))
}

/// Someone at a keyboard, who changes keys ten times a second.
pub(crate) fn masher(seed: u64) -> impl InputSource {
    let (mut rng, mut input) = (Rng::new(seed), Input::default());
    move |_: &Observation<'_>| {
        if rng.chance(1.0 / 6.0) {
            input = random_keys(&mut rng);
        }
        input
    }
}

pub(crate) fn played_brawl() -> Game {
    let mut game = brawl(1);
    game.inputs().set(0, masher(2));
    game
}

/// Returns the checksum after each.
pub(crate) fn run(game: &mut Game, ticks: u64) -> Vec<Checksum> {
    let tick = |_| {
        game.tick();
        game.checksum().unwrap()
    };
    (0..ticks).map(tick).collect()
}

/// A file in memory, on a disk that may have only so much room.
#[derive(Clone, Default)]
pub(crate) struct Memory(Rc<RefCell<Vec<u8>>>, pub(crate) Option<usize>);

impl Memory {
    pub(crate) fn recording(game: &mut Game) -> Self {
        let file = Self::default();
        game.record_to(file.clone(), "").unwrap();
        file
    }

    pub(crate) fn with_room(bytes: usize) -> Self {
        Self(Rc::default(), Some(bytes))
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.0.borrow().clone()
    }

    pub(crate) fn replay(&self) -> Replay {
        Replay::from_bytes(&self.0.borrow()).unwrap()
    }
}

impl io::Write for Memory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut file = self.0.borrow_mut();
        match self.1.map_or(bytes.len(), |room| bytes.len().min(room - file.len())) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            fitting => file.write(&bytes[..fitting]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A replay of [`played_brawl`], and the checksum after each tick.
pub(crate) fn recorded(ticks: u64) -> (Memory, Vec<Checksum>) {
    let mut game = played_brawl();
    let file = Memory::recording(&mut game);
    let checksums = run(&mut game, ticks);
    game.finish_recording().unwrap();
    (file, checksums)
}

pub(crate) fn played_back(replay: Replay) -> Game {
    let mut game = brawl(replay.seed());
    game.play(replay).unwrap();
    game.play_to_end().unwrap();
    game
}

#[track_caller]
pub(crate) fn assert_says<T>(outcome: Result<T, impl ToString>, words: &str) {
    let message = outcome.err().expect("it should fail").to_string();
    assert!(message.contains(words), "\"{message}\" should say \"{words}\"");
}

/// Collects the bangs that reach the frame phases.
pub(crate) fn listen(game: &mut Game) -> Rc<RefCell<Vec<u64>>> {
    let heard = Rc::new(RefCell::new(Vec::new()));
    let ears = heard.clone();
    game.on_frame(move |frame| ears.borrow_mut().extend(frame.events.read::<Bang>().map(|bang| bang.0)))
        .always();
    heard
}
