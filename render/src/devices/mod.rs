//! Keyboard, mouse, touch and gamepads, as plain data that needs no window.

mod bindings;
mod control;
mod source;
mod state;
mod touch;

pub use bindings::{Bindings, BindingsError, Intent};
pub use control::{Click, Control, Key, PadButton};
pub use source::DeviceInput;
pub use state::{DeviceEvent, Devices};
pub use touch::TouchButton;
