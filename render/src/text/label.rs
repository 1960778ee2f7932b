use glam::Vec2;
use quadrille_ecs::Cosmetic;

use super::TextStyle;

/// The cosmetic component that draws text at its body's smoothed position: a name, or a damage number.
///
/// The text stands centered on that point, over the sprites and particles of its layer. It keeps its size when the
/// camera zooms.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*};
/// let mut game = Game::new(Visuals);
/// let number = Label::new(42, TextStyle::new(0xff4040).outlined(0x000000)).on_layer(10);
/// game.spawn((Body::at(Position::new(2.0, 2.0)), number, TimeToLive::new(0.5)));
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// What it says.
    pub text: String,
    /// How it is set. It is always centered.
    pub style: TextStyle,
    /// The draw layer.
    pub layer: i16,
    /// Cells to shift it by.
    pub offset: Vec2,
}

impl Cosmetic for Label {}

impl Label {
    /// On layer 0.
    pub fn new(text: impl ToString, style: impl Into<TextStyle>) -> Self {
        Self { text: text.to_string(), style: style.into(), layer: 0, offset: Vec2::ZERO }
    }

    /// On this layer.
    #[must_use]
    pub fn on_layer(self, layer: i16) -> Self {
        Self { layer, ..self }
    }

    /// This many cells above the position.
    #[must_use]
    pub fn raised(self, cells: f32) -> Self {
        Self { offset: Vec2::new(0.0, -cells), ..self }
    }
}
