//! Trying every move at once in a private game, with the real physics and the real rules.

use quadrille::{Platformer, Solid, WorldView, prelude::*};

use super::moves::Move;
use crate::platformer::{
    cast::{self, Beetle, Coin, Door, Hero, Lift},
    rules,
};

/// Only what is within this many cells takes part, and only this many of each kind.
const REACH: Vec2 = vec2(12.0, 24.0);
const MAX_OF_A_KIND: usize = 24;
/// A move should not end with a beetle this close.
const ELBOW_ROOM: Vec2 = vec2(2.0, 1.0);

/// All of the hero that decides how it moves.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub(super) body: Body,
    pub(super) legs: Platformer,
    pub(super) last_input: Input,
}

/// What came of one move.
#[derive(Clone)]
pub(super) struct Outcome {
    /// As it was before it began.
    pub(super) tried: Move,
    pub(super) end: Stance,
    pub(super) ticks: u32,
    pub(super) hurt: bool,
    pub(super) ends_by_a_beetle: bool,
    /// The coins and doors on the way.
    pub(super) touched: Vec<Entity>,
}

/// A copy of the hero that tries one move.
struct Understudy {
    doing: Move,
    outcome: Outcome,
    stomped: Vec<Entity>,
}

#[derive(Default)]
struct Notes {
    prizes: Vec<(Entity, Bounds)>,
    outcomes: Vec<Outcome>,
}

pub(super) struct Rehearsal(Game);

impl Default for Rehearsal {
    fn default() -> Self {
        let mut game = Game::new(TileMap::default());
        game.on_fixed(cast::patrol);
        game.on_fixed(cast::run_lifts);
        game.on_fixed(steer);
        game.on_fixed(judge).in_stage(Stage::Late);
        Self(game)
    }
}

impl Rehearsal {
    /// Every move from a stance that ends in no pit, in a level that stands still.
    pub(super) fn among_tiles(&mut self, from: Stance, seen: &Observation<'_>) -> Vec<Outcome> {
        self.set_scene(from, seen);
        self.run(seen)
    }

    /// The same with the beetles and lifts as they are now.
    pub(super) fn live(&mut self, from: Stance, seen: &Observation<'_>) -> Vec<Outcome> {
        self.set_scene(from, seen);
        self.0.edit(|tick| {
            let mut beetles = seen.world.query::<(&Body, &Platformer)>().with::<&Beetle>();
            for (body, legs) in beetles.iter().filter(|(body, _)| is_near(body, from)).take(MAX_OF_A_KIND) {
                tick.world.spawn((Beetle, *body, *legs, Controller::default()));
            }
            let mut lifts = seen.world.query::<(&Body, &Lift, &Solid)>();
            for (body, lift, solid) in
                lifts.iter().filter(|(body, ..)| is_near(body, from)).take(MAX_OF_A_KIND)
            {
                tick.world.spawn((*body, *lift, *solid));
            }
        });
        self.run(seen)
    }

    fn set_scene(&mut self, from: Stance, seen: &Observation<'_>) {
        self.0.insert_resource(seen.resources.get::<TileMap>().clone());
        self.0.insert_resource(Notes { prizes: prizes_near(from, seen.world), outcomes: Vec::new() });
        self.0.edit(|tick| {
            tick.world.clear();
            let mut pad = Controller::default();
            pad.set(from.last_input);
            for tried in Move::all_from(&from.body) {
                let outcome = Outcome {
                    tried,
                    end: from,
                    ticks: 0,
                    hurt: false,
                    ends_by_a_beetle: false,
                    touched: Vec::new(),
                };
                tick.world.spawn((
                    Understudy { doing: tried, outcome, stomped: Vec::new() },
                    from.body,
                    from.legs,
                    pad,
                ));
            }
        });
    }

    fn run(&mut self, seen: &Observation<'_>) -> Vec<Outcome> {
        while self.0.world().query::<&Understudy>().iter().len() > 0 {
            self.0.tick();
        }
        let mut outcomes =
            self.0.edit(|tick| std::mem::take(&mut tick.resources.get_mut::<Notes>().outcomes));
        if seen.world.query::<&Hero>().iter().any(|hero| hero.fears_pits != Some(false)) {
            outcomes.retain(|outcome| !rules::is_at_the_bottom(&outcome.end.body, &seen.resources.get()));
        }
        outcomes
    }
}

fn is_near(body: &Body, hero: Stance) -> bool {
    (body.position() - hero.body.position()).abs().cmplt(REACH).all()
}

fn prizes_near(hero: Stance, world: WorldView<'_>) -> Vec<(Entity, Bounds)> {
    let mut all = world.query::<(Entity, &Body)>().with::<quadrille::hecs::Or<&Coin, &Door>>();
    let mut near: Vec<_> = all.iter().filter(|(_, body)| is_near(body, hero)).collect();
    near.sort_by(|(_, a), (_, b)| a.distance_to(&hero.body).total_cmp(&b.distance_to(&hero.body)));
    near.into_iter().take(MAX_OF_A_KIND).map(|(prize, body)| (prize, body.bounds())).collect()
}

fn steer(tick: &mut Tick) {
    for (understudy, body, pad) in tick.world.query_mut::<(&mut Understudy, &Body, &mut Controller)>() {
        pad.set(understudy.doing.input(body));
    }
}

fn judge(tick: &mut Tick) {
    let (map, mut notes) = (tick.resources.get::<TileMap>(), tick.resources.get_mut::<Notes>());
    let mut beetles = tick.world.query::<(Entity, &Body)>().with::<&Beetle>();
    let beetles: Vec<_> = beetles.iter().collect();
    for (entity, Understudy { doing, outcome, stomped }, body, legs, pad) in
        &mut tick.world.query::<(Entity, &mut Understudy, &mut Body, &Platformer, &Controller)>()
    {
        let bounds = body.bounds();
        outcome.hurt |= rules::is_on_spikes(bounds, &map);
        outcome.ends_by_a_beetle = false;
        for (beetle, shell) in &beetles {
            if stomped.contains(beetle) {
                continue;
            } else if !shell.bounds().overlaps(bounds) {
                outcome.ends_by_a_beetle |= Bounds::around(shell.center(), ELBOW_ROOM).overlaps(bounds);
            } else if rules::stomp(body, shell) {
                stomped.push(*beetle);
            } else {
                outcome.hurt = true;
            }
        }
        for (prize, _) in notes.prizes.iter().filter(|(_, prize)| prize.overlaps(bounds)) {
            if !outcome.touched.contains(prize) {
                outcome.touched.push(*prize);
            }
        }
        if doing.is_over(body, legs) {
            let end = Stance { body: *body, legs: *legs, last_input: pad.input() };
            notes.outcomes.push(Outcome { end, ticks: doing.ticks, ..outcome.clone() });
            tick.commands.destroy(entity);
        }
    }
}
