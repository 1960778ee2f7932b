//! Objects that the game has no role for stand in the level as their editor draws them.

use quadrille::{Paint, prelude::*};

fn clip_name(level: &Level, art: u32) -> String {
    format!("prop {} {art}", level.id())
}

pub(super) fn add_clips(project: &Project, atlas: &mut Atlas) {
    for level in project.levels() {
        let scenery = level.scenery();
        let pictures: Vec<_> =
            scenery.pictures.iter().map(|picture| Some(atlas.add_picture(picture.clone()?))).collect();
        for tile in level.objects().iter().flat_map(Object::art) {
            if let Paint::Picture { index, corner, size } = scenery.art[tile.art as usize].paint
                && let Some(picture) = pictures[index as usize]
            {
                atlas.add_clip(&clip_name(level, tile.art), Clip::strip(picture, corner, size, 1));
            }
        }
    }
}

pub(super) fn spawn(tick: &mut Tick, level: &Level, object: &Object) {
    for tile in object.art() {
        let art = &level.scenery().art[tile.art as usize];
        let Paint::Picture { index, size, .. } = art.paint else { continue };
        let mut sprite = Sprite::new(&clip_name(level, tile.art));
        (sprite.scale, sprite.rotation) = (art.size / size.as_vec2(), art.rotation);
        (sprite.flip_x, sprite.flip_y) = (tile.flip_x, tile.flip_y);
        sprite.visible = level.scenery().pictures[index as usize].is_some();
        let (center, cells) =
            ((tile.position + art.size / 2.0) / level.grid() as f32, art.size / level.grid() as f32);
        tick.commands.spawn((Body::at(center).sized(cells.x, cells.y).pivot(0.5, 0.5).ghost(), sprite));
    }
}
