//! Hearts, signs, the boss's life, the menus' colors and the touch buttons.

use quadrille::{Intent, LevelEntered, Scaling, Theme, TouchButton, prelude::*};

use super::{
    Progress,
    foes::Toad,
    hero::{BREATH, Hero},
};
use crate::{Pilot, hud, phone};

const GOLD: u32 = 0xff_d0_60;
const PANEL: Rgba = Rgba([21, 15, 38, 225]);
/// What a sign or a line of dialogue calls each action, which is also its touch button's label.
const ACTIONS: [(&str, Button, Vec2); 4] = [
    ("jump", Button::Jump, vec2(-42.0, -72.0)),
    ("slash", Button::Fire, vec2(-116.0, -52.0)),
    ("dash", Button::Dash, vec2(-42.0, -152.0)),
    ("bubble", Button::Use, vec2(-116.0, -132.0)),
];

/// A line that shows for a while. It is a cosmetic.
#[derive(Default)]
pub(super) struct Notice {
    text: String,
    seconds_left: f32,
}

impl Notice {
    pub(super) fn new(text: String) -> Self {
        Self { text, seconds_left: 2.5 }
    }
}

/// What the hero stands beside has to say. It is a cosmetic.
struct Hint(Option<String>);

pub(super) fn install(game: &mut Game) {
    let actions = ACTIONS.map(|(label, button, place)| TouchButton::action(label, button, place));
    let arrows = [Intent::Left, Intent::Right, Intent::Down].map(phone::arrow);
    phone::install(game, uvec2(288, 216), Scaling::Fit, [&actions[..], &arrows].concat());
    game.insert_cosmetic(Notice::default()).insert_cosmetic(Hint(None));
    game.on_enter(|frame| frame.scenes.shared.insert(theme()));
    game.on_frame(name_the_room);
    game.on_frame(read_signs);
    game.on_draw(hud::LAYER, Space::View, |canvas| {
        if !hud::is_debugging(canvas) && !canvas.game.time().covered {
            draw_belongings(canvas);
            draw_boss_life(canvas);
            draw_words(canvas);
        }
    });
}

pub(super) fn title_theme() -> Theme {
    let mut theme = theme();
    theme.title = theme.title.scaled(3);
    theme.shade = Rgba::CLEAR;
    theme
}

fn theme() -> Theme {
    let mut theme = Theme::default();
    theme.title = TextStyle::new(GOLD).scaled(2);
    theme.accent = GOLD.into();
    theme.panel = PANEL;
    theme.row = 0x33_2b_4c.into();
    theme.focus = 0xa8_40_2c.into();
    theme.letters_per_second = 60.0;
    theme
}

/// The embers, time and deaths so far.
pub(super) fn tally(frame: &Frame<'_>) -> String {
    let Progress { embers, deaths, ticks, .. } = *frame.resources.get();
    let all = ember_count(&frame.resources.get());
    let seconds = ticks / frame.time().rate.hz();
    format!("Embers {embers}/{all}  Deaths {deaths}  {}:{:02}", seconds / 60, seconds % 60)
}

fn ember_count(current: &CurrentLevel) -> usize {
    current
        .project()
        .levels()
        .iter()
        .flat_map(Level::objects)
        .filter(|object| object.name() == "Ember")
        .count()
}

/// Puts the player's own control in place of each `{jump}`, `{slash}`, `{dash}` and `{bubble}`.
pub(super) fn with_controls(text: &str, frame: &mut Frame<'_>) -> String {
    let bindings =
        frame.inputs.get_mut::<DeviceInput>(0).map(|input| input.bindings.clone()).unwrap_or_default();
    let devices = frame.cosmetics.get::<Devices>();
    ACTIONS.iter().fold(text.into(), |text, (name, action, ..)| {
        let control =
            devices.prompt(&bindings, *action).map_or((*name).into(), |control| control.to_string());
        text.replace(&format!("{{{name}}}"), &format!("[{control}]"))
    })
}

