//! Everything cosmetic. Poses follow the state, so a rollback puts them right; bursts follow events, so it never
//! doubles them.

use quadrille::prelude::*;

use super::rules::{Fox, GOAL, Moment, SHIELDED, STUNNED, Score};
use crate::{hud, run::net};

const COLORS: [u32; 2] = [0xfb_92_3c, 0x60_a5_fa];
const NAMES: [&str; 2] = ["Orange", "Blue"];
const POSES: [[&str; 3]; 2] =
    [["hero idle", "hero run", "hero jump"], ["second hero idle", "second hero run", "second hero jump"]];
const GOLD: u32 = 0xfd_e0_47;

/// `own` is the fox of the one person who plays at this screen.
pub(super) fn install(game: &mut Game, own: Option<usize>) {
    game.cosmetics().get_mut::<GameCamera>().follow = Follow::Nothing;
    game.on_frame(pose).always();
    game.on_frame(burst);
    game.on_draw(hud::LAYER, Space::View, draw_score);
    game.on_draw(hud::LAYER, Space::Window, draw_connection);
    if let Some(own) = own {
        game.on_draw(hud::LAYER, Space::World, move |canvas| point_out(canvas, own));
    }
}

fn point_out(canvas: &mut Canvas<'_>, own: usize) {
    for (entity, Fox(player)) in &mut canvas.game.world().query::<(Entity, &Fox)>() {
        if let Some(feet) = canvas.position(entity).filter(|_| *player == own) {
            let style = TextStyle::new(COLORS[own]).centered().outlined(hud::PANEL);
            canvas.text("You", feet.to_vec2() - Vec2::Y * 1.7, style);
        }
    }
}

fn pose(frame: &mut Frame<'_>) {
    for (Fox(player), body, cooldowns, sprite) in
        frame.world.query_mut::<(&Fox, &Body, &Cooldowns, &mut Sprite)>()
    {
        let [idle, run, jump] = POSES[*player];
        sprite.set_clip(match body.on_ground() {
            true if body.speed().x.abs() > 0.5 => run,
            true => idle,
            false => jump,
        });
        sprite.rotation = -0.5 * body.facing() * cooldowns.ratio(STUNNED);
        let flickering = (cooldowns.ratio(SHIELDED) * 24.0) as u32 % 2 == 1;
        sprite.tint = Rgba::WHITE.with_alpha(if flickering { 0.5 } else { 1.0 });
    }
}

fn burst(frame: &mut Frame<'_>) {
    let events = frame.events;
    for moment in events.read() {
        match moment {
            Moment::Collected(at) => events.send(Burst::new(at, 12).color(GOLD).on_layer(3)),
            Moment::Splashed(at) => {
                events.send(Burst::new(at, 10).color(0xff_ff_ff).gravity(20.0).on_layer(3))
            }
            Moment::Struck(at) => {
                events.send(Burst::new(at, 16).color(0xf8_71_71).speed(4.0..9.0).on_layer(3));
                events.send(Jolt::Shake { cells: 0.15, seconds: 0.2 });
            }
            Moment::Won(player) => {
                for x in [3.0, 10.0, 17.0] {
                    let confetti = Burst::new(Position::new(x, 10.0), 50).color(COLORS[player]).size(0.19);
                    let confetti = confetti.toward(Vec2::NEG_Y, 1.2).speed(8.0..17.0).seconds(1.0..2.0);
                    events.send(confetti.gravity(14.0).on_layer(3));
                }
            }
        }
    }
}

fn draw_score(canvas: &mut Canvas<'_>) {
    let (score, middle) = (canvas.game.resources().get::<Score>(), canvas.size().x / 2.0);
    for (player, side) in [(0, -1.0), (1, 1.0)] {
        canvas.sprite(POSES[player][0], 0, vec2(middle + side * 126.0 - 8.0, 0.0));
        for coin in 0..GOAL {
            let corner = vec2(middle + side * (108.0 - 8.0 * f32::from(coin)) - 3.0, 6.0);
            let held = coin < score.coins[player];
            canvas.rectangle(corner - 1.0, vec2(8.0, 10.0), hud::PANEL);
            canvas.rectangle(corner, vec2(6.0, 8.0), if held { GOLD } else { 0x3b_45_6b });
        }
        let rounds = score.rounds[player].to_string();
        canvas.text(
            &rounds,
            vec2(middle + side * 14.0, 3.0),
            TextStyle::new(COLORS[player]).scaled(2).centered(),
        );
    }
    if let Some(player) = score.winner {
        canvas.rectangle(vec2(0.0, 66.0), vec2(2.0 * middle, 34.0), hud::PANEL);
        let style = TextStyle::new(COLORS[player]).scaled(3).centered();
        canvas.text(&format!("{} wins!", NAMES[player]), vec2(middle, 72.0), style);
    } else if score.rounds == [0; 2] && (1..240).contains(&canvas.game.tick_count()) {
        let rules = "First to 10 coins wins\nSnowballs and stomps spill them";
        canvas.text(rules, vec2(middle, 21.0), TextStyle::new(hud::TEXT).centered());
    }
}

fn draw_connection(canvas: &mut Canvas<'_>) {
    match net::report(canvas.game) {
        Some(net::Report { hold_up: Some(hold_up), .. }) => {
            hud::panel(canvas, &hold_up, canvas.size() / 2.0, Vec2::splat(0.5));
        }
        Some(net::Report { ping_millis, rollbacks, .. }) => {
            let text = format!("ping {ping_millis} ms  {rollbacks} rollbacks");
            hud::panel(canvas, &text, canvas.size() - vec2(0.0, 16.0), Vec2::ONE);
        }
        None => {}
    }
}
