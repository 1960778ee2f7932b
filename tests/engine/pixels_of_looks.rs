//! Text, menus, shaders and render targets in a real window. The test in `pixels` runs these.

use macroquad::{
    camera::{Camera2D, pop_camera_state, push_camera_state, set_camera, set_default_camera},
    color::{self, Color},
    material::{Material, gl_use_default_material, gl_use_material},
    shapes::draw_rectangle,
    texture::{draw_texture, render_target},
    window::next_frame,
};
use quadrille::{Light, Lighting, MaterialError, Shaders, Theme, prelude::*};

use crate::{
    pixels::{BACKGROUND, BLUE, GREEN, RED, Shot, VIEW, WHITE, WINDOW, centered, stage},
    tiny_font::{self, Kerning},
};

const BARS: usize = (WINDOW.x * WINDOW.y - VIEW.x * VIEW.y) as usize;

pub(crate) async fn check_all() {
    a_font_is_drawn_at_the_window_s_resolution().await;
    text_sprites_and_shapes_keep_their_order().await;
    a_material_colors_only_its_layer().await;
    passes_cover_the_view_but_not_the_bars_or_higher_layers().await;
    a_menu_s_pass_covers_the_game_under_it().await;
    a_render_target_stands_in_for_the_window().await;
    a_hook_can_push_and_pop_the_camera().await;
    lighting_darkens_its_layers_but_near_a_light().await;
    a_bad_shader_is_an_error_with_its_log();
}

fn load(source: &[u8]) -> Result<Material, MaterialError> {
    Shaders::load(&Embedded::new(&[("fx/test.glsl", source)]), "fx/test.glsl", Default::default())
}

/// Saved as Notepad would. `texel` is the tinted art.
fn shader(expression: &str) -> Material {
    let source = format!(
        "\u{feff}#version 100\r\nprecision highp float; varying vec2 uv; varying vec2 pixel; varying lowp vec4 color;
        uniform sampler2D Texture;
        void main() {{ vec4 texel = texture2D(Texture, uv) * color; gl_FragColor = {expression}; }}"
    );
    load(source.as_bytes()).unwrap()
}

async fn a_font_is_drawn_at_the_window_s_resolution() {
    let font = tiny_font::load("AV", Kerning::Pairs);
    // The ink is 0.4 by 0.7 em. At the small size its edges lie inside the pixels of the view.
    for (view, scale) in [(uvec2(320, 180), 2), (uvec2(160, 90), 4)] {
        for (size, outline) in [(5.0, 0), (20.0, scale)] {
            let mut game = stage();
            game.cosmetics().get_mut::<GameCamera>().view = view;
            let style = TextStyle::new(GREEN).font(font, size);
            let style = if outline > 0 { style.outlined(RED) } else { style.plain() };
            game.on_draw(0, Space::View, move |canvas| canvas.text("VA", vec2(10.0, 10.0), style));
            let shot = Shot::of(&mut App::new(game)).await;
            let tenth = size as i32 * scale / 10;
            let corner = IVec2::splat(10 * scale + tenth);
            assert_eq!(shot.count(GREEN), (2 * 4 * 7 * tenth * tenth) as usize, "{size} at {scale}x");
            let leftward = [0, outline, outline + 1].map(|x| shot.at(corner + ivec2(-x, 3)));
            assert_eq!(leftward, [GREEN, if outline > 0 { RED } else { GREEN }, BACKGROUND]);
        }
    }
}

