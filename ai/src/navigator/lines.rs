//! A [`Navigator`]'s way in the debug overlay.

use hecs::Entity;
use quadrille_ecs::{Brain, Controller, Game, Plugin};
use quadrille_physics::{Body, Position, navigation::DebugLine};

use super::{Follower, Navigator, Walker, look_in};

const WAY: u32 = 0xfa_cc_15;
const NO_WAY: u32 = 0xf8_71_71;
/// A crowd's ways would hide the game, and take long to draw.
const MAX_SHOWN: usize = 200;

struct Shown<B>(fn(&B) -> &Navigator);

impl Navigator {
    /// The plugin that has the debug overlay draw the way of each `B`, as it does those of the ready brains:
    /// `game.add(Navigator::shown(|guard: &Guard| &guard.navigator))`.
    pub fn shown<B: Brain>(navigator_of: fn(&B) -> &Self) -> impl Plugin {
        Shown(navigator_of)
    }

    /// Where the body's center is going to be.
    fn line(&self, me: Entity, body: &Body, game: &Game) -> Vec<Position> {
        match &self.follower {
            Follower::None => Vec::new(),
            Follower::Path(path) => [body.center()].into_iter().chain(path.ahead()).collect(),
            Follower::Route(route) => {
                let line = look_in(
                    &self.costs,
                    me,
                    game.world(),
                    game.resources(),
                    game.rate(),
                    |walker, outlook| match walker {
                        Walker::FromTheSide(me) => route.line(&me, outlook),
                        Walker::FromAbove(..) => Vec::new(),
                    },
                );
                line.unwrap_or_default()
            }
        }
    }
}

impl<B: Brain> Plugin for Shown<B> {
    fn install(self, game: &mut Game) {
        DebugLine::add_source(game, move |game, visible, lines| {
            let mut brains = game.world().query::<(Entity, &B, &Body, &Controller)>();
            // A player's entity is not following its brain's way.
            let own = brains.iter().filter(|(.., pad)| pad.player_index().is_none());
            let (in_view, others): (Vec<_>, Vec<_>) =
                own.partition(|(_, _, body, _)| body.bounds().overlaps(visible));
            for (me, brain, body, _) in in_view.into_iter().chain(others).take(MAX_SHOWN) {
                let navigator = self.0(brain);
                let color = if navigator.has_no_way() { NO_WAY } else { WAY };
                let line = navigator.line(me, body, game);
                lines.extend(line.array_windows().map(|&[from, to]| DebugLine { from, to, color }));
            }
        });
    }
}
