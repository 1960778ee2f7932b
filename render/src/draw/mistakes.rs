//! The ways to set a game up so that nothing is drawn.

use hecs::Without;
use quadrille_ecs::{Game, Mistake};
use quadrille_physics::{Body, Shape, TileMap};

use crate::{Animation, DrawLayers, GameCamera, Label, PlainTiles, Sprite};

pub(super) fn install(game: &mut Game) {
    game.warn_of::<Without<&Sprite, &Body>>(
        "it has a `Sprite` and no `Body`, so it has no place and is not drawn",
        "Add `Body::at(position)`, with `.ghost()` if it is to pass through walls",
    );
    game.warn_of::<Without<&Label, &Body>>(
        "it has a `Label` and no `Body`, so it has no place and is not drawn",
        "Add `Body::at(position)`, with `.ghost()` if it is to pass through walls",
    );
    game.warn_of::<Without<&Animation, &Sprite>>(
        "it has an `Animation` and no `Sprite`, so there is no clip to play",
        "Add `Sprite::new(clip)`",
    );
    game.on_diagnose(|game, found| {
        if !depicts_its_map(game) && has_tiles_in_view(game) {
            found.push(Mistake::new(
                "the `TileMap` has tiles in view, and nothing draws them",
                "Add `PlainTiles::new(color)` to the game, or `PlainTiles::HIDDEN` if you draw them yourself",
            ));
        }
    });
}

fn depicts_its_map(game: &Game) -> bool {
    #[cfg(feature = "macroquad")]
    if crate::window::has_hook_in_world(game) {
        return true;
    }
    game.cosmetics().try_get::<PlainTiles>().is_some()
        || game.cosmetics().try_get::<DrawLayers>().is_some_and(|layers| layers.scenery.is_some())
}

fn has_tiles_in_view(game: &Game) -> bool {
    let Some(camera) = game.cosmetics().try_get::<GameCamera>() else { return false };
    let Some(map) = game.resources().try_get::<TileMap>() else { return false };
    map.tiles_in(camera.visible()).any(|(_, tile)| tile.shape() != Shape::Empty)
}
