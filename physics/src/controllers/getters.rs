//! Reading a controller's tuning back, as an AI or a tuning panel does.

use quadrille_ecs::ActionId;

use super::{Platformer, TopDown};

macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $($field:ident).+;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> $type {
            self.$($field).+
        }
    )*};
}

impl Platformer {
    getters! {
        /// The cells a second of [`running`](Self::running).
        run_speed: f32 = tuning.gait.speed;
        /// The seconds in which [`running`](Self::running) reaches that speed.
        run_up_seconds: f32 = tuning.gait.seconds;
        /// What [`air_control`](Self::air_control) set.
        air_share: f32 = tuning.air_control;
        /// The cells of [`jumping`](Self::jumping).
        jump_height: f32 = tuning.jump_height;
        /// The seconds in which [`jumping`](Self::jumping) reaches that height.
        jump_seconds: f32 = tuning.apex_seconds;
        /// What [`short_jumps`](Self::short_jumps) set.
        short_jump_height: f32 = tuning.least_jump_height;
        /// The factor on gravity of [`falling`](Self::falling).
        fall_gravity_factor: f32 = tuning.fall_gravity;
        /// The top speed of [`falling`](Self::falling).
        fall_speed: f32 = tuning.fall_speed;
        /// What [`coyote_time`](Self::coyote_time) set.
        coyote_seconds: f32 = tuning.coyote_seconds;
        /// What [`jump_buffer`](Self::jump_buffer) set.
        buffer_seconds: f32 = tuning.buffer_seconds;
        /// What [`corner_correction`](Self::corner_correction) set.
        corner_cells: f32 = tuning.corner_cells;
        /// What [`climbing`](Self::climbing) set.
        climb_speed: f32 = tuning.climb_speed;
    }

    /// The slide speed and the push speed of [`wall_jumping`](Self::wall_jumping), if it is on.
    pub fn wall_speeds(&self) -> Option<(f32, f32)> {
        self.tuning.walls()
    }

    /// What [`jump_button`](Self::jump_button) set.
    pub fn jump_action(&self) -> ActionId {
        self.tuning.button()
    }
}

impl TopDown {
    getters! {
        /// The cells a second of [`running`](Self::running).
        run_speed: f32 = gait.speed;
        /// The seconds in which [`running`](Self::running) reaches that speed.
        run_up_seconds: f32 = gait.seconds;
        /// What [`corner_correction`](Self::corner_correction) set.
        corner_cells: f32 = corner_cells;
    }
}
