use std::{cell::RefCell, rc::Rc};

use quadrille::{DeviceEvent, hecs::Component, prelude::*};

/// The seconds in a tick at the default rate.
pub(crate) const TICK: f64 = 1.0 / 60.0;
/// Frame rates that divide neither evenly into nor by the tick rate, and some that do.
pub(crate) const FRAME_RATES: [u32; 5] = [24, 30, 60, 144, 240];
pub(crate) const BAD_NUMBERS: [f32; 6] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0];

/// What systems saw, for the test to look at.
pub(crate) struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T> Log<T> {
    /// One handle for the test and one for a system.
    pub(crate) fn pair() -> (Self, Self) {
        let log = Self(Rc::default());
        (log.clone(), log)
    }

    pub(crate) fn push(&self, item: T) {
        self.0.borrow_mut().push(item);
    }

    pub(crate) fn extend(&self, items: impl IntoIterator<Item = T>) {
        self.0.borrow_mut().extend(items);
    }

    pub(crate) fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Logs each event of a type with the number of the tick that sent it.
pub(crate) fn hear<E: Clone + 'static>(game: &mut Game) -> Log<(u64, E)> {
    let (log, writer) = Log::pair();
    game.on_fixed(move |tick| writer.extend(tick.events.read().map(|event| (tick.number(), event))))
        .in_stage(Stage::Last);
    log
}

/// Logs the numbers of the ticks in which something is true.
pub(crate) fn ticks_when(game: &mut Game, mut test: impl FnMut(&mut Tick) -> bool + 'static) -> Log<u64> {
    let (log, writer) = Log::pair();
    game.on_fixed(move |tick| writer.extend(test(tick).then_some(tick.number())));
    log
}

/// Adds a system that acts in one tick only.
pub(crate) fn in_tick(game: &mut Game, number: u64, mut act: impl FnMut(&mut Tick) + 'static) {
    game.on_fixed(move |tick| {
        if tick.number() == number {
            act(tick);
        }
    });
}

pub(crate) fn component<T: Component>(tick: &mut Tick, entity: Entity) -> &mut T {
    tick.world.query_one_mut::<&mut T>(entity).unwrap()
}

pub(crate) fn change<T: Component, R>(
    game: &mut Game,
    entity: Entity,
    change: impl FnOnce(&mut T) -> R,
) -> R {
    game.edit(|tick| change(component(tick, entity)))
}

pub(crate) fn copy_of<T: Component + Clone>(game: &Game, entity: Entity) -> T {
    T::clone(&game.world().get::<&T>(entity).unwrap())
}

pub(crate) fn run_ticks(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.tick());
}

/// Runs `seconds` of real time at a frame rate.
pub(crate) fn play(runner: &mut Runner, seconds: f64, fps: u32) {
    (0..(seconds * f64::from(fps)).round() as u32).for_each(|_| runner.run_for(1.0 / f64::from(fps)));
}

pub(crate) fn game_at(hz: u32, plugin: impl Plugin) -> Game {
    Game::builder().rate(TickRate::new(hz).unwrap()).build(plugin)
}

pub(crate) fn send(runner: &Runner, events: &[DeviceEvent]) {
    events.iter().for_each(|event| runner.game().cosmetics().get_mut::<Devices>().send(*event));
}

pub(crate) fn down(key: Key) -> DeviceEvent {
    DeviceEvent::Pressed(key.into())
}

pub(crate) fn up(key: Key) -> DeviceEvent {
    DeviceEvent::Released(key.into())
}

/// A room with a player's box on its floor, who runs with the stick and jumps.
pub(crate) fn jumping_game() -> (Game, Entity) {
    let mut game = Game::new((TileMap::new(40, 12).unwrap(), Visuals));
    let body = Body::at(Position::new(4.0, 12.0)).gravity(30.0);
    let hero = game.spawn((body, Controller::player(0), Sprite::solid(0xffffff), Effects::default()));
    game.on_fixed(|tick| {
        for (body, pad) in tick.world.query_mut::<(&mut Body, &Controller)>() {
            body.set_speed_x(8.0 * pad.stick().x);
            if pad.pressed(Button::Jump) {
                body.set_speed_y(-18.0);
            }
        }
    });
    (game, hero)
}

pub(crate) fn jump() -> Input {
    Input::default().with(Button::Jump, true)
}

#[track_caller]
pub(crate) fn assert_near(got: impl Into<f64>, wanted: impl Into<f64>, tolerance: f64) {
    let (got, wanted) = (got.into(), wanted.into());
    assert!((got - wanted).abs() <= tolerance, "{got} is not within {tolerance} of {wanted}");
}
