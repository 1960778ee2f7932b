//! The AI that plays the quest. It sees what a player could, and has only the stick and the buttons.

mod moves;
mod route;

use quadrille::prelude::*;

use self::{moves::Move, route::Chart};
use super::{
    Progress,
    cast::{BREAKABLE, HARMFUL, Lock},
    foes::Toad,
    hero::{Hero, SLASH_REACH},
};

/// What it goes for, in order.
const ERRANDS: [&str; 6] = ["Snail", "Dash", "Feather", "Seal", "Toad", "Beacon"];

/// An [`InputSource`] that finds the abilities, fights what is in its way, and lights the beacon.
#[derive(Default)]
pub struct Ai {
    chart: Option<Chart>,
    /// The move that it is making, and for how many ticks it has.
    current: Option<(Move, u32)>,
    last: Input,
}

/// The hero, as the AI sees it.
struct Me {
    body: Body,
    legs: Platformer,
    abilities: Abilities,
}

impl InputSource for Ai {
    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        let mut heroes =
            seen.world.query::<(&Body, &Platformer, &Abilities, Option<&Suspended>)>().with::<&Hero>();
        let is_fading = seen.resources.get::<CurrentLevel>().is_leaving();
        self.last = match heroes.iter().next() {
            Some((&body, &legs, &abilities, None)) if !is_fading => {
                self.play(&Me { body, legs, abilities }, seen)
            }
            _ => {
                self.current = None;
                // Letting go would cut short a jump into the room above.
                Input::default().with(Button::Jump, self.last.held(Button::Jump))
            }
        };
        self.last
    }
}

impl Ai {
    fn play(&mut self, me: &Me, seen: &Observation<'_>) -> Input {
        let progress = *seen.resources.get::<Progress>();
        let current = seen.resources.get::<CurrentLevel>();
        let Some((room, errand)) = next_errand(&current, &progress) else { return Input::default() };
        let is_here = room.id() == current.level().id();
        let is_close = is_here && errand.feet().distance(me.body.position().to_vec2()) < 2.0;
        if errand.name() == "Snail" && is_close {
            return Input::default().with(Button::Use, !self.last.held(Button::Use));
        }
        let mut toads = seen.world.query::<&Body>().with::<&Toad>();
        if let Some(toad) = toads.iter().next() {
            return self.duel(me, toad, seen);
        }
        let target = nearest(me, seen, BREAKABLE, vec2(SLASH_REACH + 0.4, 1.3));
        if let Some(gap) = target.filter(|_| me.body.on_ground()) {
            self.current = None;
            return self.strike(me, gap);
        }
        let input = self.travel(me, &current, &progress, (room, errand));
        input.with(Button::Fire, target.is_some_and(|gap| gap.x * me.body.facing() > 0.0))
    }

    fn travel(
        &mut self,
        me: &Me,
        current: &CurrentLevel,
        progress: &Progress,
        goal: (&Level, &Object),
    ) -> Input {
        self.current.take_if(|(step, ticks)| step.is_over(*ticks, &me.body));
        let chart = match &mut self.chart {
            Some(chart) if chart.is_for(progress) => chart,
            stale => stale.insert(Chart::new(current.project(), progress)),
        };
        let (step, ticks) =
            self.current.get_or_insert_with(|| (chart.next_move(me, self.last, current.level(), goal), 0));
        *ticks += 1;
        step.input(*ticks - 1)
    }

    /// Turns to something that is `gap` away, and slashes.
    fn strike(&self, me: &Me, gap: Vec2) -> Input {
        let faces_it = gap.x * me.body.facing() >= 0.0;
        let steps_up = !faces_it || gap.x.abs() > SLASH_REACH + 0.3;
        let stick = Vec2::X * if steps_up { gap.x.signum() } else { 0.0 };
        Input::default().with_stick(stick).with(Button::Fire, faces_it)
    }

    /// Stays at the tip of its slash, runs from under a leap, and jumps the waves.
    fn duel(&self, me: &Me, toad: &Body, seen: &Observation<'_>) -> Input {
        let x = me.body.position().to_vec2().x;
        let landing = toad.position().to_vec2().x + toad.speed().x * seconds_to_land(toad, &me.body);
        let middle = seen.resources.get::<TileMap>().size().x as f32 / 2.0;
        let is_cornered = (landing - middle).abs() > middle - 7.0;
        let side = if is_cornered && !toad.on_ground() { middle - landing } else { x - landing }.signum();
        let wanted = landing + side * if toad.on_ground() { 2.6 } else { 4.5 };
        let input = if (wanted - x).abs() > 0.4 {
            Input::default().with_stick(Vec2::X * (wanted - x).signum())
        } else {
            Input::default().with_stick(Vec2::X * if me.body.facing() == side { -side } else { 0.0 })
        };
        let mut harmful = seen.world.query::<(&Body, &Collider)>().without::<&Lock>();
        let is_wave_near =
            harmful.iter().filter(|(_, collider)| collider.layers() == HARMFUL).any(|(wave, _)| {
                let gap = (me.body.position() - wave.position()).x;
                gap.abs() < 2.5 && gap * wave.speed().x > 0.0
            });
        let keeps_rising = self.last.held(Button::Jump) && me.body.speed().y < 0.0;
        let jumps = is_wave_near && me.body.on_ground() && !self.last.held(Button::Jump);
        let is_near = me.body.distance_to(toad) < 3.2;
        let blows = is_near && toad.on_ground() && !self.last.held(Button::Use);
        input.with(Button::Jump, jumps || keeps_rising).with(Button::Fire, is_near).with(Button::Use, blows)
    }
}

fn next_errand<'a>(current: &'a CurrentLevel, progress: &Progress) -> Option<(&'a Level, &'a Object)> {
    let find =
        |name: &str| current.project().levels().iter().find_map(|room| Some((room, room.object(name)?)));
    ERRANDS.into_iter().filter_map(find).find(|(_, object)| match object.name() {
        "Snail" => !progress.bubble,
        "Beacon" => !progress.won,
        _ => !current.is_removed(object.key()),
    })
}

/// The way to the nearest collider on these layers that is within `reach` on both axes, and in sight.
fn nearest(me: &Me, seen: &Observation<'_>, layers: CollisionLayers, reach: Vec2) -> Option<Vec2> {
    let map = seen.resources.get::<TileMap>();
    let mut others = seen.world.query::<(&Body, &Collider)>();
    let others = others
        .iter()
        .filter(|(body, other)| other.layers().intersects(layers) && body.can_see(&me.body, &map));
    let gaps =
        others.map(|(body, _)| body.center() - me.body.center()).filter(|gap| gap.abs().cmplt(reach).all());
    gaps.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

fn seconds_to_land(toad: &Body, hero: &Body) -> f32 {
    let height = (hero.position() - toad.position()).y.max(0.0);
    let (speed, gravity) = (toad.speed().y, toad.gravity_strength());
    ((speed * speed + 2.0 * gravity * height).sqrt() - speed) / gravity
}
