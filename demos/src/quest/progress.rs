//! What the hero has found, and going back to a lantern: after a death, or from a save.

use quadrille::{ObjectKey, ObjectMarks, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    cast::{HERO, Lock, THING, Thing},
    hero::Hero,
};

/// The mark of a lantern that burns.
pub(super) const LIT: &str = "lit";

/// The resource that says how far the quest has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Whether the snail has given its bubble.
    pub bubble: bool,
    /// Whether the dash is found.
    pub dash: bool,
    /// Whether the double jump is found.
    pub feather: bool,
    /// The hearts found, beyond the first four.
    pub extra_hearts: u32,
    /// The embers found.
    pub embers: u32,
    /// The last lantern that the hero touched.
    pub lantern: Option<ObjectKey>,
    /// How often the hero has gone out.
    pub deaths: u32,
    /// The ticks played before the beacon was lit.
    pub ticks: u32,
    /// Whether the beacon is lit.
    pub won: bool,
}

impl Progress {
    pub(super) fn hearts(&self) -> u32 {
        4 + self.extra_hearts.min(8)
    }

    /// What the hero can do with what it has found.
    pub fn abilities(&self) -> Abilities {
        let abilities = Abilities::default().air_jumps(self.feather.into());
        if self.dash { abilities.dashing(4.5, 0.2, 0.25) } else { abilities }
    }
}

/// What is kept between runs, and the request to play on from it. The default is a new game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Save {
    pub(super) progress: Progress,
    pub(super) marks: ObjectMarks,
}

/// Events for the effects, the dialogue and the autosave.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Feat {
    Found(Thing, ObjectKey, Position),
    TalkedAgain(ObjectKey),
    Unlocked(Position),
    Hurt(Position),
    Quake(Position),
}

pub(super) fn install(game: &mut Game) {
    game.register_saved::<Progress>("progress").register_saved::<Feat>("feat");
    game.on_request("play from", play_from);
    game.on_fixed(open_gates);
    game.on_fixed(find_things).in_stage(Stage::Late);
    game.on_fixed(count_time_and_deaths).in_stage(Stage::Late);
    game.on_destroy(keep_locks_broken);
}

fn play_from(tick: &mut Tick, Save { progress, marks }: Save) {
    tick.resources.insert(progress);
    tick.resources.get_mut::<CurrentLevel>().set_marks(marks);
    for (abilities, life) in tick.world.query_mut::<(&mut Abilities, &mut Life)>() {
        *abilities = progress.abilities();
        *life = Life::new(progress.hearts()).lingering();
    }
    return_to_lantern(tick);
}

fn return_to_lantern(tick: &mut Tick) {
    let mut current = tick.resources.get_mut::<CurrentLevel>();
    if !tick.resources.get::<Progress>().lantern.is_some_and(|lantern| current.go_to_key(lantern)) {
        current.go_to("Dusk_Glade");
    }
}

fn find_things(tick: &mut Tick) {
    let mut progress = tick.resources.get_mut::<Progress>();
    let mut current = tick.resources.get_mut::<CurrentLevel>();
    // After a load, these are still the things of the game before.
    if current.is_leaving() {
        return;
    }
    for [hero, entity] in tick.resources.get::<Overlaps>().between(HERO, THING) {
        let found = tick.world.query_one_mut::<(&Thing, &ObjectKey, &Body)>(entity);
        let Ok((thing, key, place)) = found.map(|(thing, key, body)| (*thing, *key, body.center())) else {
            continue;
        };
        let hero = tick.world.query_one_mut::<(&Controller, &mut Life, &mut Abilities)>(hero);
        let Some((pad, life, abilities)) = hero.ok().filter(|(_, life, _)| life.is_alive()) else { continue };
        let before = (*progress, life.points());
        match thing {
            Thing::Ember => progress.embers += 1,
            Thing::Heart => progress.extra_hearts += 1,
            Thing::Dash => progress.dash = true,
            Thing::Feather => progress.feather = true,
            Thing::Beacon => progress.won = true,
            Thing::Snail if !pad.pressed(Button::Use) => {}
            Thing::Snail if progress.bubble => tick.events.send(Feat::TalkedAgain(key)),
            Thing::Snail => progress.bubble = true,
            Thing::Lantern => {
                progress.lantern = Some(key);
                current.mark(key, LIT, true);
            }
        }
        if matches!(thing, Thing::Heart | Thing::Lantern) {
            life.set_max(progress.hearts());
            life.heal(progress.hearts());
        }
        if matches!(thing, Thing::Dash | Thing::Feather) {
            *abilities = progress.abilities();
        }
        if matches!(thing, Thing::Ember | Thing::Heart | Thing::Dash | Thing::Feather) {
            current.remove(key);
            tick.commands.destroy(entity);
        }
        if before != (*progress, life.points()) {
            tick.events.send(Feat::Found(thing, key, place));
        }
    }
}

fn keep_locks_broken(tick: &mut Tick, entity: Entity) {
    if tick.destroyed.get::<&Lock>(entity).is_some()
        && !tick.destroyed.went_with_level(entity)
        && let (Some(key), Some(body)) =
            (tick.destroyed.get::<&ObjectKey>(entity), tick.destroyed.get::<&Body>(entity))
    {
        let mut current = tick.resources.get_mut::<CurrentLevel>();
        let gate = current.level().object("Gate").map(Object::key);
        gate.into_iter().chain([*key]).for_each(|key| current.remove(key));
        tick.events.send(Feat::Unlocked(body.center()));
    }
}

fn open_gates(tick: &mut Tick) {
    let is_locked = tick.world.query_mut::<&Lock>().into_iter().len() > 0;
    tick.world.query_mut::<&mut BodyTween>().into_iter().for_each(|gate| gate.set_forward(!is_locked));
}

fn count_time_and_deaths(tick: &mut Tick) {
    let mut progress = tick.resources.get_mut::<Progress>();
    progress.ticks = progress.ticks.saturating_add((!progress.won).into());
    for Died { entity, .. } in tick.events.read() {
        if tick.world.satisfies::<&Hero>(entity) {
            progress.deaths += 1;
            tick.timers.after("relight", 0.9);
        }
    }
    drop(progress);
    if tick.timers.fired("relight") {
        return_to_lantern(tick);
    }
}