fn name_the_room(frame: &mut Frame<'_>) {
    if frame.events.read::<LevelEntered>().count() > 0 {
        let name = frame.resources.get::<CurrentLevel>().level().name().replace('_', " ");
        frame.cosmetics.insert(Notice::new(name));
    }
    frame.cosmetics.get_mut::<Notice>().seconds_left -= frame.time().dt;
}

fn read_signs(frame: &mut Frame<'_>) {
    let hero =
        frame.world.query::<&Body>().with::<&Hero>().iter().next().map(|body| body.position().to_vec2());
    let current = frame.resources.get::<CurrentLevel>();
    let is_near = |object: &&Object| hero.is_some_and(|hero| hero.distance(object.feet()) < 2.5);
    let text =
        current.level().objects().iter().filter(is_near).find_map(|object| object.fields()["text"].as_str());
    let hint = Hint(text.map(|text| with_controls(text, frame)));
    frame.cosmetics.insert(hint);
}

fn draw_belongings(canvas: &mut Canvas<'_>) {
    let game = canvas.game;
    let progress = *game.resources().get::<Progress>();
    for (life, cooldowns) in &mut game.world().query::<(&Life, &Cooldowns)>().with::<&Hero>() {
        for heart in 0..life.max() {
            let clip = if heart < life.points() { "heart" } else { "no heart" };
            canvas.sprite(clip, 0, vec2(3.0 + 12.0 * heart as f32, 2.0));
        }
        let powers =
            [(progress.bubble, "bubble icon"), (progress.dash, "dash"), (progress.feather, "feather")];
        for (place, (_, clip)) in powers.into_iter().filter(|(is_found, _)| *is_found).enumerate() {
            canvas.sprite(clip, 0, vec2(54.0 + 16.0 * place as f32, 17.0));
        }
        canvas.rectangle(vec2(55.0, 18.0), vec2(14.0, (14.0 * cooldowns.ratio(BREATH)).ceil()), PANEL);
    }
    canvas.sprite("ember", 0, vec2(2.0, 17.0));
    let embers = format!("{}/{}", progress.embers, ember_count(&game.resources().get()));
    canvas.text(&embers, vec2(18.0, 20.0), GOLD);
}

fn draw_boss_life(canvas: &mut Canvas<'_>) {
    let corner = vec2(canvas.size().x / 2.0 - 80.0, canvas.size().y - 12.0).floor();
    for life in &mut canvas.game.world().query::<&Life>().with::<&Toad>() {
        canvas.text("The Toad King", corner + vec2(80.0, -12.0), TextStyle::new(GOLD).centered());
        canvas.rectangle(corner - 1.0, vec2(162.0, 7.0), PANEL);
        canvas.rectangle(corner, vec2(160.0 * life.points() as f32 / life.max() as f32, 5.0), 0xdc_3b_4e);
    }
}

fn draw_words(canvas: &mut Canvas<'_>) {
    let (cosmetics, size) = (canvas.game.cosmetics(), canvas.size());
    let style = TextStyle::new(hud::TEXT).centered().wrapped(size.x - 24.0);
    let notice = cosmetics.get::<Notice>();
    let opacity = (2.0 * notice.seconds_left).clamp(0.0, 1.0);
    let fading = style.colored(Rgba::from(GOLD).with_alpha(opacity)).outlined(PANEL.with_alpha(opacity));
    canvas.text(&notice.text, vec2(size.x / 2.0, 38.0), fading);
    if let Some(text) = &cosmetics.get::<Hint>().0 {
        let area = style.measure(text) + 10.0;
        let corner = vec2((size.x - area.x) / 2.0, size.y - area.y - 4.0).floor();
        canvas.rectangle(corner, area, PANEL);
        canvas.text(text, vec2(size.x / 2.0, corner.y + 6.0), style);
    }
    if *cosmetics.get::<Pilot>() == Pilot::Ai {
        let keys = if cosmetics.get::<Devices>().uses_touch() { "" } else { " (Tab)" };
        canvas.text(
            &format!("The AI plays{keys}"),
            vec2(size.x - 6.0, 6.0),
            TextStyle::new(hud::TEXT).outlined(PANEL).right_aligned(),
        );
    }
}
