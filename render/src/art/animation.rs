use hecs::Entity;
use quadrille_ecs::{Cosmetic, Frame, Name};

use super::atlas::Place;
use crate::{Atlas, Sprite};

/// The cosmetic component that plays a [`Sprite`]'s clip on game time, from the start whenever the clip changes.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*, glam::uvec2};
/// let mut atlas = Atlas::default();
/// let sheet = atlas.add_picture(Picture::from_rgba(4, 1, [255; 16])?);
/// atlas.add_clip("spin", Clip::strip(sheet, uvec2(0, 0), uvec2(1, 1), 4).fps(40.0));
/// let mut game = Game::new(atlas);
/// let coin = game.spawn((Sprite::new("spin"), Animation::default()));
/// let mut runner = Runner::new(game);
/// runner.run_for(0.05);
/// assert_eq!(runner.game().world().get::<&Sprite>(coin).unwrap().frame, 2);
/// # Ok::<(), PictureError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Animation {
    /// 1 is the clip's own pace; from 0 to 1,000.
    pub speed: f32,
    clip: Option<Name>,
    seconds: f64,
    /// As last looked up, in the atlas of this revision.
    place: Place,
    atlas_revision: u32,
}

impl Cosmetic for Animation {}

impl Default for Animation {
    fn default() -> Self {
        Self { speed: 1.0, clip: None, seconds: 0.0, place: Place::default(), atlas_revision: 0 }
    }
}

impl Animation {
    /// Plays the current clip from its start.
    pub fn restart(&mut self) {
        self.seconds = 0.0;
        self.place = Place::default();
    }
}

/// The event of an [`Animation`] reaching its clip's end, each time round. Only the frame phases get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// Whose.
    pub entity: Entity,
    /// Which clip.
    pub clip: Name,
}

pub(crate) fn animate(frame: &mut Frame<'_>) {
    let atlas = frame.cosmetics.get::<Atlas>();
    let dt = frame.time().dt;
    for (entity, sprite, animation) in frame.world.query_mut::<(Entity, &mut Sprite, &mut Animation)>() {
        if animation.clip != sprite.clip {
            animation.clip = sprite.clip;
            animation.restart();
        }
        let seconds = animation.seconds + f64::from((dt * animation.speed.clamp(0.0, 1000.0)).max(0.0));
        // Most frames show the same picture as the last, and need not look at the clip.
        if seconds >= animation.place.until || animation.atlas_revision != atlas.revision {
            let Some(name) = sprite.clip else { continue };
            let Some(clip) = atlas.clips.get(&name) else { continue };
            let place = clip.place_at(seconds);
            if place.rounds > animation.place.rounds {
                frame.events.send(AnimationEnded { entity, clip: name });
            }
            animation.place = place;
            animation.atlas_revision = atlas.revision;
        }
        animation.seconds = seconds;
        sprite.frame = animation.place.frame;
    }
}
