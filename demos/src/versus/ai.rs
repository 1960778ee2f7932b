use quadrille::{Rng, prelude::*};

use super::rules::{Coin, Fox, SHIELDED, Snowball};

/// It looks again only every so many ticks, which is what lets a person beat it.
const REACTION: std::ops::Range<i32> = 4..12;

/// A player that goes for the nearest coin, throws at a rival in front of it, and jumps most snowballs.
#[derive(Clone, Debug)]
pub struct Ai {
    rng: Rng,
    input: Input,
    wait: i32,
}

impl Ai {
    /// Each seed and player has habits of its own.
    pub fn new(seed: u64, player: usize) -> Self {
        Self {
            rng: Rng::new(seed.wrapping_mul(2).wrapping_add(player as u64)),
            input: Input::default(),
            wait: 0,
        }
    }

    fn decide(&mut self, seen: &Observation<'_>) -> Option<Input> {
        let mut foxes = seen.world.query::<(&Fox, &Body, &Cooldowns)>();
        let (_, me, _) = foxes.iter().find(|(fox, ..)| fox.0 == seen.player)?;
        let me = *me;
        let (_, rival, cooldowns) = foxes.iter().find(|(fox, ..)| fox.0 != seen.player)?;
        let to = |body: &Body| body.position() - me.position();
        let effort = |way: &Vec2| way.x.abs() + way.y.abs() * if way.y < 0.0 { 2.0 } else { 1.0 };
        let mut coins = seen.world.query::<&Body>().with::<&Coin>();
        let nearest = coins.iter().map(to).min_by(|a, b| effort(a).total_cmp(&effort(b)));
        let mut way = nearest.unwrap_or(to(rival));
        // Two floors up is too far for one jump: go by the ledge on this side.
        let x = me.position().to_vec2().x;
        if way.y < -4.5 {
            way.x = if x + way.x < 10.0 { 6.0 } else { 14.0 } - x;
        }
        let threatens = |(Snowball(thrower), ball): (&Snowball, &Body)| {
            *thrower != seen.player && to(ball).length() < 4.5 && to(ball).x * ball.speed().x < 0.0
        };
        let dodges = seen.world.query::<(&Snowball, &Body)>().iter().any(threatens) && self.rng.chance(0.7);
        let climbs = way.y < -1.5 && way.x.abs() < if way.y < -4.5 { 2.5 } else { 5.0 };
        let drops = way.y > 1.5 && way.x.abs() < 2.5 && me.on_ground();
        let jump = match me.on_ground() {
            true => (dodges || climbs || drops) && !self.input.held(Button::Jump),
            false => me.speed().y < 0.0,
        };
        let in_sights = to(rival).y.abs() < 1.2 && (1.0..8.0).contains(&(to(rival).x * me.facing()));
        let fire = in_sights && !cooldowns.has(SHIELDED) && self.rng.chance(0.35);
        let stick = vec2(if way.x.abs() < 0.3 { 0.0 } else { way.x.signum() }, f32::from(drops));
        Some(Input::default().with_stick(stick).with(Button::Jump, jump).with(Button::Fire, fire))
    }
}

impl InputSource for Ai {
    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        self.wait -= 1;
        if self.wait <= 0 {
            self.input = self.decide(seen).unwrap_or_default();
            self.wait = self.rng.int(REACTION);
        }
        self.input
    }
}
