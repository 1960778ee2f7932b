//! A whole frame of the arena demo with a storm of bullets, played by its AI. The entities counted are the bullets.

use quadrille::Projectile;
use quadrille_demos::{
    Options,
    arena::{self, Args, Progress},
};

use crate::{Bench, SEED, Workload, bench::Contender, swarm::Engine};

/// By then the first wave is in.
const WARM_TICKS: usize = 240;
const CHECKED_TICKS: usize = 10;

pub(crate) fn bench() -> Bench {
    Bench {
        name: "arena",
        counts: &[2000, 20_000],
        contenders: vec![Contender::new("quadrille", Arena::new)],
    }
}

struct Arena {
    engine: Engine,
    bullets: usize,
}

impl Arena {
    fn new(bullets: usize) -> Self {
        let args = Args { bullets: bullets as u32, ..Args::default() };
        let options = Options { headless: true, seed: SEED, ..Options::default() };
        let engine = Engine::new(arena::game(&args, &options).expect("the arena's assets are embedded"));
        let mut arena = Self { engine, bullets };
        (0..WARM_TICKS).for_each(|_| arena.step());
        arena
    }

    fn progress(&self) -> Progress {
        *self.engine.0.game().resources().get::<Progress>()
    }
}

impl Workload for Arena {
    fn step(&mut self) {
        // Hit-stop and slow motion would leave frames with no tick.
        self.engine.0.clock_mut().step_tick();
        self.engine.frame();
    }

    fn check(&mut self) -> Result<(), String> {
        let (before, mut flying) = (self.progress(), 0);
        for _ in 0..CHECKED_TICKS {
            self.step();
            flying = flying.max(self.engine.0.game().world().query::<&Projectile>().iter().len());
        }
        let Progress { strays_in_walls: walls, strays_in_enemies: enemies, .. } = self.progress();
        if flying >= self.bullets && walls > before.strays_in_walls && enemies > 0 {
            return Ok(());
        }
        Err(format!("{flying} bullets fly; {walls} have hit walls and {enemies} enemies"))
    }
}

#[cfg(test)]
mod tests {
    use quadrille::{HitStop, Tick};

    use super::*;

    #[test]
    fn a_step_holds_a_tick_through_hit_stop() {
        let mut arena = Arena::new(100);
        arena.engine.0.game_mut().on_fixed(|tick: &mut Tick| tick.events.send(HitStop::new(1.0)));
        (0..5).for_each(|_| arena.step());
        assert_eq!(arena.engine.0.game().tick_count(), WARM_TICKS as u64 + 5);
    }
}