async fn text_sprites_and_shapes_keep_their_order() {
    let mut game = stage();
    // The letter's ink reaches 1.25 cells to each side, from 1.25 to 5.6 cells above its label's position.
    let style = TextStyle::new(GREEN).font(tiny_font::load("AV", Kerning::Pairs), 100.0).plain();
    game.spawn((Body::at(Position::new(0.0, 3.0)), Label::new("A", style).on_layer(1)));
    game.spawn((centered(0.0, 1.0), Sprite::solid(BLUE).on_layer(2)));
    game.spawn((centered(0.0, 4.0), Sprite::solid(RED).on_layer(1)));
    game.on_draw(1, Space::World, |_| draw_rectangle(-0.75, -0.75, 1.5, 1.5, color::WHITE));
    game.on_draw(3, Space::World, move |canvas| canvas.text("A", vec2(4.0, -3.0), style));
    game.on_draw(2, Space::World, |_| draw_rectangle(4.0, -1.0, 4.0, 2.0, color::WHITE));
    let shot = Shot::of(&mut App::new(game)).await;
    let outward = [0.0, 0.6, 1.0, 1.6, 4.2, 5.0].map(|x| shot.at_cell(x, 0.0));
    assert_eq!(outward, [BLUE, WHITE, GREEN, RED, WHITE, GREEN]);
}

async fn a_material_colors_only_its_layer() {
    let mut game = stage();
    game.spawn((centered(-2.0, 1.0), Sprite::new("quarters").on_layer(1)));
    game.spawn((centered(2.0, 1.0), Sprite::new("quarters").on_layer(2)));
    game.spawn((centered(0.0, 200.0), Sprite::solid(RED).on_layer(-1)));
    let halves = shader("pixel.y < 100.0 ? vec4(1.0) : vec4(0.0)");
    game.add(Shaders::default().with_layer(1, shader("texel.gbra")).with_layer(-1, halves));
    let shot = Shot::of(&mut App::new(game)).await;
    assert_eq!([-2.25, -1.75, 1.75, 2.25].map(|x| shot.at_cell(x, -0.25)), [BLUE, RED, RED, GREEN]);
    assert_eq!([99, 100].map(|y| shot.at(ivec2(0, y))), [WHITE, BACKGROUND]);
    assert_eq!(shot.count(0), BARS);
}

async fn passes_cover_the_view_but_not_the_bars_or_higher_layers() {
    let mut game = stage();
    game.spawn((centered(0.0, 1.0), Sprite::new("quarters")));
    game.spawn((centered(3.0, 1.0), Sprite::solid(RED).on_layer(6)));
    game.on_draw(5, Space::View, |_| {
        draw_rectangle(300.0, 170.0, 99.0, 99.0, Color::new(1.0, 0.0, 0.0, 1.0));
        draw_rectangle(300.0, 170.0, 99.0, 99.0, Color::new(1.0, 0.0, 0.0, 0.5));
    });
    let corner = shader("uv.x < 0.25 && uv.y < 0.5 ? vec4(0.0, 1.0, 0.0, 1.0) : texel");
    game.add(Shaders::default().with_pass(5, shader("texel.gbra")).with_pass(0, corner));
    let shot = Shot::of(&mut App::new(game)).await;
    assert_eq!(
        [shot.at_cell(-0.25, -0.25), shot.at_cell(-0.25, 0.25), shot.at_cell(3.0, 0.0)],
        [BLUE, GREEN, RED]
    );
    let points = [IVec2::ZERO, ivec2(159, 179), ivec2(160, 179), ivec2(159, 180), VIEW - 1];
    assert_eq!(points.map(|point| shot.at(point)), [RED, RED, BACKGROUND, BACKGROUND, BLUE]);
    assert_eq!(shot.count(0), BARS);
}

async fn a_menu_s_pass_covers_the_game_under_it() {
    let mut game = stage();
    game.spawn((centered(0.0, 200.0), Sprite::solid(RED)));
    let mut theme = Theme::default();
    theme.shade = Rgba::CLEAR;
    theme.focus = RED.into();
    let mut menu = Menu::scene(|menu, _| _ = menu.button(""));
    menu.add(Shaders::default().with_pass(0, shader("texel.gbra"))).insert_cosmetic(theme);
    let mut app = App::new(game);
    app.runner_mut().scenes().push(menu);
    Shot::of(&mut app).await;
    let shot = Shot::of(&mut app).await;
    assert_eq!([shot.at(IVec2::ZERO), shot.at(VIEW / 2)], [BLUE, RED]);
}

