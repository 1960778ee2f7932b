//! Running the destroy hooks: as a step ends, or sooner when a level does.

use hecs::{Entity, World};

use crate::Tick;

/// Hooks that keep spawning and destroying are cut off here, as they would never end.
const MAX_ROUNDS: usize = 1 << 20;

pub(crate) type DestroyHook = Box<dyn FnMut(&mut Tick, Entity)>;

impl Tick {
    /// Ends a level: destroys the entities that `of_level` lists, and runs the destroy hooks now, while the level is
    /// still there. They can ask [`went_with_level`](crate::Destroyed::went_with_level). What they spawn for it goes
    /// too, with no hooks.
    ///
    /// For the levels crate.
    #[doc(hidden)]
    pub fn clear_level(&mut self, of_level: impl Fn(&World) -> Vec<Entity>) {
        let destroy_all = |tick: &mut Self| {
            of_level(&tick.world).into_iter().for_each(|entity| tick.commands.destroy(entity));
            tick.apply_commands();
        };
        self.run_destroy_hooks();
        self.destroyed.is_clearing_level = true;
        destroy_all(self);
        self.run_destroy_hooks();
        destroy_all(self);
        self.destroyed.take_unhooked();
        self.destroyed.is_clearing_level = false;
    }

    /// For each of this step's dead that they have not yet seen.
    pub(crate) fn run_destroy_hooks(&mut self) {
        if self.destroy_hooks.is_empty() {
            return;
        }
        let mut hooks = std::mem::take(&mut self.destroy_hooks);
        for round in 0.. {
            let unseen = self.destroyed.take_unhooked();
            if unseen.is_empty() {
                break;
            }
            assert!(round < MAX_ROUNDS, "destroy hooks keep spawning and destroying entities without end");
            for index in unseen {
                let Some(entity) = self.destroyed.nth(index) else { break };
                hooks.iter_mut().for_each(|hook| hook(self, entity));
            }
            self.apply_commands();
        }
        self.destroy_hooks = hooks;
    }
}
