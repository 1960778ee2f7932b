//! The ready options menu.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[cfg(feature = "sound")]
use crate::Audio;
use crate::{Bindings, Control, DeviceInput, Frame, Fullscreen, Game, Intent, Menu, Plugin, Stage, Storage};

const SLOT: &str = "options";
const FORMAT_VERSION: u32 = 1;
/// A change is saved once it has rested this long, so that dragging a slider does not write in every frame.
const SAVE_AFTER_SECONDS: f32 = 0.5;

/// The [`Plugin`] behind a ready options [`menu`](Self::menu): volumes, fullscreen and key bindings, kept in the
/// storage's slot "options".
///
/// Add it to the first scene. It then applies to every scene, and is one of the values that they
/// [share](crate::Scenes::shared).
///
/// ```
/// # use quadrille::{Intent, PlayerOptions, Storage, prelude::*};
/// let options = PlayerOptions::new(Storage::in_memory()).action("Left", Intent::Left).action("Jump", Button::Jump);
/// let mut runner = Runner::new(Game::new(options));
/// runner.scenes().push(PlayerOptions::menu());
/// ```
#[derive(Clone, Debug)]
pub struct PlayerOptions {
    storage: Storage,
    defaults: Bindings,
    /// The rows that rebind, by label.
    actions: Vec<(String, Intent)>,
    bindings: Bindings,
    chosen: Chosen,
    /// Why the slot was not read. It is then left alone, until the player resets the options.
    unread: Option<String>,
    unsaved: Option<String>,
    /// Seconds since a change that is yet to be saved.
    changed: Option<f32>,
}

/// What is stored: only what the player has changed, so that a game's later defaults still apply to the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Chosen {
    version: u32,
    /// By bus.
    volumes: BTreeMap<String, f32>,
    fullscreen: bool,
    controls: Vec<(Intent, Vec<Control>)>,
}

impl Default for Chosen {
    fn default() -> Self {
        Self { version: FORMAT_VERSION, volumes: BTreeMap::new(), fullscreen: false, controls: Vec::new() }
    }
}

impl PlayerOptions {
    /// With what the storage holds. If that cannot be read, the menu says why, and the defaults apply.
    pub fn new(storage: Storage) -> Self {
        let loaded = match storage.load::<Chosen>(SLOT) {
            Ok(Some(chosen)) if chosen.version > FORMAT_VERSION => {
                Err("they are from a newer release".into())
            }
            loaded => loaded.map_err(|error| error.to_string()),
        };
        Self {
            storage,
            defaults: Bindings::default(),
            actions: Vec::new(),
            bindings: Bindings::default(),
            unread: loaded.as_ref().err().cloned(),
            chosen: loaded.ok().flatten().unwrap_or_default(),
            unsaved: None,
            changed: None,
        }
    }

    /// With a row that rebinds this action. Once there is one, the options set the bindings of player 0's
    /// [`DeviceInput`] in every scene.
    #[must_use]
    pub fn action(mut self, label: &str, intent: impl Into<Intent>) -> Self {
        self.actions.push((label.into(), intent.into()));
        self
    }

    /// With these bindings for whatever the player has not changed, in place of the engine's defaults.
    #[must_use]
    pub fn default_bindings(self, defaults: Bindings) -> Self {
        Self { defaults, ..self }
    }

    /// The scene to push. It has sliders for volumes if the game has added its sounds by then.
    ///
    /// # Panics
    /// In its first frame, if no scene has added the plugin.
    pub fn menu() -> Game {
        let mut scene = Menu::scene(|menu, frame| {
            menu.title("Options");
            Self::rows(menu, frame);
            if menu.button("Back") || menu.back() {
                frame.scenes.pop();
            }
        });
        scene.on_exit(|frame| frame.scenes.shared.get_mut::<Self>().save());
        scene
    }

    /// Lists its rows in a menu of your own.
    ///
    /// # Panics
    /// If no scene has added the plugin.
    pub fn rows(menu: &mut Menu, frame: &Frame<'_>) {
        let mut options = frame.scenes.shared.get_mut::<Self>();
        let before = options.chosen.clone();
        if let Some(cause) = &options.unread {
            menu.text(&format!("The saved options were not read: {cause}. Reset to save new ones."));
        }
        #[cfg(feature = "sound")]
        if let Some(audio) = frame.cosmetics.try_get::<Audio>() {
            options.volume_rows(menu, &audio);
        }
        let mut fullscreen = frame.scenes.shared.get_mut::<Fullscreen>();
        if menu.toggle("Fullscreen", &mut fullscreen.0) {
            options.chosen.fullscreen = fullscreen.0;
        }
        options.binding_rows(menu);
        if menu.button("Reset") {
            // The buses that the player had turned down go back up.
            let volumes = before.volumes.keys().map(|bus| (bus.clone(), 1.0)).collect();
            options.chosen = Chosen { volumes, ..Chosen::default() };
            options.bindings = options.defaults.clone();
            options.unread = None;
            options.changed = Some(0.0);
            fullscreen.0 = false;
        }
        if let Some(cause) = &options.unsaved {
            menu.text(&format!("Not saved: {cause}"));
        }
        if options.chosen != before {
            options.changed = Some(0.0);
        }
    }

