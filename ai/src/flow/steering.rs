//! Steering a whole crowd by a [`FlowField`], a group of bodies at a time.

use hecs::{Query, World};
use quadrille_ecs::{
    Controller,
    cache::{prefetch, prefetch_all},
    threads::{BATCH, share},
};
use quadrille_physics::{
    Body, InstructionSet,
    simd::{Centers, Kernel, Lanes, Simd, set_bits, set_sticks},
};

use super::{FlowField, spread::Way};

/// Each stage runs over this many bodies before the next begins.
const BLOCK: usize = 128;

impl FlowField {
    /// Sets the stick of every [`Controller`] that no player holds to [`steer`](Self::steer) its body, among the entities
    /// that match `Who`; `()` matches all. It is several times as fast as a loop, and uses every core with the `parallel`
    /// feature.
    ///
    /// ```
    /// # use {quadrille_ai::*, quadrille_ecs::*, quadrille_physics::*, glam::*};
    /// let mut field = FlowField::new(vec2(0.75, 0.75));
    /// field.update(&TileMap::new(9, 1)?, [Position::new(8.5, 0.5)]);
    /// let mut world = hecs::World::new();
    /// let body = Body::at(Position::new(0.5, 0.5)).pivot(0.5, 0.5);
    /// let rat = world.spawn((body, Controller::default(), Crowd::default()));
    /// field.steer_all::<&Crowd>(&mut world);
    /// assert_eq!(world.get::<&Controller>(rat).unwrap().stick(), Vec2::X);
    /// # Ok::<(), TileMapError>(())
    /// ```
    pub fn steer_all<Who: Query>(&self, world: &mut World) {
        for archetype in world.archetypes().filter(|archetype| archetype.satisfies::<Who>()) {
            let Some(mut pads) = archetype.get::<&mut Controller>() else { continue };
            let Some(bodies) = archetype.get::<&Body>() else { continue };
            self.steer_rows(&bodies, &mut pads, InstructionSet::fastest());
        }
    }

    fn steer_rows(&self, bodies: &[Body], pads: &mut [Controller], set: InstructionSet) {
        let is_cached = self.costs.is_worth_caching_for(bodies.len());
        if is_cached {
            prefetch_all(&self.ways);
        }
        share(bodies.len(), bodies.chunks(BATCH).zip(pads.chunks_mut(BATCH)), |(bodies, pads)| {
            let in_groups = if self.ways.is_empty() {
                0
            } else {
                set.run(Steering { field: self, bodies, pads, is_cached })
            };
            (in_groups..bodies.len()).for_each(|row| self.steer_one(&bodies[row], &mut pads[row]));
        });
    }

    #[inline(never)]
    fn steer_one(&self, body: &Body, pad: &mut Controller) {
        if pad.player_index().is_none() {
            pad.set(pad.input().with_stick(self.steer(body)));
        }
    }
}

/// Steers as many whole groups as there are, and returns the number of bodies in them.
struct Steering<'a> {
    field: &'a FlowField,
    bodies: &'a [Body],
    pads: &'a mut [Controller],
    /// Whether all of the field has been prefetched.
    is_cached: bool,
}

