//! A title, a game, and a menu that hands its choice back. Enter starts, and M opens the menu.
use quadrille::prelude::*;

#[derive(serde::Serialize, serde::Deserialize)]
struct Resize(f32);

fn pressed(frame: &Frame, key: Key) -> bool {
    frame.cosmetics.get::<Devices>().pressed(key)
}

fn scene_that_says(text: &'static str, y: f32) -> Game {
    let mut scene = Game::new(Visuals);
    scene.on_draw(10, Space::View, move |canvas| {
        canvas.text(text, vec2(canvas.size().x / 2.0, y), TextStyle::new(0xffffff).centered());
    });
    scene
}

fn title() -> Game {
    let mut title = scene_that_says("Press Enter", 80.0);
    title.on_pre(|frame| {
        if pressed(frame, Key::Enter) {
            frame.scenes.replace(play());
        }
    });
    title
}

fn play() -> Game {
    let mut game = scene_that_says("M: menu", 4.0);
    game.spawn((Body::at(Position::default()), Controller::player(0), Sprite::solid(0x4ade80)));
    game.on_request("resize", |tick, Resize(factor)| {
        tick.world.query_mut::<&mut Body>().into_iter().for_each(|body| body.set_size(body.size() * factor));
    });
    game.on_pre(|frame| {
        if pressed(frame, Key::M) {
            frame.scenes.push(menu());
        }
    });
    game
}

fn menu() -> Game {
    let mut menu = scene_that_says("1: grow   2: shrink", 120.0);
    menu.cosmetics().get_mut::<GameCamera>().background = None; // the game shows through
    menu.on_pre(|frame| {
        let choices = [(Key::Digit1, 2.0), (Key::Digit2, 0.5)];
        if let Some((_, factor)) = choices.into_iter().find(|(key, _)| pressed(frame, *key)) {
            frame.scenes.pop_then(move |under| under.request(Resize(factor)));
        }
    });
    menu
}

fn window() -> macroquad::window::Conf {
    App::window("Scenes")
}

#[macroquad::main(window)]
async fn main() {
    App::new(title()).run().await;
}
