//! Everything cosmetic: poses, squash, dust, the camera and the HUD. None of it can change the game.

use quadrille::{Intent, Platformer, Scaling, Slope, TouchButton, math, prelude::*};

use super::{
    Ending, Progress,
    cast::{Door, Hero},
    rules::{Feat, SHIELD},
};
use crate::{
    Pilot, hud,
    phone::{self, Screen},
};

const DUST: u32 = 0xf5_e6_c8;
const GOLD: u32 = 0xfd_e0_47;
const KEYS: [(&str, &str); 5] =
    [("Arrows", "run, climb"), ("Space", "jump"), ("Down+Space", "drop"), ("Tab", "AI"), ("M", "mute")];

pub(super) fn install(game: &mut Game) {
    let mut camera = game.cosmetics().get_mut::<GameCamera>();
    camera.view = uvec2(340, 200);
    camera.scaling = Scaling::Expand;
    (camera.dead_zone, camera.lead) = (vec2(2.0, 3.0), vec2(0.0, -1.0));
    drop(camera);
    let mut buttons = [Intent::Left, Intent::Right, Intent::Up, Intent::Down].map(phone::arrow).to_vec();
    buttons.push(TouchButton::action("jump", Button::Jump, phone::LOWER));
    phone::install(game, phone::VIEW, Scaling::Expand, buttons);
    game.on_fixed(kick_up_dust).in_stage(Stage::Late);
    game.on_frame(pose);
    game.on_frame(plant_feet);
    game.on_frame(celebrate_and_suffer);
    game.on_post(keep_cells_one_size).always();
    game.on_post(keep_the_ground_at_the_bottom).in_stage(Stage::Early).always();
    game.on_draw(hud::LAYER, Space::View, draw_hud);
    hud::list_keys(game, &KEYS, "pause");
}

/// A view that is taller than the level has the level in its middle, with sky under the ground. On an upright screen
/// that is most levels, so there all the spare height goes above.
fn keep_the_ground_at_the_bottom(frame: &mut Frame<'_>) {
    let size = frame.resources.get::<TileMap>().size().as_vec2();
    let is_small = Screen::of(frame.cosmetics) != Screen::Desktop;
    let mut camera = frame.cosmetics.get_mut::<GameCamera>();
    let view = camera.visible().size();
    let sky = if is_small || view.y > view.x { Vec2::Y * (view.y - size.y).max(0.0) } else { Vec2::ZERO };
    camera.bounds = Some(Bounds::new(Position::from(-sky), size + sky));
}

fn keep_cells_one_size(frame: &mut Frame<'_>) {
    let mut camera = frame.cosmetics.get_mut::<GameCamera>();
    camera.zoom = 16.0 / camera.grid;
}

/// In a tick, because a jump or a landing lasts just the one.
fn kick_up_dust(tick: &mut Tick) {
    let stride = tick.number().is_multiple_of(9);
    for (body, legs, effects) in tick.world.query_mut::<(&Body, &Platformer, &mut Effects)>() {
        let dust =
            |count| Burst::new(body.position(), count).color(DUST).seconds(0.2..0.4).toward(Vec2::NEG_Y, 3.0);
        if legs.jumped() {
            effects.squash(1.3);
            tick.events.send(dust(6).speed(1.0..3.0));
        } else if legs.landed(body) {
            effects.squash(0.7);
            tick.events.send(dust(10).speed(2.0..4.0));
        } else if stride && (legs.is_wall_sliding() || body.on_ground() && body.speed().x.abs() > 6.0) {
            tick.events.send(dust(2).speed(0.5..1.5));
        }
    }
}

fn pose(frame: &mut Frame<'_>) {
    let ending = frame.resources.get::<Progress>().ending;
    let won = matches!(ending, Some((Ending::Won, _)));
    for (body, legs, life, cooldowns, sprite, animation) in
        frame.world.query_mut::<(&Body, &Platformer, &Life, &Cooldowns, &mut Sprite, &mut Animation)>()
    {
        let shield = cooldowns.ratio(SHIELD);
        sprite.set_clip(match body.on_ground() {
            _ if shield > 0.75 || !life.is_alive() => "hero hurt",
            _ if legs.is_climbing() => "hero climb",
            _ if legs.is_wall_sliding() => "hero wall slide",
            true if body.speed().x.abs() > 0.5 => "hero run",
            true => "hero idle",
            false if body.speed().y < 0.0 => "hero jump",
            false => "hero fall",
        });
        animation.speed = f32::from(!legs.is_climbing() || body.moved() != Vec2::ZERO);
        let flickering = life.is_alive() && (shield * 16.0) as u32 % 2 == 1;
        let left_to_fade = ending.filter(|_| won).map_or(1.0, |(_, ticks)| (ticks as f32 - 30.0) / 30.0);
        sprite.tint = Rgba::WHITE.with_alpha(if flickering { 0.4 } else { left_to_fade.clamp(0.0, 1.0) });
    }
    for sprite in frame.world.query_mut::<&mut Sprite>().with::<&Door>() {
        sprite.set_clip(if won { "door opening" } else { "door closed" });
    }
}

