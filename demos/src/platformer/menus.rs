//! The title and the pause menu: scenes that lie over the game and let it show through.

use quadrille::{Control, PadButton, Resources, math, prelude::*};

use super::{looks, rules::Restart};
use crate::{Pilot, buttons::Area, hud};

const SHADE: Rgba = Rgba([14, 14, 28, 120]);

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Resume,
    Restart,
    SwapPilot,
    Quit,
}

const CHOICES: [(Choice, &str); 4] = [
    (Choice::Resume, "Resume"),
    (Choice::Restart, "Restart"),
    (Choice::SwapPilot, "Swap player and AI"),
    (Choice::Quit, "Quit"),
];

/// The menu's cosmetic: which of the [`CHOICES`] is lit.
struct Selected(usize);

pub(super) fn install(game: &mut Game, with_title: bool) {
    if with_title {
        game.on_enter(|frame| frame.scenes.push(title()));
    }
    game.on_pre(|frame| {
        let devices = frame.cosmetics.get::<Devices>();
        let (swap, pause) = (devices.pressed(Key::Tab), pauses(&devices));
        drop(devices);
        if swap {
            obey(frame, Choice::SwapPilot);
        }
        if pause {
            frame.scenes.push(pause_menu());
        }
    })
    .named("menu_keys")
    .always();
}

fn obey(frame: &mut Frame<'_>, choice: Choice) {
    match choice {
        Choice::Restart => frame.request(Restart),
        Choice::SwapPilot => frame.cosmetics.get_mut::<Pilot>().swap(),
        Choice::Quit => frame.scenes.stop(),
        Choice::Resume => {}
    }
}

fn pauses(devices: &Devices) -> bool {
    devices.pressed(Key::Escape) || devices.pressed(Key::P) || devices.pressed(PadButton::Start)
}

fn see_through_scene(id: &str) -> Game {
    let mut scene = Game::builder().id(id).build(Visuals);
    looks::set_view(&mut scene);
    scene.cosmetics().get_mut::<GameCamera>().background = None;
    scene
}

fn title() -> Game {
    let mut scene = see_through_scene("title");
    scene.on_pre(|frame| match frame.cosmetics.get::<Devices>().presses().next() {
        Some(Control::Key(Key::Escape)) => frame.scenes.stop(),
        Some(_) => frame.scenes.pop(),
        None => {}
    });
    scene.on_draw(0, Space::View, |canvas| {
        let (size, now) = (canvas.size(), canvas.game.time().real_elapsed as f32);
        let at = |y: f32| vec2(size.x / 2.0, (size.y * 0.2).floor() + y);
        canvas.rectangle(at(0.0) * Vec2::Y, vec2(size.x, 88.0), hud::PANEL);
        canvas.text(
            "FOXTROT",
            at(12.0 + 2.0 * math::sin(2.0 * now)),
            TextStyle::new(0xfb_92_3c).scaled(4).centered(),
        );
        canvas.text("Collect the coins and reach the door", at(54.0), TextStyle::new(hud::TEXT).centered());
        let pulse = Rgba::from(hud::ACCENT).with_alpha(0.75 + 0.25 * math::sin(5.0 * now));
        canvas.text("Press any key, or tap", at(70.0), TextStyle::new(pulse).centered());
    });
    scene
}

fn button(cosmetics: &Resources, index: usize) -> Area {
    let middle = (cosmetics.get::<GameCamera>().viewport().view_size() / 2.0).floor();
    Area::new(middle.x - 66.0, middle.y - 36.0 + 23.0 * index as f32, 132.0, 20.0)
}

fn pause_menu() -> Game {
    let mut scene = see_through_scene("pause");
    scene.insert_cosmetic(Selected(0));
    scene
        .on_pre(|frame| {
            if let Some(choice) = choose(frame.cosmetics) {
                frame.scenes.pop_then(move |game| obey(game, choice));
            }
        })
        .always();
    scene.on_draw(0, Space::View, |canvas| {
        let cosmetics = canvas.game.cosmetics();
        let (top, bottom) = (button(cosmetics, 0).center(), button(cosmetics, CHOICES.len()).center());
        canvas.rectangle(Vec2::ZERO, canvas.size(), SHADE);
        canvas.rectangle(top - vec2(76.0, 42.0), bottom - top + vec2(152.0, 48.0), hud::PANEL);
        canvas.text("Paused", top - vec2(0.0, 33.0), TextStyle::new(hud::ACCENT).scaled(2).centered());
        for (index, (_, label)) in CHOICES.iter().enumerate() {
            button(cosmetics, index).button(canvas, "", label, cosmetics.get::<Selected>().0 == index);
        }
        canvas.text("Up, Down, Enter", bottom - vec2(0.0, 7.0), TextStyle::new(hud::DIM).centered());
    });
    scene
}

fn choose(cosmetics: &Resources) -> Option<Choice> {
    let (devices, selected) = (cosmetics.get::<Devices>(), &mut cosmetics.get_mut::<Selected>().0);
    let pressed = |keys: [Key; 2], pad: PadButton| {
        keys.into_iter().any(|key| devices.pressed(key)) || devices.pressed(pad)
    };
    let (up, down) =
        (pressed([Key::Up, Key::W], PadButton::Up), pressed([Key::Down, Key::S], PadButton::Down));
    *selected = (*selected + CHOICES.len() + usize::from(down) - usize::from(up)) % CHOICES.len();
    let pointed = (0..CHOICES.len()).find(|index| button(cosmetics, *index).pointer(cosmetics).is_some());
    let clicked = pointed.filter(|_| devices.pressed(Click::Left));
    let entered = pressed([Key::Enter, Key::Space], PadButton::South).then_some(*selected);
    clicked.or(entered).map(|index| CHOICES[index].0).or(pauses(&devices).then_some(Choice::Resume))
}
