use glam::Vec2;
use quadrille_ecs::{Cosmetic, Frame, FrameTime, TimeScale, Tween, Tweenable};

use crate::{Rgba, Sprite};

/// The cosmetic component that sets a [`Sprite`]'s fields by tweens, every frame.
///
/// Each runs on its entity's time unless it is on [real time](Tween::real_time), and is taken out when it ends.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*};
/// let mut fade = SpriteTween::default();
/// fade.tint = Some(Tween::new(Rgba::WHITE).to(Rgba::WHITE.with_alpha(0.0), 0.04, Ease::Linear));
/// let mut runner = Runner::new(Game::new(Visuals));
/// let ghost = runner.game_mut().spawn((Sprite::new("ghost"), fade));
/// runner.run_for(0.05);
/// assert_eq!(runner.game().world().get::<&Sprite>(ghost).unwrap().tint.0, [255, 255, 255, 0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct SpriteTween {
    /// For [`Sprite::offset`].
    pub offset: Option<Tween<Vec2>>,
    /// For [`Sprite::scale`].
    pub scale: Option<Tween<Vec2>>,
    /// For [`Sprite::rotation`].
    pub rotation: Option<Tween>,
    /// For [`Sprite::tint`].
    pub tint: Option<Tween<Rgba>>,
}

impl Cosmetic for SpriteTween {}

impl Tweenable for Rgba {
    fn blend(self, to: Self, share: f32) -> Self {
        self.lerp(to, share)
    }
}

pub(crate) fn tween_sprites(frame: &mut Frame<'_>) {
    let game_time = frame.time();
    for (sprite, tweens, scale) in
        frame.world.query_mut::<(&mut Sprite, &mut SpriteTween, Option<&TimeScale>)>()
    {
        let mut time = game_time;
        time.dt *= scale.map_or(1.0, TimeScale::get);
        play(&mut tweens.offset, &mut sprite.offset, time);
        play(&mut tweens.scale, &mut sprite.scale, time);
        play(&mut tweens.rotation, &mut sprite.rotation, time);
        play(&mut tweens.tint, &mut sprite.tint, time);
    }
}

fn play<T: Tweenable>(slot: &mut Option<Tween<T>>, field: &mut T, time: FrameTime) {
    if let Some(tween) = slot {
        tween.advance_frame(time);
        *field = tween.value();
    }
    slot.take_if(|tween| tween.is_done());
}
