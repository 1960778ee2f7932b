//! Quadrille's sprites, smoothing, camera and input devices.
//!
//! Most games use it through the `quadrille` crate. Only the window needs the `macroquad` feature: the rest is plain
//! data, so a server or a test spawns the same entities as the game.

mod animation;
mod atlas;
mod camera;
mod devices;
mod draw;
mod effects;
mod particles;
mod picture;
mod rgba;
mod scenery;
mod smoothing;
mod sprite;
mod viewport;
mod visuals;
#[cfg(feature = "macroquad")]
mod window;

pub use animation::{Animation, AnimationEnded};
pub use atlas::{Atlas, Clip, PictureId, Repeat};
pub use camera::{Follow, GameCamera, Jolt};
pub use devices::{
    Bindings, BindingsError, Click, Control, DeviceEvent, DeviceInput, Devices, Intent, Key, PadButton,
    TouchButton,
};
pub use draw::{DrawList, Quad};
pub use effects::Effects;
pub use particles::{Burst, Particles};
pub use picture::{Picture, PictureError};
pub use rgba::Rgba;
pub use scenery::{Paint, PlacedTile, Scenery, TileArt, TileLayer};
pub use smoothing::{LastFrame, Smoother, Smoothing};
pub use sprite::Sprite;
pub use viewport::{Scaling, Viewport};
pub use visuals::{DrawLayers, Visuals};
#[cfg(feature = "macroquad")]
pub use window::{Canvas, DebugOverlay, GameDrawing, Screen, Space, TextStyle};