/// A box rests on a slope by its corner, which would leave the feet in the air.
fn plant_feet(frame: &mut Frame<'_>) {
    let (map, kept) = (frame.resources.get::<TileMap>(), math::exp(-30.0 * frame.time().dt));
    for (body, sprite) in frame.world.query_mut::<(&Body, &mut Sprite)>().with::<&Platformer>() {
        let gradient = [0.0, 0.4].into_iter().find_map(|down| {
            let Shape::Slope(slope) = map.get((body.position() + Vec2::Y * down).cell()).shape() else {
                return None;
            };
            Some(if matches!(slope, Slope::Up | Slope::Down) { 1.0 } else { 0.5 })
        });
        let sunk = gradient.filter(|_| body.on_ground()).unwrap_or(0.0) * body.size().x / 2.0;
        sprite.offset.y = sunk + (sprite.offset.y - sunk) * kept;
    }
}

fn celebrate_and_suffer(frame: &mut Frame<'_>) {
    let events = frame.events;
    for feat in events.read::<Feat>() {
        match feat {
            Feat::Collected(at) => events.send(Burst::new(at, 12).color(GOLD).on_layer(3)),
            Feat::Stomped(at) => {
                events.send(Burst::new(at, 14).color(0xc0_84_fc).gravity(20.0));
                events.send(Jolt::Bump(vec2(0.0, 0.2)));
            }
            Feat::Won(at) => {
                for color in [GOLD, 0xf4_72_b6, 0x38_bd_f8] {
                    let confetti = Burst::new(at, 30).color(color).size(0.19).toward(Vec2::NEG_Y, 1.8);
                    events.send(confetti.speed(5.0..14.0).seconds(0.8..1.4).gravity(10.0).on_layer(3));
                }
            }
        }
    }
    for Damaged { entity, .. } in events.read() {
        if let Ok((body, effects)) = frame.world.query_one_mut::<(&Body, &mut Effects)>(entity) {
            effects.blink(Rgba::WHITE);
            events.send(Burst::new(body.center(), 12).color(0xef_44_44).gravity(15.0).on_layer(3));
            events.send(Jolt::Shake { cells: 0.25, seconds: 0.3 });
        }
    }
}

/// It moves on real time, so it keeps going in pause and in slow motion.
fn draw_hud(canvas: &mut Canvas<'_>) {
    let (game, size) = (canvas.game, canvas.size());
    let (progress, now) = (*game.resources().get::<Progress>(), game.time().real_elapsed as f32);
    if hud::is_debugging(canvas) {
        return;
    }
    let tally = format!("{}/{}", progress.coins, progress.coins_in_level);
    canvas.rectangle(vec2(3.0, 3.0), vec2(76.0 + TextStyle::new(GOLD).measure(&tally).x, 20.0), hud::PANEL);
    for life in &mut game.world().query::<&Life>().with::<&Hero>() {
        for heart in 0..life.max() {
            let (full, place) = (heart < life.points(), heart as f32);
            let bob = if full { math::sin(now * 5.0 - place) } else { 0.0 };
            canvas.sprite(
                if full { "heart full" } else { "heart empty" },
                0,
                vec2(6.0 + 15.0 * place, 5.0 + bob),
            );
        }
    }
    canvas.sprite("coin", (now * 10.0 % 6.0) as u16, vec2(56.0, 5.0));
    canvas.text(&tally, vec2(74.0, 9.0), GOLD);
    if *game.cosmetics().get::<Pilot>() == Pilot::Ai {
        hud::panel(canvas, "The AI plays", vec2(size.x - 3.0, 3.0), Vec2::X);
    }
    if let Some((ending, 1..)) = progress.ending {
        let (headline, y) =
            (if ending == Ending::Won { "You made it!" } else { "Ouch!" }, (size.y * 0.2).floor());
        canvas.rectangle(vec2(0.0, y), vec2(size.x, 44.0), hud::PANEL);
        canvas.text(headline, vec2(size.x / 2.0, y + 7.0), TextStyle::new(hud::ACCENT).scaled(2).centered());
        canvas.text(
            &format!("{tally} coins"),
            vec2(size.x / 2.0, y + 30.0),
            TextStyle::new(hud::TEXT).centered(),
        );
    }
}
