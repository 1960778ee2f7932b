//! Quadrille's sprites, smoothing, camera and input devices.