async fn a_render_target_stands_in_for_the_window() {
    let mut game = stage();
    game.spawn((centered(0.0, 1.0), Sprite::new("quarters")));
    game.on_draw(0, Space::View, |_| draw_rectangle(-5.0, -5.0, 10.0, 10.0, color::WHITE));
    let mut app = App::new(game);
    let target = render_target(320, 200);
    let material = shader("texel.gbra");
    app.update();
    set_camera(&Camera2D { render_target: Some(target.clone()), ..Default::default() });
    app.draw();
    // The view lies 10 pixels down the target, and so comes where a shot counts from.
    gl_use_material(&material);
    draw_texture(&target.texture, 30.0, 60.0, color::WHITE);
    gl_use_default_material();
    let shot = Shot(app.screenshot().unwrap());
    next_frame().await;
    let points = [ivec2(156, 86), ivec2(156, 94), ivec2(4, 4), ivec2(5, 5), ivec2(4, -1), ivec2(400, 200)];
    assert_eq!(points.map(|point| shot.at(point)), [BLUE, GREEN, WHITE, BACKGROUND, 0, 0]);
}

async fn a_hook_can_push_and_pop_the_camera() {
    let mut game = stage();
    let target = render_target(8, 8);
    game.on_draw(0, Space::View, move |canvas| {
        canvas.rectangle(vec2(20.0, 0.0), Vec2::ONE, RED);
        canvas.flush();
        push_camera_state();
        set_camera(&Camera2D { render_target: Some(target.clone()), ..Default::default() });
        draw_rectangle(-1.0, -1.0, 2.0, 2.0, color::WHITE);
        set_default_camera();
        pop_camera_state();
        draw_texture(&target.texture, -4.0, -4.0, color::WHITE);
    });
    let shot = Shot::of(&mut App::new(game)).await;
    assert_eq!([shot.at(IVec2::ZERO), shot.at(ivec2(7, 7)), shot.at(ivec2(40, 0))], [WHITE, WHITE, RED]);
    assert_eq!([shot.count(WHITE), shot.count(0)], [64, BARS]);
}

async fn lighting_darkens_its_layers_but_near_a_light() {
    let mut game = stage();
    game.add(Lighting::new(0x404040, 1));
    game.spawn((centered(0.0, 40.0), Sprite::solid(0x808080).on_layer(1)));
    game.spawn((centered(-8.0, 1.0), Sprite::solid(GREEN).on_layer(2)));
    game.spawn((Body::at(Position::new(3.0, -2.0)).pivot(0.5, 0.5), Light::new(RED, 3.0)));
    let shot = Shot::of(&mut App::new(game)).await;
    let pixel = |x: i32, y: i32| shot.at_cell(x as f32, y as f32);
    let is_about = |seen: u32, wanted: u32| {
        seen.to_be_bytes().iter().zip(wanted.to_be_bytes()).all(|(seen, wanted)| seen.abs_diff(wanted) <= 4)
    };
    for (x, y, wanted) in [(3, -2, 0xc02020), (3, 2, 0x202020), (-3, -2, 0x202020), (-8, 0, GREEN)] {
        assert!(is_about(pixel(x, y), wanted), "{:06x} at {x}, {y}", pixel(x, y));
    }
    assert_eq!(shot.count(0), BARS);
}

fn a_bad_shader_is_an_error_with_its_log() {
    let message = |source: &[u8]| load(source).unwrap_err().to_string();
    let log = message(b"#version 100\nvoid main() {\n gl_FragColor = misspelt; }");
    assert!(log.starts_with("fx/test.glsl: ") && log.contains("misspelt") && log.contains(":3"), "{log}");
    assert_eq!(message(b"\xff\xfe#\0v\0"), "fx/test.glsl: it is not text in UTF-8");
    assert!(message(b"").starts_with("fx/test.glsl: "));
    assert!(message(&vec![b' '; 2 << 20]).contains("over the limit"));
}
