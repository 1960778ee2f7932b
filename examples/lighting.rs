//! A dark room, lit by a post-processing pass. Arrows walk, and the hero carries one of the lamps.
use macroquad::prelude::{MaterialParams, UniformDesc, UniformType, Vec3};
use quadrille::{Shaders, prelude::*};

const FILES: Embedded = Embedded::new(&[("lighting.glsl", include_bytes!("lighting.glsl"))]);
const MAP: &str = "
    ####################
    #......#...........#
    #.a....#....###....#
    #......#......#..b.#
    #.............#....#
    #...##...@....#....#
    #...##.............#
    #.........####.....#
    #..................#
    #.....#............#
    ####################";

/// How many view pixels its light reaches.
struct Lamp(f32);

fn game() -> Result<Game, Error> {
    let level = Level::from_ascii(MAP)?;
    let hero = Body::at(level.marker("@")?).sized(0.7, 0.7);
    let torches = [level.marker("a")?, level.marker("b")?];
    let mut game = Game::new(level);
    let floor = Body::at(Position::new(10.0, 11.0)).sized(20.0, 11.0).ghost();
    game.spawn((floor, Sprite::solid(0x8a_7a_68).on_layer(-100)));
    game.spawn((hero, Controller::player(0), TopDown::default(), Sprite::solid(0x4ade80), Lamp(80.0)));
    for place in torches {
        // A label over the pass's layer is not darkened.
        let label = Label::new("torch", TextStyle::new(0xffffff).outlined(0x000000)).raised(0.6).on_layer(20);
        game.spawn((Body::at(place).sized(0.4, 0.4), Sprite::solid(0xffc060), Lamp(50.0), label));
    }

    let uniforms = vec![
        UniformDesc::new("view", UniformType::Float2),
        UniformDesc::new("lamps", UniformType::Float3).array(3),
    ];
    let light = Shaders::load(&FILES, "lighting.glsl", MaterialParams { uniforms, ..Default::default() })?;
    game.add(Shaders::default().with_pass(10, light.clone()));
    game.on_draw(10, Space::View, move |canvas| {
        let mut lamps = [Vec3::ZERO; 3];
        for (slot, (entity, lamp)) in
            lamps.iter_mut().zip(&mut canvas.game.world().query::<(Entity, &Lamp)>())
        {
            *slot = canvas.camera().world_to_view(canvas.position(entity).unwrap_or_default()).extend(lamp.0);
        }
        light.set_uniform("view", canvas.size());
        light.set_uniform_array("lamps", &lamps);
    });
    Ok(game)
}

fn window() -> macroquad::window::Conf {
    App::window("Lighting")
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    App::new(game()?).run().await;
    Ok(())
}