impl Kernel for Steering<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let Self { field, bodies, pads, is_cached } = self;
        let in_groups = bodies.len() / S::LANES * S::LANES;
        let mut words = [0; BLOCK];
        let mut offs_x = [0; BLOCK];
        let mut offs_y = [0; BLOCK];
        for (bodies, pads) in bodies[..in_groups].chunks(BLOCK).zip(pads.chunks_mut(BLOCK)) {
            let firsts = || (0..bodies.len() / S::LANES).map(|group| group * S::LANES);
            for first in firsts() {
                simd.prefetch_after(&bodies[first..]);
                simd.prefetch_after(&pads[first..]);
                let centers = Centers::of(simd, &bodies[first..][..S::LANES]);
                let (places, [off_x, off_y]) = field.costs.locate_group(&centers);
                places.write(&mut words[first..]);
                if !is_cached {
                    for place in &words[first..][..S::LANES] {
                        prefetch(field.ways.as_ptr().wrapping_add(*place as usize));
                    }
                }
                off_x.write(&mut offs_x[first..]);
                off_y.write(&mut offs_y[first..]);
            }
            look_up_ways(&field.ways, &mut words[..bodies.len()]);
            for first in firsts() {
                // As `FlowField::direction`.
                let halves = Lanes::read(simd, &words[first..]);
                let x = to_cells(halves.shift_left(16)).float_minus(Lanes::read(simd, &offs_x[first..]));
                let y = to_cells(halves).float_minus(Lanes::read(simd, &offs_y[first..]));
                let length = x.float_times(x).float_plus(y.float_times(y)).square_root();
                let goes = length.is_nonzero();
                set_sticks(
                    simd,
                    &mut pads[first..],
                    [x.float_over(length) & goes, y.float_over(length) & goes],
                );

                // Those at a goal or with no way.
                for lane in set_bits(halves.equals(0).nonzero_bits()) {
                    field.steer_one(&bodies[first + lane], &mut pads[first + lane]);
                }
            }
        }
        in_groups
    }
}

/// Replaces each place with where its way leads, or with 0 for place 0. In a loop this short, many reads are under way at once.
#[inline(never)]
fn look_up_ways(ways: &[Way], words: &mut [u32]) {
    for word in words {
        *word = if *word == 0 { 0 } else { ways[*word as usize].next_in_halves() };
    }
}

/// From half cells in the upper half of a word.
#[inline(always)]
fn to_cells<S: Simd>(halves: Lanes<S>) -> Lanes<S> {
    halves.shift_right_signed(16).as_float().float_times(0.5)
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, ivec2, vec2};
    use quadrille_ecs::{Button, Input, Rng};
    use quadrille_physics::{Position, Tile, TileMap};

    use super::*;

    /// In and around a map of 24 by 16, and often on the very edge or middle of a cell.
    fn random_body(rng: &mut Rng) -> Body {
        let place = vec2(rng.float(-3.0..27.0), rng.float(-3.0..19.0));
        if rng.chance(0.3) {
            return Body::at((place * 2.0).round() / 2.0).pivot(0.5, 0.5);
        }
        let longest = if rng.chance(0.1) { 300.0 } else { 2.0 };
        let body = Body::at(place).sized(rng.float(0.0..longest), rng.float(0.0..longest));
        body.pivot(rng.float(0.0..1.0), rng.float(0.0..1.0))
    }

    #[test]
    fn every_instruction_set_steers_as_a_loop_does() {
        for seed in 0..60 {
            let rng = &mut Rng::new(seed);
            let mut map = TileMap::new(24, 16).unwrap();
            (0..seed * 2).for_each(|_| map.set(ivec2(rng.int(0..24), rng.int(0..16)), Tile::SOLID).unwrap());
            let mut field = FlowField::new(ivec2(rng.int(1..4), rng.int(1..4)).as_vec2());
            // The first is never updated.
            if seed > 0 {
                field.update(&map, [Position::new(5.5, 5.5), random_body(rng).center()]);
            }
            let bodies: Vec<_> = (0..1003).map(|_| random_body(rng)).collect();
            let held = Input::default().with(Button::Jump, true).with_stick(Vec2::ONE);
            let mut pads = vec![Controller::default(); bodies.len()];
            pads.iter_mut().step_by(7).for_each(|pad| *pad = Controller::player(1));
            pads.iter_mut().for_each(|pad| pad.set(held));
            for set in InstructionSet::available() {
                let mut pads = pads.clone();
                field.steer_rows(&bodies, &mut pads, set);
                for (body, pad) in bodies.iter().zip(pads) {
                    let expected =
                        if pad.player_index().is_some() { held } else { held.with_stick(field.steer(body)) };
                    assert_eq!(pad.input(), expected, "{set:?}, seed {seed}, {body:?}");
                }
            }
        }
    }
}
