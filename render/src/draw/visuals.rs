use std::sync::Arc;

use quadrille_ecs::{Game, Plugin, Stage};
use quadrille_physics::TileMap;

use crate::{
    Animation, Atlas, Burst, Devices, Effects, GameCamera, Jolt, Label, LastFrame, Particles, Scenery,
    Smoother, Sprite, SpriteTween,
    art::{animation, effects, particles, tween},
    camera,
    draw::smoothing,
};

/// The [`Plugin`] that adds the camera, atlas, smoother, particles and devices to a game's cosmetics, with the
/// systems that run them. It needs no window and changes no checksum. A level installs it, and so does the window.
#[derive(Clone, Copy, Debug)]
pub struct Visuals;

impl Plugin for Visuals {
    fn install(self, game: &mut Game) {
        if game.cosmetics().try_get::<DrawLayers>().is_some() {
            return;
        }
        game.insert_cosmetic(DrawLayers::default())
            .insert_cosmetic(Atlas::default())
            .insert_cosmetic(Smoother::default());
        game.insert_cosmetic(GameCamera::default()).insert_cosmetic(Particles::default());
        game.insert_cosmetic(Devices::default());
        game.register_look::<Sprite>().register_look::<Animation>().register_look::<Effects>();
        game.register_cosmetic::<LastFrame>().register_cosmetic::<Jolt>().register_cosmetic::<Burst>();
        game.register_look::<Label>().register_saved::<Label>("quadrille.Label");
        // Before the ticks, so that an effect that one starts is drawn at full strength.
        game.on_pre(effects::fade_effects).in_stage(Stage::Early).in_seeks();
        let mut notices = quadrille_ecs::threads::Reports::default();
        game.on_frame(move |frame| animation::animate(frame, &mut notices))
            .named("animate")
            .in_stage(Stage::Late)
            .in_seeks();
        game.register_look::<SpriteTween>();
        game.register_saved::<Sprite>("quadrille.Sprite");
        game.register_saved::<Animation>("quadrille.Animation");
        game.register_saved::<Effects>("quadrille.Effects");
        game.register_saved::<SpriteTween>("quadrille.SpriteTween");
        game.register_saved::<LastFrame>("quadrille.LastFrame");
        game.on_frame(tween::tween_sprites).in_stage(Stage::Late).always().in_seeks();
        game.on_frame(particles::clear_after_jump).in_stage(Stage::Early).always();
        game.on_frame(particles::run_particles).in_stage(Stage::Last);
        game.on_post(camera::move_camera).in_stage(Stage::Physics).always();
        game.on_final(smoothing::remember_positions).in_stage(Stage::Last);
        game.on_final(|frame| frame.cosmetics.get_mut::<Devices>().end_frame())
            .named("end_devices")
            .in_stage(Stage::Last)
            .always();
        super::mistakes::install(game);
    }
}

/// Installs the [`Visuals`] with this atlas.
impl Plugin for Atlas {
    fn install(self, game: &mut Game) {
        game.add(Visuals).insert_cosmetic(self);
    }
}

/// What is drawn besides sprites, and in what order. It is one of a game's cosmetics.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*};
/// let game = Game::new(Visuals);
/// game.cosmetics().get_mut::<DrawLayers>().sort_by_y(0, true);
/// ```
#[derive(Default)]
pub struct DrawLayers {
    pub(crate) y_sorted: Vec<i16>,
    pub(crate) scenery: Option<(Arc<dyn AsRef<Scenery>>, TileMap)>,
    /// Sorted.
    pub(crate) hidden_tiles: Vec<(usize, u32)>,
}

impl DrawLayers {
    /// Draws a layer's sprites from the top of the screen down, by drawn position, as a top-down game needs.
    pub fn sort_by_y(&mut self, layer: i16, sorted: bool) {
        self.y_sorted.retain(|other| *other != layer);
        self.y_sorted.extend(sorted.then_some(layer));
    }

    /// Draws these tile layers, which depict `map`. A level does this itself.
    ///
    /// Where the game's map comes to differ from `map`, the topmost tile is left out, and a new wall is a plain block.
    pub fn set_scenery(&mut self, scenery: impl AsRef<Scenery> + 'static, map: TileMap) {
        self.scenery = Some((Arc::new(scenery), map));
        self.hidden_tiles.clear();
    }

    /// Leaves out these tiles of the scenery, given by layer and index, until other scenery is set.
    pub fn hide_tiles(&mut self, tiles: impl IntoIterator<Item = (usize, u32)>) {
        self.hidden_tiles.extend(tiles);
        self.hidden_tiles.sort_unstable();
    }
}

impl AsRef<Self> for Scenery {
    fn as_ref(&self) -> &Self {
        self
    }
}
