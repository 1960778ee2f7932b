//! A red square whose layer turns it blue, under a pass that turns that green.
use quadrille::{Shaders, prelude::*};

const ROTATE: &str = "#version 100
precision mediump float;
varying vec2 uv;
varying lowp vec4 color;
uniform sampler2D Texture;
void main() { gl_FragColor = (texture2D(Texture, uv) * color).gbra; }";
const FILES: Embedded =
    Embedded::new(&[("rotate.glsl", ROTATE.as_bytes()), ("bad.glsl", b"void main() { oops; }")]);

#[macroquad::main("Shaded")]
async fn main() -> Result<(), Error> {
    let rotate = Shaders::load(&FILES, "rotate.glsl", Default::default())?;
    let log = Shaders::load(&FILES, "bad.glsl", Default::default()).unwrap_err().to_string();
    assert!(log.contains("bad.glsl") && log.contains("oops"), "{log}");
    let mut game = Game::new(Shaders::default().with_layer(0, rotate.clone()).with_pass(0, rotate));
    game.spawn((Body::at(Position::default()).sized(1.0, 1.0), Sprite::solid(0xff0000)));
    App::new(game).run().await;
    Ok(())
}
