//! Quadrille's sprites, text, menus, camera and input devices.
//!
//! Most games use it through the `quadrille` crate. Only the window needs the `macroquad` feature: the rest is plain
//! data, so a server or a test spawns the same entities as the game.

mod art;
mod camera;
#[cfg(feature = "macroquad")]
mod debug;
mod devices;
mod draw;
mod menu;
mod text;
#[cfg(feature = "macroquad")]
mod window;

pub use art::animation::{Animation, AnimationEnded, FrameReached};
pub use art::atlas::{Atlas, Clip, PictureId, Repeat};
pub use art::effects::Effects;
pub use art::lighting::{Light, Lighting};
pub use art::particles::{Burst, Particles};
pub use art::picture::{Picture, PictureError};
pub use art::rgba::Rgba;
pub use art::scenery::{Paint, PlacedTile, Scenery, TileArt, TileLayer};
pub use art::sprite::Sprite;
pub use art::tween::SpriteTween;
pub use camera::viewport::{Fullscreen, Scaling, Viewport};
pub use camera::{Follow, GameCamera, Jolt};
pub use devices::{
    Bindings, BindingsError, Click, Control, DeviceEvent, DeviceInput, Devices, Intent, Key, PadButton,
    TouchButton,
};
pub use draw::plain_tiles::PlainTiles;
pub use draw::smoothing::{LastFrame, Smoother, Smoothing};
pub use draw::visuals::{DrawLayers, Visuals};
pub use draw::{DrawList, Quad};
pub use menu::{Dialogue, GameMenus, Menu, MenuEvent, ShownRow, Theme};
pub use text::{FontError, Label, TextStyle, Typeface};
#[cfg(feature = "macroquad")]
pub use {
    debug::DebugOverlay,
    window::{Canvas, GameDrawing, MaterialError, Screen, Shaders, Space},
};
