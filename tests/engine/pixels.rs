//! What reaches a real window. It needs a display: `xvfb-run -a cargo test --test engine -- --ignored`.

use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::{color, shapes::draw_rectangle, window};
use quadrille::{DrawLayers, Paint, PlacedTile, Scenery, TileArt, TileLayer, prelude::*};

pub(crate) const RED: u32 = 0xff0000;
pub(crate) const GREEN: u32 = 0x00ff00;
pub(crate) const BLUE: u32 = 0x0000ff;
pub(crate) const WHITE: u32 = 0xffffff;
pub(crate) const BACKGROUND: u32 = 0x202020;

/// The view, of 320 by 180, is doubled and has bars all around.
pub(crate) const WINDOW: IVec2 = ivec2(700, 500);
const CORNER: IVec2 = ivec2(30, 70);
pub(crate) const VIEW: IVec2 = ivec2(640, 360);

pub(crate) struct Shot(pub(crate) Picture);

impl Shot {
    pub(crate) async fn of(app: &mut App) -> Self {
        app.frame();
        let shot = Self(app.screenshot().unwrap());
        window::next_frame().await;
        shot
    }

    /// In physical pixels from the view's corner.
    pub(crate) fn at(&self, point: IVec2) -> u32 {
        let point = point + CORNER;
        let rgba = &self.0.rgba()[4 * (point.y * WINDOW.x + point.x) as usize..];
        u32::from_be_bytes([0, rgba[0], rgba[1], rgba[2]])
    }

    /// In cells from the middle of the view.
    pub(crate) fn at_cell(&self, x: f32, y: f32) -> u32 {
        self.at(VIEW / 2 + (vec2(x, y) * 32.0).as_ivec2())
    }

    pub(crate) fn count(&self, color: u32) -> usize {
        self.0.rgba().chunks(4).filter(|rgba| rgba[..3] == Rgba::from(color).0[..3]).count()
    }
}

fn picture(size: UVec2, color: impl Fn(u32, u32) -> u32) -> Picture {
    let pixels = (0..size.x * size.y).flat_map(|at| Rgba::from(color(at % size.x, at / size.x)).0);
    Picture::from_rgba(size.x, size.y, pixels.collect::<Vec<_>>()).unwrap()
}

/// Its clip "quarters" is a cell large: red and green over blue and white.
pub(crate) fn stage() -> Game {
    let mut atlas = Atlas::default();
    let quarters = picture(uvec2(16, 16), |x, y| [RED, GREEN, BLUE, WHITE][(x / 8 + y / 8 * 2) as usize]);
    let sheet = atlas.add_picture(quarters);
    atlas.add_clip("quarters", Clip::strip(sheet, UVec2::ZERO, uvec2(16, 16), 1));
    let game = Game::new(atlas);
    game.cosmetics().get_mut::<GameCamera>().background = Some(BACKGROUND.into());
    game
}

pub(crate) fn centered(x: f64, side: f32) -> Body {
    Body::at(Position::new(x, 0.0)).sized(side, side).pivot(0.5, 0.5)
}

async fn tiles_have_no_seams() {
    let mut scenery = Scenery::default();
    let green_among_red = |x, y| if (x / 16, y / 16) == (1, 1) { GREEN } else { RED };
    scenery.pictures.push(Some(picture(uvec2(48, 48), green_among_red)));
    let paint = Paint::Picture { index: 0, corner: uvec2(16, 16), size: uvec2(16, 16) };
    scenery.art.push(TileArt::new(paint, vec2(16.0, 16.0)));
    let tiles = (0..30 * 30).map(|at| {
        let mut tile = PlacedTile::new(ivec2(at % 30, at / 30).as_vec2() * 16.0, 0);
        (tile.flip_x, tile.flip_y, tile.flip_diagonal) = (at % 2 == 0, at % 3 == 0, at % 7 == 0);
        tile
    });
    scenery.layers.push(TileLayer::new("grass", tiles.collect(), &scenery.art));
    let game = stage();
    game.cosmetics().get_mut::<DrawLayers>().set_scenery(scenery, TileMap::default());
    let mut app = App::new(game);
    for (zoom, tenths) in [1.0, 2.5, 3.0, 1.37].into_iter().flat_map(|zoom| (0..10).map(move |at| (zoom, at)))
    {
        {
            let mut camera = app.runner().game().cosmetics().get_mut::<GameCamera>();
            camera.zoom = zoom;
            camera.look_at(Vec2::splat(15.0 + tenths as f32 / 160.0));
        }
        let shot = Shot::of(&mut app).await;
        assert_eq!(shot.count(GREEN), (VIEW.x * VIEW.y) as usize, "at zoom {zoom}, offset 0.{tenths}");
    }
}

