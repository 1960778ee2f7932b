use std::cell::Ref;

use glam::Vec2;
use hecs::Entity;
use quadrille_ecs::{Clock, Game, Name, Resources, Runner};
use quadrille_physics::Position;

use super::{
    renderer::Renderer,
    surface::{GlRectangle, with_context},
};
use crate::{
    GameCamera, Quad, Rgba, Smoother, TextStyle, Viewport, Visuals,
    draw::{Art, art_of},
};

/// The coordinates that a draw hook works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Cells, through the camera.
    World,
    /// The view's pixels, from its top left corner: for a HUD.
    View,
    /// The whole window, bars included, in the smallest pixels that keep text legible: for tools.
    Window,
}

type DrawFn = Box<dyn FnMut(&mut Canvas<'_>)>;

/// In order of layer.
#[derive(Default)]
pub(super) struct DrawHooks(pub(super) Vec<(i16, Space, DrawFn)>);

/// Adds [`on_draw`](Self::on_draw) to [`Game`].
pub trait GameDrawing {
    /// Adds a hook that draws over the sprites of `layer` and under those of the next, paused or not. It can call
    /// macroquad's functions, or the [`Canvas`]'s. With no window it never runs.
    ///
    /// ```
    /// # use {quadrille_ecs::*, quadrille_render::*, glam::vec2};
    /// let mut game = Game::new(());
    /// game.on_draw(0, Space::World, |_| macroquad::shapes::draw_circle(4.0, 4.0, 0.5, macroquad::color::RED));
    /// game.on_draw(100, Space::View, |canvas| canvas.text("Score 0", vec2(4.0, 4.0), 0xffffff));
    /// ```
    fn on_draw(&mut self, layer: i16, space: Space, hook: impl FnMut(&mut Canvas<'_>) + 'static);
}

impl GameDrawing for Game {
    fn on_draw(&mut self, layer: i16, space: Space, hook: impl FnMut(&mut Canvas<'_>) + 'static) {
        if self.cosmetics().try_get::<DrawHooks>().is_none() {
            self.add(Visuals).insert_cosmetic(DrawHooks::default());
        }
        let hooks = &mut self.cosmetics().get_mut::<DrawHooks>().0;
        hooks.insert(hooks.partition_point(|(other, ..)| *other <= layer), (layer, space, Box::new(hook)));
    }
}

/// What a draw hook gets: the game to read, and text, boxes and sprites in the hook's [`Space`].
///
/// What it draws lies over the hook's own macroquad calls, unless [`flush`](Self::flush) comes between.
pub struct Canvas<'a> {
    /// The scene that is being drawn.
    pub game: &'a Game,
    /// The clock.
    pub clock: &'a Clock,
    /// The values that all scenes [share](quadrille_ecs::Scenes::shared).
    pub shared: &'a Resources,
    renderer: &'a mut Renderer,
    pub(crate) viewport: Viewport,
    /// The point at the middle of the viewport, and the physical pixels in a unit of the space.
    pub(super) center: Vec2,
    pub(crate) unit: f32,
    /// The viewport that macroquad's camera was given.
    pub(super) clip: Option<GlRectangle>,
}

impl<'a> Canvas<'a> {
    /// In the viewport's own pixels.
    pub(super) fn new(
        game: &'a Game,
        runner: &'a Runner,
        renderer: &'a mut Renderer,
        viewport: Viewport,
    ) -> Self {
        Self {
            game,
            clock: runner.clock(),
            shared: runner.shared(),
            renderer,
            viewport,
            center: viewport.view_size() / 2.0,
            unit: viewport.scale(),
            clip: None,
        }
    }

    /// Goes on in another viewport's pixels. macroquad's camera does not follow.
    pub(crate) fn move_to(&mut self, viewport: Viewport) {
        self.flush();
        self.renderer.note_drawing_on(&viewport);
        self.viewport = viewport;
        self.center = viewport.view_size() / 2.0;
        self.unit = viewport.scale();
    }

    /// The width and height of what is visible, in this space's units.
    pub fn size(&self) -> Vec2 {
        self.viewport.size / self.unit
    }

    /// The scene's camera.
    pub fn camera(&self) -> Ref<'a, GameCamera> {
        self.game.cosmetics().get()
    }

    /// Where an entity is drawn in this frame.
    pub fn position(&self, entity: Entity) -> Option<Position> {
        self.game.cosmetics().get::<Smoother>().position(self.game.world(), entity, self.game.time())
    }

    /// Fills a rectangle.
    pub fn rectangle(&mut self, corner: Vec2, size: Vec2, color: impl Into<Rgba>) {
        let quad =
            Quad::between(self.physical(corner), self.physical(corner + size), Art::default(), color.into());
        self.renderer.queued.push(quad);
    }

    /// Draws a straight line, `width` physical pixels wide.
    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: impl Into<Rgba>) {
        let quad = Quad::along(self.physical(from), self.physical(to), width, color.into());
        self.renderer.queued.extend(Some(quad).filter(|quad| quad.is_within(self.viewport.size)));
    }

    /// Writes a text, which may have several lines, with its top at `at`. Letters are as large in every space.
    pub fn text(&mut self, text: &str, at: Vec2, style: impl Into<TextStyle>) {
        let at = self.physical(at);
        let Renderer { list, queued, .. } = self.renderer;
        list.glyphs.set(text, at, self.viewport.scale(), style.into(), &mut list.pages, queued);
    }

    /// Draws a frame of a clip with its top left corner at `at`, a pixel of art to a pixel of the view.
    pub fn sprite(&mut self, clip: &str, frame: u16, at: Vec2) {
        let (atlas, corner) = (self.game.cosmetics().get(), self.physical(at));
        let art = art_of(&atlas, &mut self.renderer.list.pages, Name::new(clip), frame);
        let quad = art.map(|art| {
            Quad::between(corner, corner + art.pixels() * self.viewport.scale(), art, Rgba::WHITE)
        });
        self.renderer.queued.extend(quad);
    }

    /// Draws what it has been given so far, so that later macroquad calls lie over that.
    pub fn flush(&mut self) {
        let Renderer { gpu, list, queued, surface, .. } = self.renderer;
        gpu.upload(&mut list.pages);
        gpu.draw(queued, &self.viewport, *surface, None);
        if !gpu.is_instanced() && !queued.is_empty() {
            with_context(|gl| gl.quad_gl.viewport(self.clip));
        }
        queued.clear();
    }

    fn physical(&self, point: Vec2) -> Vec2 {
        (point - self.center) * self.unit + self.viewport.size / 2.0
    }
}

/// Whether the game draws in the world by itself. The top layer is the debug overlay's.
pub(crate) fn has_hook_in_world(game: &Game) -> bool {
    let hooks = game.cosmetics().try_get::<DrawHooks>();
    hooks.is_some_and(|hooks| {
        hooks.0.iter().any(|(layer, space, _)| *layer < i16::MAX && *space == Space::World)
    })
}
