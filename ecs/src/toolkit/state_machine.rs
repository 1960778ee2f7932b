use serde::{Deserialize, Serialize};

use crate::{Name, Sequence, Steps, Tick, TimeScale, time::sane_seconds};

/// The component that holds which named state an entity is in, for how long, and its place in that state's script.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let guard = game.spawn((StateMachine::new("patrol"),));
/// game.on_fixed(|tick| {
///     for machine in tick.world.query_mut::<&mut StateMachine>() {
///         if machine.is("patrol") && machine.seconds() >= 1.0 {
///             machine.go_to("rest");
///         }
///         if machine.run("rest", |steps| steps.wait(0.5)) {
///             machine.go_to("patrol");
///         }
///     }
/// });
/// (0..70).for_each(|_| game.tick());
/// assert!(game.world().get::<&StateMachine>(guard).unwrap().is("rest"));
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StateMachine {
    state: Name,
    seconds: f64,
    script: Sequence,
}

impl StateMachine {
    /// In this state.
    pub fn new(state: &str) -> Self {
        Self { state: Name::new(state), seconds: 0.0, script: Sequence::default() }
    }

    /// The state that it is in.
    pub fn state(&self) -> Name {
        self.state
    }

    /// Whether it is in this one.
    #[inline]
    pub fn is(&self, state: &str) -> bool {
        self.state.is(state)
    }

    /// The seconds of the entity's time since it entered it.
    pub fn seconds(&self) -> f32 {
        self.seconds as f32
    }

    /// Enters a state, whose time and script start afresh. The state that it is in already carries on.
    pub fn go_to(&mut self, state: &str) {
        if !self.is(state) {
            self.state = Name::new(state);
            self.seconds = 0.0;
            self.script.restart();
        }
    }

    /// In this state, runs a script as [`Sequence::run`] does. Returns true in the one tick in which that ends.
    pub fn run(&mut self, state: &str, script: impl FnOnce(&mut Steps<'_>)) -> bool {
        self.is(state) && self.script.run(script)
    }

    /// Lets `dt` seconds pass. A [`Game`](crate::Game) does this for components; call it for one that is kept elsewhere.
    pub fn advance(&mut self, dt: f32) {
        self.seconds += f64::from(sane_seconds(dt));
        self.script.advance(dt);
    }
}

pub(crate) fn advance_state_machines(tick: &mut Tick) {
    let dt = tick.dt();
    for (machine, scale) in tick.world.query_mut::<(&mut StateMachine, Option<&TimeScale>)>() {
        machine.advance(dt * scale.map_or(1.0, TimeScale::get));
    }
}
