//! Saving a game, and loading it in another process.

use std::{
    any::{TypeId, type_name},
    marker::PhantomData,
};

use hecs::Component;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Game, ResourcesView, SaveError, State,
    state::{
        registry::Role,
        save::codec::{AsWords, Converted, Direct, Packed},
    },
};

impl Game {
    /// [Registers](Self::register) a component, resource or event of the game's own, and lets [`save`](Self::save) write
    /// it. Saves store `name`, so keep it when the type is renamed. A field that it gains needs `#[serde(default)]`.
    ///
    /// A cosmetic type is registered as such first.
    ///
    /// # Panics
    /// If the name is another type's, or the type has another name. The engine's names start with `quadrille.`.
    #[track_caller]
    pub fn register_saved<T: State + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        self.register::<T>().sim.savables.add(name, Direct::<T>(PhantomData));
        self
    }

    /// Like [`register_saved`](Self::register_saved), for a type that is registered already and is saved as another.
    /// `from` also gets the resources of the game that is about to be replaced. The errors are sentences.
    ///
    /// # Panics
    /// As `register_saved`, or if the type is not registered.
    #[track_caller]
    pub fn register_saved_as<T: Component + Clone, Form: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        to: impl Fn(&T) -> Result<Form, String> + 'static,
        from: impl Fn(Form, ResourcesView<'_>) -> Result<T, String> + 'static,
    ) -> &mut Self {
        let is_registered = self.sim.registry.get(TypeId::of::<T>()).is_some();
        assert!(is_registered, "register `{}` before saying how it is saved", type_name::<T>());
        self.sim.savables.add(name, Converted { to: Box::new(to), from: Box::new(from) });
        self
    }

    #[doc(hidden)]
    pub fn register_packed<T: State + Packed>(&mut self, name: &'static str) -> &mut Self {
        self.register::<T>().sim.savables.add(name, AsWords::<T>(PhantomData));
        self
    }

    /// The registered types that ticks write and [`save`](Self::save) would refuse. A test can check that there is
    /// none, and so not wait for the one level that has it.
    pub fn unsavable_types(&self) -> Vec<String> {
        let entries = self
            .sim
            .registry
            .entries
            .iter()
            .filter(|entry| matches!(entry.role, Role::State(_) | Role::Look));
        entries
            .filter(|entry| self.sim.savables.of_type(entry.id).is_none())
            .map(|entry| entry.name.clone())
            .collect()
    }

    /// The whole simulation as bytes, sprites included, for [`load`](Self::load) in any process and on any platform.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
    /// struct Gold(u32);
    /// let build = || {
    ///     let mut game = Game::new(());
    ///     game.register_saved::<Gold>("gold").insert_resource(Gold(0));
    ///     game.on_fixed(|tick| tick.resources.get_mut::<Gold>().0 += 1);
    ///     game
    /// };
    /// let mut today = build();
    /// today.tick();
    /// let mut tomorrow = build();
    /// tomorrow.load(&today.save()?)?;
    /// assert_eq!(tomorrow.resources().get::<Gold>().0, 1);
    /// # Ok::<(), SaveError>(())
    /// ```
    ///
    /// # Errors
    /// If it holds a type that is not [registered for saving](Self::register_saved), or that would not load again.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.sim.save()
    }

    /// Goes on from a [`save`](Self::save), as after a [`restore`](Self::restore). Build the game as ever first: its
    /// systems, input sources and cosmetics are not in the save. A recording ends here.
    ///
    /// # Errors
    /// If the save is cut off, damaged, newer, from another game or from other levels, or the game is playing a replay
    /// or is in netplay. The game is then as it was.
    pub fn load(&mut self, save: &[u8]) -> Result<(), SaveError> {
        if let Some(doing) = self.timeline.driver() {
            return Err(SaveError::Busy(doing));
        }
        let snapshot = self.sim.read_save(save)?;
        Ok(self.restore(&snapshot)?)
    }
}
