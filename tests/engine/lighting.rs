//! The light map. `pixels_of_looks` checks how it is drawn.

use quadrille::{Light, Lighting, glam::Vec3, prelude::*};

fn lamp(x: f64, light: Light) -> (Body, Light) {
    (Body::at(Position::new(x, 0.0)).pivot(0.5, 0.5), light)
}

fn light_at(game: &Game, x: f64) -> Vec3 {
    Lighting::at(game, Position::new(x, 0.0))
}

#[test]
fn a_light_fades_to_the_ambient_at_its_radius_and_a_cluster_does_not_glare() {
    assert_eq!(light_at(&Game::new(Visuals), 0.0), Vec3::ONE);
    let mut game = Game::new(Lighting::new(0x000033, 0));
    game.spawn(lamp(0.0, Light::new(0xff0000, 4.0)));
    assert_eq!(light_at(&game, 0.0), Vec3::new(1.5, 0.0, 0.2));
    assert_eq!(light_at(&game, 2.0).x, 1.5 * 0.75 * 0.75);
    assert_eq!(light_at(&game, 4.0), Vec3::new(0.0, 0.0, 0.2));
    (0..100).for_each(|_| _ = game.spawn(lamp(1.0, Light::new(0xffffff, 4.0))));
    assert!(light_at(&game, 0.0).abs_diff_eq(Vec3::splat(1.5), 1e-4));
}

#[test]
fn a_light_of_no_sensible_radius_lights_nothing() {
    let mut game = Game::new(Lighting::new(0x000000, 0));
    [0.0, -3.0, f32::NAN]
        .into_iter()
        .for_each(|radius| _ = game.spawn(lamp(0.0, Light::new(0xffffff, radius))));
    assert_eq!(light_at(&game, 0.0), Vec3::ZERO);
}

#[test]
fn lights_are_saved_and_leave_the_checksum_alone() {
    let lit = |radius| {
        let mut game = Game::new((TileMap::new(4, 4).unwrap(), Lighting::new(0x000000, 0)));
        game.spawn(lamp(0.0, Light::new(0xffffff, radius)));
        game
    };
    let (wide, mut narrow) = (lit(4.0), lit(1.0));
    assert_eq!(wide.checksum().unwrap(), narrow.checksum().unwrap());
    assert_eq!(light_at(&narrow, 2.0), Vec3::ZERO);
    narrow.load(&wide.save().unwrap()).unwrap();
    assert_eq!(light_at(&narrow, 2.0), Vec3::splat(1.5 * 0.75 * 0.75));
}