async fn sprites_flip_tint_and_blink() {
    let (mut game, mut sprites) = (stage(), [Sprite::new("quarters"); 6]);
    (sprites[1].flip_x, sprites[2].flip_y, sprites[3].tint) = (true, true, 0x80ff00.into());
    sprites[4].rotation = std::f32::consts::FRAC_PI_2;
    let mut effects = [Effects::default(); 6];
    effects[5].blink(0xffff00);
    (0..6).for_each(|at| _ = game.spawn((centered(at as f64, 1.0), sprites[at], effects[at])));
    let shot = Shot::of(&mut App::new(game)).await;
    let quarters = |x: f32| {
        [(-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)].map(|(dx, dy)| shot.at_cell(x + dx, dy))
    };
    assert_eq!(quarters(0.0), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(quarters(1.0), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(quarters(2.0), [BLUE, WHITE, RED, GREEN]);
    assert_eq!(quarters(3.0), [0x800000, GREEN, 0, 0x80ff00]);
    assert_eq!(quarters(4.0), [BLUE, RED, WHITE, GREEN]);
    assert_eq!(quarters(5.0), [0xffff00; 4]);
    assert_eq!(shot.count(BLUE), 4 * 16 * 16, "each pixel of art is exactly two by two");
}

async fn hooks_draw_between_layers() {
    let mut game = stage();
    game.spawn((centered(0.0, 2.0), Sprite::solid(BLUE).on_layer(3)));
    game.spawn((centered(0.0, 8.0), Sprite::solid(RED).on_layer(-1)));
    game.on_draw(3, Space::View, |_| draw_rectangle(152.0, 82.0, 16.0, 16.0, color::WHITE));
    game.on_draw(1, Space::World, |canvas| canvas.rectangle(vec2(-2.0, -2.0), vec2(4.0, 4.0), GREEN));
    game.on_draw(-1, Space::World, |_| draw_rectangle(-3.0, -3.0, 6.0, 5.5, color::BLACK));
    let mut app = App::new(game);
    app.runner_mut().clock_mut().pause();
    let shot = Shot::of(&mut app).await;
    let outward = [0.0, 0.75, 1.5, 2.75, 3.5, 4.5].map(|x| shot.at_cell(x, 0.0));
    assert_eq!(outward, [WHITE, BLUE, GREEN, 0, RED, BACKGROUND]);
    assert_eq!([shot.at_cell(0.0, -2.75), shot.at_cell(0.0, 2.75)], [0, RED], "y points down");
}

async fn nothing_but_a_tool_draws_on_the_bars() {
    let mut game = stage();
    game.spawn((centered(0.0, 200.0), Sprite::solid(RED)));
    game.on_draw(1, Space::View, |_| draw_rectangle(-99.0, -99.0, 109.0, 109.0, color::WHITE));
    game.on_draw(1, Space::Window, |canvas| canvas.rectangle(Vec2::ZERO, vec2(5.0, 5.0), BLUE));
    let shot = Shot::of(&mut App::new(game)).await;
    assert_eq!([shot.at(IVec2::ZERO), shot.at(VIEW - 1), shot.at(-CORNER)], [WHITE, RED, BLUE]);
    assert_eq!([WHITE, RED, BLUE].map(|color| shot.count(color)), [400, 640 * 360 - 400, 25]);
    assert_eq!(shot.count(0), 700 * 500 - 640 * 360 - 25);
}

async fn every_one_of_many_batches_and_pages_is_drawn() {
    let mut game = stage();
    for (name, color) in [("green", GREEN), ("blue", BLUE)] {
        let mut atlas = game.cosmetics().get_mut::<Atlas>();
        // Two of these cannot share a page.
        let sheet = atlas.add_picture(picture(uvec2(1100, 1100), |_, _| color));
        atlas.add_clip(name, Clip::strip(sheet, UVec2::ZERO, UVec2::ONE, 1));
    }
    for at in 0..20_000 {
        let body =
            Body::at((ivec2(at % 200, at / 200) - 50).as_vec2() / 16.0).sized(0.0625, 0.0625).pivot(0.0, 0.0);
        let sprites = [Sprite::new("green"), Sprite::new("blue"), Sprite::solid(RED)];
        game.spawn((body, sprites[if at < 900 { at as usize % 3 } else { 0 }]));
    }
    let shot = Shot::of(&mut App::new(game)).await;
    assert_eq!([GREEN, BLUE, RED].map(|color| shot.count(color) / 4), [19_400, 300, 300]);
}

async fn a_scene_shows_through_a_menu_and_a_stopped_game_is_not_drawn() {
    let (mut game, mut menu) = (stage(), stage());
    game.spawn((centered(0.0, 4.0), Sprite::solid(RED)));
    menu.spawn((centered(0.0, 1.0), Sprite::solid(BLUE)));
    let mut app = App::new(game);
    app.runner_mut().scenes().push(menu);
    let opaque = Shot::of(&mut app).await;
    app.runner().game().cosmetics().get_mut::<GameCamera>().background = None;
    let clear = Shot::of(&mut app).await;
    app.runner_mut().stop();
    let stopped = Shot::of(&mut app).await;
    let seen = [opaque, clear, stopped].map(|shot| [0.0, 1.5].map(|x| shot.at_cell(x, 0.0)));
    assert_eq!(seen, [[BLUE, BACKGROUND], [BLUE, RED], [0, 0]]);
}

async fn the_overlay_outlines_hitboxes() {
    let (mut game, mut overlay) = (stage(), DebugOverlay::default());
    overlay.shown = true;
    game.add(overlay).spawn((centered(5.0, 1.0),));
    let shot = Shot::of(&mut App::new(game)).await;
    assert_eq!((shot.at_cell(4.5, 0.0), shot.count(0x22d3ee)), (0x22d3ee, 4 * 31));
}

/// One test, as a process can open only one window.
#[test]
#[ignore = "needs a display"]
fn the_window_shows_the_right_pixels() {
    static FINISHED: AtomicBool = AtomicBool::new(false);
    let conf = window::Conf { window_width: WINDOW.x, window_height: WINDOW.y, ..Default::default() };
    macroquad::Window::from_config(conf, async {
        tiles_have_no_seams().await;
        sprites_flip_tint_and_blink().await;
        hooks_draw_between_layers().await;
        nothing_but_a_tool_draws_on_the_bars().await;
        every_one_of_many_batches_and_pages_is_drawn().await;
        a_scene_shows_through_a_menu_and_a_stopped_game_is_not_drawn().await;
        the_overlay_outlines_hitboxes().await;
        crate::pixels_of_looks::check_all().await;
        FINISHED.store(true, Ordering::Relaxed);
    });
    assert!(FINISHED.load(Ordering::Relaxed), "the window closed early");
}
