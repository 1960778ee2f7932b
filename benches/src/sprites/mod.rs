//! Drawing the swarm in a real window: smoothing, culling, ordering and submitting, on the game's thread.

pub(crate) mod list;
mod scene;

use std::{cell::RefCell, rc::Rc, time::Instant};

use macroquad::{miniquad::conf::Platform, prelude::*};
use quadrille::{Body, DrawList, Screen};
pub use scene::Scene;
use scene::{ART, CELL, FRAMES, WINDOW};

use crate::{Outcome, compare::progress, outcome::median};

/// The frames in a turn. The median passes over the first, whose caches are cold.
const TURN_FRAMES: usize = 5;

const BATCH_QUADS: usize = 16_000;

/// Opens a window, and times each way of drawing in interleaved rounds.
///
/// # Errors
/// If there is no display, the window is closed early, or the two do not draw the same sprites.
pub fn compare_sprites(count: usize, rounds: u32) -> Result<Vec<Outcome>, String> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        return Err("the sprite benchmark needs a display; `xvfb-run` provides one".into());
    }
    let config = Conf {
        window_title: "Quadrille: sprite benchmark".into(),
        window_width: WINDOW as i32,
        window_height: WINDOW as i32,
        window_resizable: false,
        platform: Platform { swap_interval: Some(0), ..Default::default() },
        ..Default::default()
    };
    // The most quads that 16-bit indices reach, in place of macroquad's 833 a draw call.
    let config = macroquad::conf::Conf {
        miniquad_conf: config,
        draw_call_vertex_capacity: 4 * BATCH_QUADS,
        draw_call_index_capacity: 6 * BATCH_QUADS,
        ..Default::default()
    };
    let result = Rc::new(RefCell::new(Err("the window was closed before the end".into())));
    let slot = Rc::clone(&result);
    macroquad::Window::from_config(config, async move { drop(slot.replace(measure(count, rounds).await)) });
    result.replace(Ok(Vec::new()))
}

async fn measure(count: usize, rounds: u32) -> Result<Vec<Outcome>, String> {
    let scenes = [
        ("sprites", Scene::new(count, 1)),
        ("sprites-churned", Scene::new(count, 1).churned()),
        ("sprites-by-y", Scene::new(count, 1).sorted_by_y()),
        ("sprites-two-textures", Scene::new(count, 2)),
    ];
    let (mut screen, mut outcomes) = (Screen::new(), Vec::new());
    for (bench, mut scene) in scenes {
        let (mut plain, mut times) = (Plain::new(&scene), [Vec::new(), Vec::new()]);
        for round in 1..=rounds {
            progress(&format!("{bench}: round {round} of {rounds}"));
            for (side, times) in times.iter_mut().enumerate() {
                let mut turn = Vec::new();
                for _ in 0..TURN_FRAMES {
                    scene.advance();
                    if side == 1 {
                        plain.follow(&scene);
                    }
                    let start = Instant::now();
                    if side == 0 {
                        screen.draw(&mut scene.runner)
                    } else {
                        plain.draw()
                    }
                    turn.push(start.elapsed().as_secs_f64() * 1e9 / scene.count() as f64);
                    next_frame().await;
                }
                times.push(median(turn.into_iter()));
            }
        }
        plain.check(&scene).map_err(|fault| format!("{bench}: {fault}"))?;
        let named = ["quadrille", "draw_texture_ex"].into_iter().zip(times);
        outcomes.extend(named.map(|(name, times)| Outcome::new(bench, scene.count(), name, times)));
    }
    progress("");
    Ok(outcomes)
}

/// The same sprites as a macroquad game would keep and draw them.
struct Plain {
    textures: Vec<Texture2D>,
    sprites: Vec<PlainSprite>,
    alpha: f32,
    by_y: bool,
    /// The visible sprites' feet and indices.
    order: Vec<(Vec2, u32)>,
}

struct PlainSprite {
    previous: Vec2,
    position: Vec2,
    flip_x: bool,
    frame: u16,
}

impl Plain {
    fn new(scene: &Scene) -> Self {
        let texture = |picture: &quadrille::Picture| {
            Texture2D::from_rgba8(picture.size().x as u16, picture.size().y as u16, picture.rgba())
        };
        let textures = scene.pictures.iter().map(texture).collect();
        // With one picture there is nothing to gain, and each call would pay for a look-up.
        if scene.pictures.len() > 1 {
            build_textures_atlas();
        }
        Self { textures, sprites: Vec::new(), alpha: 0.0, by_y: scene.by_y, order: Vec::new() }
    }

    fn follow(&mut self, scene: &Scene) {
        let game = scene.runner.game();
        let mut bodies = game.world().query::<&Body>();
        self.sprites.clear();
        self.sprites.extend(bodies.iter().zip((0..FRAMES).cycle()).map(|(body, frame)| PlainSprite {
            previous: body.previous_position().to_vec2(),
            position: body.position().to_vec2(),
            flip_x: body.facing() < 0.0,
            frame,
        }));
        self.alpha = game.time().alpha;
    }

    fn visible(&self) -> impl Iterator<Item = (Vec2, u32)> {
        let feet = self.sprites.iter().map(|it| it.previous.lerp(it.position, self.alpha) * CELL);
        let view = Rect::new(-ART / 2.0, 0.0, WINDOW + ART, WINDOW + ART);
        feet.zip(0..).filter(move |(feet, _)| view.contains(*feet))
    }

    fn draw(&mut self) {
        clear_background(BLACK);
        if self.by_y {
            let mut order = std::mem::take(&mut self.order);
            order.clear();
            order.extend(self.visible());
            order.sort_unstable_by_key(|(feet, index)| ((feet.y * 256.0) as u64) << 32 | u64::from(*index));
            order.iter().for_each(|sprite| self.draw_one(*sprite));
            self.order = order;
        } else {
            self.visible().for_each(|sprite| self.draw_one(sprite));
        }
        // This submits what macroquad has queued, as it does at the end of `Screen::draw`.
        set_default_camera();
    }

    fn draw_one(&self, (feet, index): (Vec2, u32)) {
        let PlainSprite { flip_x, frame, .. } = self.sprites[index as usize];
        let source = Some(Rect::new(f32::from(frame) * ART, 0.0, ART, ART));
        let texture = &self.textures[index as usize & (self.textures.len() - 1)];
        let params = DrawTextureParams { source, flip_x, ..Default::default() };
        draw_texture_ex(texture, feet.x - ART / 2.0, feet.y - ART, WHITE, params);
    }

    fn check(&self, scene: &Scene) -> Result<(), String> {
        let mut list = DrawList::default();
        list.build(scene.runner.game());
        let (ours, theirs) = (list.quads().count(), self.visible().count());
        // They round differently at the window's edge.
        let agree = ours.abs_diff(theirs) <= scene.count() / 100 && ours > scene.count() * 8 / 10;
        agree
            .then_some(())
            .ok_or(format!("of {} sprites, one draws {ours} and the other {theirs}", scene.count()))
    }
}
