//! Lines for the debug overlay, from crates that it does not know.

use quadrille_ecs::Game;

use crate::{Bounds, Position};

/// A line in the world.
#[derive(Clone, Copy, Debug)]
pub struct DebugLine {
    /// Where it starts.
    pub from: Position,
    /// Where it ends.
    pub to: Position,
    /// As `0xrrggbb`.
    pub color: u32,
}

/// Lists its lines, given what is visible.
type Source = Box<dyn Fn(&Game, Bounds, &mut Vec<DebugLine>)>;

/// One of a game's cosmetics.
#[derive(Default)]
struct Sources(Vec<Source>);

impl DebugLine {
    /// Has `source` asked for lines in each frame that shows the overlay.
    pub fn add_source(game: &mut Game, source: impl Fn(&Game, Bounds, &mut Vec<Self>) + 'static) {
        if game.cosmetics().try_get::<Sources>().is_none() {
            game.insert_cosmetic(Sources::default());
        }
        game.cosmetics().get_mut::<Sources>().0.push(Box::new(source));
    }

    /// Those of every source. Some may lie outside what is `visible`.
    pub fn all(game: &Game, visible: Bounds) -> Vec<Self> {
        let mut lines = Vec::new();
        if let Some(sources) = game.cosmetics().try_get::<Sources>() {
            sources.0.iter().for_each(|source| source(game, visible, &mut lines));
        }
        lines
    }
}