    #[cfg(feature = "sound")]
    fn volume_rows(&mut self, menu: &mut Menu, audio: &Audio) {
        let rows: [(_, &[_]); 3] = [
            ("Volume", &[Audio::MASTER]),
            ("Music", &[Audio::MUSIC]),
            ("Effects", &[Audio::EFFECTS, Audio::MENU]),
        ];
        for (label, buses) in rows {
            let mut volume = self.chosen.volumes.get(buses[0]).copied().unwrap_or(audio.volume(buses[0]));
            if menu.slider(label, &mut volume, 0.0..=1.0) {
                self.chosen.volumes.extend(buses.iter().map(|bus| (bus.to_string(), volume)));
            }
        }
    }

    fn binding_rows(&mut self, menu: &mut Menu) {
        let mut rebound = false;
        for (label, intent) in &self.actions {
            rebound |= menu.rebind(label, &mut self.bindings, *intent);
        }
        if rebound {
            // An action with no row may have lost a control too.
            let changed = Intent::all()
                .filter(|intent| !self.bindings.controls(*intent).eq(self.defaults.controls(*intent)));
            self.chosen.controls =
                changed.map(|intent| (intent, self.bindings.controls(intent).collect())).collect();
        }
    }

    fn save(&mut self) {
        if self.changed.take().is_some() && self.unread.is_none() {
            self.unsaved = self.storage.save(SLOT, &self.chosen).err().map(|error| error.to_string());
        }
    }
}

impl Plugin for PlayerOptions {
    fn install(mut self, game: &mut Game) {
        self.bindings = self.defaults.clone();
        for (intent, controls) in &self.chosen.controls {
            self.bindings.unbind(*intent);
            controls.iter().for_each(|control| self.bindings.bind(*intent, *control));
        }
        game.add(Obey).on_enter(move |frame| {
            // A title scene that is built again finds them there.
            if frame.scenes.shared.try_get::<Self>().is_none() {
                // A page cannot go fullscreen as it loads.
                frame
                    .scenes
                    .shared
                    .insert(Fullscreen(self.chosen.fullscreen && !cfg!(target_family = "wasm")));
                frame.scenes.shared.insert(self.clone());
                frame.scenes.add_to_all(Obey);
            }
        });
    }
}

/// Makes a scene follow the options. It is also the cosmetic that says that the scene does.
#[derive(Clone)]
struct Obey;

impl Plugin for Obey {
    fn install(self, game: &mut Game) {
        if game.cosmetics().try_get::<Self>().is_some() {
            return;
        }
        game.insert_cosmetic(self);
        game.on_pre(apply_and_save).named("player_options").in_stage(Stage::Late).always();
        #[cfg(feature = "sound")]
        {
            // Only a change is passed on, so that a game can turn a bus down for a while.
            let mut applied = BTreeMap::new();
            let set_volumes = move |frame: &mut Frame<'_>| {
                let volumes = &frame.scenes.shared.get::<PlayerOptions>().chosen.volumes;
                if let Some(audio) = frame.cosmetics.try_get::<Audio>().filter(|_| applied != *volumes) {
                    volumes.iter().for_each(|(bus, volume)| audio.set_volume(bus, *volume));
                    applied.clone_from(volumes);
                }
            };
            game.on_pre(set_volumes).named("set_volumes").in_stage(Stage::Late).always();
        }
    }
}

fn apply_and_save(frame: &mut Frame<'_>) {
    let time = frame.time();
    let mut options = frame.scenes.shared.get_mut::<PlayerOptions>();
    if let Some(player) = frame.inputs.get_mut::<DeviceInput>(0)
        && !options.actions.is_empty()
        && player.bindings != options.bindings
    {
        player.bindings = options.bindings.clone();
    }
    if let Some(seconds) = options.changed.as_mut().filter(|_| !time.covered) {
        *seconds += time.real_dt;
        if *seconds > SAVE_AFTER_SECONDS {
            options.save();
        }
    }
}
