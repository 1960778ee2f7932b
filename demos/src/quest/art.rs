//! The embedded project and its sheets. `assets/README.md` describes them.

use quadrille::prelude::*;

const SPRITES: &[u8] = include_bytes!("../../assets/quest/sprites.png");
pub(super) const FILES: Embedded<'_> = Embedded::new(&[
    ("quest.ldtk", include_bytes!("../../assets/quest/quest.ldtk")),
    ("backdrops.png", include_bytes!("../../assets/quest/backdrops.png")),
    ("tiles.png", include_bytes!("../../assets/quest/tiles.png")),
    ("sprites.png", SPRITES),
]);

/// Each clip's name, its first frame's corner and size, its frames, and frames a second.
const CLIPS: &[(&str, [u32; 4], u16, f32)] = &[
    ("hero idle", [0, 0, 16, 24], 4, 6.0),
    ("hero run", [64, 0, 16, 24], 6, 14.0),
    ("hero jump", [160, 0, 16, 24], 1, 8.0),
    ("hero fall", [176, 0, 16, 24], 1, 8.0),
    ("hero dash", [192, 0, 16, 24], 1, 8.0),
    ("hero hurt", [208, 0, 16, 24], 1, 8.0),
    ("slash", [0, 24, 32, 24], 3, 20.0),
    ("snail", [96, 24, 32, 24], 2, 2.0),
    ("crawler", [0, 48, 16, 16], 2, 6.0),
    ("moth", [32, 48, 16, 16], 4, 14.0),
    ("frog", [96, 48, 16, 16], 1, 8.0),
    ("frog puffed", [112, 48, 16, 16], 1, 8.0),
    ("drop", [128, 48, 16, 16], 2, 8.0),
    ("wave", [160, 48, 16, 16], 2, 8.0),
    ("ember", [192, 48, 16, 16], 4, 8.0),
    ("heart", [0, 64, 16, 16], 1, 8.0),
    ("no heart", [16, 64, 16, 16], 1, 8.0),
    ("dash", [32, 64, 16, 16], 2, 3.0),
    ("feather", [64, 64, 16, 16], 2, 3.0),
    ("bubble icon", [96, 64, 16, 16], 1, 8.0),
    ("torch", [112, 64, 16, 16], 4, 8.0),
    ("mushroom", [176, 64, 16, 16], 1, 8.0),
    ("sign", [192, 64, 16, 16], 1, 8.0),
    ("lantern", [0, 80, 16, 32], 1, 8.0),
    ("lantern lit", [16, 80, 16, 32], 4, 8.0),
    ("seal", [80, 80, 16, 32], 2, 2.0),
    ("toad", [0, 112, 48, 48], 2, 3.0),
    ("toad crouch", [96, 112, 48, 48], 1, 8.0),
    ("toad leap", [144, 112, 48, 48], 1, 8.0),
    ("toad spit", [192, 112, 48, 48], 1, 8.0),
    ("toad rest", [0, 160, 48, 48], 2, 2.0),
    ("gate", [96, 160, 16, 48], 1, 8.0),
    ("beacon", [0, 208, 48, 64], 1, 8.0),
    ("beacon lit", [48, 208, 48, 64], 4, 8.0),
    ("bubble", [0, 272, 112, 112], 1, 8.0),
];

pub(super) fn atlas() -> Result<Atlas, Error> {
    let mut atlas = Atlas::default();
    let sheet = atlas.add_picture(Picture::from_png(SPRITES)?);
    for &(name, [x, y, width, height], frames, fps) in CLIPS {
        atlas.add_clip(name, Clip::strip(sheet, uvec2(x, y), uvec2(width, height), frames).fps(fps));
    }
    Ok(atlas)
}
