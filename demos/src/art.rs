//! The embedded sheets and levels. `assets/README.md` describes them.

use quadrille::{Repeat, prelude::*};

/// For [`Project::load`].
pub(crate) const ASSETS: Embedded<'_> = Embedded::new(&[
    ("arena.ldtk", include_bytes!("../assets/arena.ldtk")),
    ("platformer.ldtk", include_bytes!("../assets/platformer.ldtk")),
    ("sprites.png", SPRITES),
    ("tiles.png", TILES),
]);

const SPRITES: &[u8] = include_bytes!("../assets/sprites.png");
pub(crate) const TILES: &[u8] = include_bytes!("../assets/tiles.png");
const FRAME: UVec2 = UVec2::splat(16);

/// Each row of the sheet: its clip's name, frames, and frames a second.
const ROWS: [(&str, u16, f32); 26] = [
    ("hero idle", 4, 4.0),
    ("hero run", 6, 14.0),
    ("hero jump", 1, 1.0),
    ("hero fall", 1, 1.0),
    ("hero climb", 2, 7.0),
    ("hero wall slide", 1, 1.0),
    ("hero hurt", 1, 1.0),
    ("beetle walk", 4, 8.0),
    ("beetle squashed", 1, 1.0),
    ("coin", 6, 10.0),
    ("door closed", 1, 1.0),
    ("door opening", 4, 8.0),
    ("heart full", 1, 1.0),
    ("heart empty", 1, 1.0),
    ("lift parts", 3, 1.0),
    ("sign", 1, 1.0),
    ("top-down hero walk", 4, 10.0),
    ("slime walk", 4, 8.0),
    ("bat flight", 4, 12.0),
    ("gun", 1, 1.0),
    ("bullet", 1, 1.0),
    ("crosshair", 1, 1.0),
    ("second hero idle", 4, 4.0),
    ("second hero run", 6, 14.0),
    ("second hero jump", 1, 1.0),
    ("critter walk", 2, 8.0),
];

/// Every clip of the sprite sheet. It is a plugin: `game.add(art::atlas()?)`.
pub(crate) fn atlas() -> Result<Atlas, Error> {
    let mut atlas = Atlas::default();
    let sheet = atlas.add_picture(Picture::from_png(SPRITES)?);
    for (row, (name, frames, fps)) in (0..).zip(ROWS) {
        let repeat = if name == "door opening" { Repeat::Once } else { Repeat::Loop };
        atlas
            .add_clip(name, Clip::strip(sheet, uvec2(0, row) * FRAME, FRAME, frames).fps(fps).repeat(repeat));
    }
    atlas.add_clip("lift", Clip::strip(sheet, uvec2(0, 14) * FRAME, uvec2(48, 8), 1));
    Ok(atlas)
}
