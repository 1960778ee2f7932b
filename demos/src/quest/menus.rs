//! The title, the pause menu, conversations and the ending, and the save file that they share.

use quadrille::{Intent, ObjectKey, PadButton, PlayerOptions, Storage, prelude::*};

use super::{
    Args, Progress,
    cast::Thing,
    hud::{self, Notice},
    progress::{Feat, Save},
};
use crate::{Failure, Options, Pilot};

const SLOT: &str = "quest progress";

pub(super) fn install(game: &mut Game, args: &Args, options: &Options) -> Result<(), Failure> {
    // A run of a set length is a test or a replay, which nothing holds up.
    let is_watched = !options.headless && options.ticks.is_none();
    let has_title = is_watched && options.pilot() == Pilot::Player && options.load.is_none();
    // Only the player writes over the player's own save.
    let may_save = options.replay.is_none() && (has_title || options.data.is_some());
    let storage = if may_save { options.storage.clone() } else { Storage::in_memory() };
    let mut save: Option<Save> = None;
    if args.continues && options.replay.is_none() {
        save = Some(options.storage.load(SLOT)?.ok_or("there is no saved quest to continue")?);
    }

    let rows =
        PlayerOptions::new(storage.clone()).action("Left", Intent::Left).action("Right", Intent::Right);
    let rows = rows.action("Jump", Button::Jump).action("Slash", Button::Fire).action("Dash", Button::Dash);
    game.add(rows.action("Bubble", Button::Use));
    game.on_enter(move |frame| {
        frame.scenes.shared.insert(storage.clone());
        match save.take() {
            Some(save) => frame.request(save),
            None if has_title => frame.scenes.push(title()),
            None => {}
        }
    });
    game.on_pre(pause_on_key);
    game.on_frame(autosave);
    if is_watched {
        game.on_frame(talk_and_end);
    }
    Ok(())
}

fn autosave(frame: &mut Frame<'_>) {
    if frame.events.read::<Feat>().any(|feat| matches!(feat, Feat::Found(..) | Feat::Unlocked(_))) {
        save_now(frame);
    }
}

fn save_now(frame: &mut Frame<'_>) {
    let save =
        Save { progress: *frame.resources.get(), marks: frame.resources.get::<CurrentLevel>().marks() };
    if let Err(error) = frame.scenes.shared.get::<Storage>().save(SLOT, &save) {
        frame.cosmetics.insert(Notice::new(format!("Not saved: {error}")));
    }
}

fn title() -> Game {
    let mut saved = None;
    let mut is_asking = false;
    let mut scene = Menu::scene(move |menu, frame| {
        let saved = saved.get_or_insert_with(|| frame.scenes.shared.get::<Storage>().load::<Save>(SLOT));
        let mut start = None;
        if is_asking {
            menu.title("Sure?");
            menu.text("The saved game will be lost.");
            is_asking = !(menu.button("Keep it") || menu.back());
            start = menu.button("Start over").then(Save::default);
        } else {
            menu.title("WICK");
            menu.text("The last flame in the valley");
            match saved {
                Ok(Some(save)) => start = menu.button("Continue").then(|| save.clone()),
                Ok(None) => {}
                Err(error) => menu.text(&format!("The saved game was not read: {error}")),
            }
            if menu.button("New game") {
                is_asking = !matches!(saved, Ok(None));
                start = (!is_asking).then(Save::default);
            }
            if menu.button("Options") {
                frame.scenes.push(PlayerOptions::menu());
            }
            if menu.button("Quit") {
                frame.scenes.stop();
            }
        }
        if let Some(save) = start {
            frame.scenes.pop_then(|game| game.request(save));
        }
    });
    scene.insert_cosmetic(hud::title_theme());
    scene
}

/// A menu over the game. `across` is its place, from 0 at the window's left to 1 at its right.
fn interlude(title: &'static str, text: String, resume: &'static str, across: f32) -> Game {
    Menu::scene(move |menu, frame| {
        menu.title(title);
        menu.anchor(vec2(across, 0.5));
        menu.text(&text);
        if menu.button(resume) || menu.back() || pauses(frame) {
            frame.scenes.pop();
        }
        if menu.button("Options") {
            frame.scenes.push(PlayerOptions::menu());
        }
        if menu.button("Save and quit") {
            frame.scenes.pop_then(|game| {
                save_now(game);
                game.scenes.push(self::title());
            });
        }
    })
}

fn pauses(frame: &Frame<'_>) -> bool {
    let devices = frame.cosmetics.get::<Devices>();
    devices.pressed(Key::Escape) || devices.pressed(Key::P) || devices.pressed(PadButton::Start)
}

fn pause_on_key(frame: &mut Frame<'_>) {
    if frame.cosmetics.get::<Devices>().pressed(Key::Tab) {
        frame.cosmetics.get_mut::<Pilot>().swap();
    }
    if pauses(frame) {
        frame.scenes.push(interlude("Paused", hud::tally(frame), "Resume", 0.5));
    }
}

fn talk_and_end(frame: &mut Frame<'_>) {
    for feat in frame.events.read::<Feat>() {
        match feat {
            Feat::Found(Thing::Beacon, ..) => _ = frame.timers.after("ending", 5.0),
            // The AI does not read, so it is not held up.
            _ if *frame.cosmetics.get::<Pilot>() == Pilot::Ai => {}
            Feat::Found(_, key, _) => talk(frame, key, "lines"),
            Feat::TalkedAgain(key) => talk(frame, key, "later"),
            _ => {}
        }
    }
    if frame.timers.fired("ending") && frame.resources.get::<Progress>().won {
        let text = format!("The beacon burns again.\nThank you for playing!\n{}", hud::tally(frame));
        frame.scenes.push(interlude("Sunrise", text, "Keep exploring", 0.1));
    }
}

/// Says what the designer has written in a field of the object, if anything.
fn talk(frame: &mut Frame<'_>, key: ObjectKey, field: &str) {
    let level = frame.resources.get::<CurrentLevel>().level().clone();
    let Some(object) = level.objects().iter().find(|object| object.key() == key) else { return };
    let Some(speaker) = object.fields()["speaker"].as_str() else { return };
    let mut dialogue = Dialogue::default();
    for line in object.fields()[field].items().iter().filter_map(|line| line.as_str()) {
        dialogue = dialogue.say(speaker, &hud::with_controls(line, frame));
    }
    frame.scenes.push(dialogue.scene(|_, _| {}));
}
