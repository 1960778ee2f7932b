//! Keyboard, mouse, touch and gamepads, as plain data that needs no window.

mod bindings;
mod claim;
mod control;
mod source;
mod state;
mod touch;

pub use bindings::{Bindings, BindingsError, Intent};
#[cfg(feature = "macroquad")]
pub(crate) use control::with_keys;
pub use control::{Click, Control, Key, PadButton};
pub use source::DeviceInput;
pub use state::{DeviceEvent, Devices};
pub(crate) use touch::Reach;
pub use touch::TouchButton;
