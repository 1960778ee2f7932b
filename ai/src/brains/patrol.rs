use glam::Vec2;
use hecs::Entity;
use quadrille_ecs::{Brain, Input, Observation};
use quadrille_physics::{Body, Position};
use serde::{Deserialize, Serialize};

use super::sane;
use crate::{
    Navigator,
    costs::WALL,
    navigator::{Outlook, Walker},
    routes::Pacing,
};

/// It stays at least this many seconds after finding that a post cannot be reached.
const GIVING_UP_SECONDS: f32 = 0.5;

/// The [`Brain`] that walks to and fro, or from post to post. See [`ReadyBrains`](crate::ReadyBrains).
///
/// By default it walks left and right, starting the way that its body faces, and turns at walls, ledges and tiles that
/// [cost](Self::cost) 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Patrol {
    posts: Vec<Position>,
    next_post: u32,
    /// With no posts: whether it is going right, once it has started.
    goes_right: Option<bool>,
    pacing: Pacing,
    pause_seconds: f32,
    /// The ticks until it goes on.
    wait: u32,
    pub(super) navigator: Navigator,
}

impl Patrol {
    /// To each of these [goals](Navigator::go_to) in turn, and round again. It skips one that it cannot reach.
    pub fn between(posts: impl IntoIterator<Item = Position>) -> Self {
        Self { posts: posts.into_iter().collect(), ..Self::default() }
    }

    /// Waiting this many seconds at each post or turn.
    pub fn pausing(self, seconds: f32) -> Self {
        Self { pause_seconds: sane(seconds), ..self }
    }

    fn pause(&mut self, seconds: f32, seen: &Observation<'_>) {
        self.wait = if seconds > 0.0 { seen.rate.ticks(seconds) } else { 0 };
    }

    fn make_rounds(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        let at = self.next_post as usize % self.posts.len();
        let input = self.navigator.go_to(self.posts[at], me, seen);
        let has_no_way = self.navigator.has_no_way();
        if self.navigator.has_arrived() || has_no_way {
            self.next_post = at as u32 + 1;
            self.pause(self.pause_seconds.max(if has_no_way { GIVING_UP_SECONDS } else { 0.0 }), seen);
        }
        input
    }

    fn pace(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        let Ok(facing) = seen.world.get::<&Body>(me).map(|body| body.facing()) else {
            return Input::default();
        };
        let goes_right = *self.goes_right.get_or_insert(facing > 0.0);
        let side = if goes_right { 1 } else { -1 };
        let onward = self.navigator.look(me, seen, |walker, outlook| match walker {
            Walker::FromAbove(body, _) => walk_from_above(side.into(), &body, outlook),
            Walker::FromTheSide(me) => self.pacing.walk(side, &me, outlook),
        });
        onward.flatten().unwrap_or_else(|| {
            self.goes_right = Some(!goes_right);
            self.pause(self.pause_seconds, seen);
            Input::default()
        })
    }
}

/// `None` at a wall or a forbidden tile.
fn walk_from_above(side: f32, body: &Body, outlook: &Outlook<'_>) -> Option<Input> {
    /// In cells.
    const LOOKAHEAD: f32 = 0.5;
    let is_forbidden =
        |bounds| outlook.costs.of_tiles(outlook.map.tiles_in(bounds).map(|(_, tile)| tile)) == WALL;
    let would_enter =
        is_forbidden(body.bounds().shifted(Vec2::X * side * LOOKAHEAD)) && !is_forbidden(body.bounds());
    (body.on_wall() != Some(side) && !would_enter).then(|| Input::default().with_stick(Vec2::X * side))
}

impl Brain for Patrol {
    fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        if self.wait > 0 {
            self.wait -= 1;
            self.navigator.stop(me, seen)
        } else if self.posts.is_empty() {
            self.pace(me, seen)
        } else {
            self.make_rounds(me, seen)
        }
    }
}
