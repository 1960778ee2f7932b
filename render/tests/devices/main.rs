//! From what devices do to what ticks see, with no window.

mod bindings;
mod gamepads;
mod mouse;
mod touch;
#[cfg(feature = "macroquad")]
mod window;

use quadrille_ecs::{Controller, Game, Input, Runner};
use quadrille_render::{Bindings, Control, DeviceEvent, DeviceInput, Devices, Visuals};

const TICK: f64 = 1.0 / 60.0;

/// Each tick's controllers, by player.
type Seen = Vec<Vec<Controller>>;

struct Rig(Runner);

impl Rig {
    fn new(players: impl IntoIterator<Item = Bindings>) -> Self {
        let mut game = Game::new(Visuals);
        for (player, bindings) in players.into_iter().enumerate() {
            game.spawn((Controller::player(player),));
            game.inputs().set(player, DeviceInput::new(bindings));
        }
        game.insert_resource(Seen::new()).on_fixed(|tick| {
            let controllers = tick.world.query_mut::<&Controller>().into_iter().copied().collect();
            tick.resources.get_mut::<Seen>().push(controllers);
        });
        Self(Runner::new(game))
    }

    fn devices(&self) -> std::cell::RefMut<'_, Devices> {
        self.0.game().cosmetics().get_mut()
    }

    fn bindings(&mut self) -> &mut Bindings {
        &mut self.0.game_mut().inputs().get_mut::<DeviceInput>(0).unwrap().bindings
    }

    /// Runs a frame of one tick, and returns each player's controller in it.
    fn tick(&mut self, events: &[DeviceEvent]) -> Vec<Controller> {
        events.iter().for_each(|event| self.devices().send(*event));
        self.0.run_for(TICK);
        self.0.game().resources().get::<Seen>().last().unwrap().clone()
    }

    /// The first player's input in each tick so far.
    fn inputs(&self) -> Vec<Input> {
        self.0.game().resources().get::<Seen>().iter().map(|players| players[0].input()).collect()
    }
}

fn down(control: impl Into<Control>) -> DeviceEvent {
    DeviceEvent::Pressed(control.into())
}

fn up(control: impl Into<Control>) -> DeviceEvent {
    DeviceEvent::Released(control.into())
}
