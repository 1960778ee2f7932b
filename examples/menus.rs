//! A title menu, options that keep themselves, and a dialogue: by keyboard, gamepad, mouse or touch.
use quadrille::{PlayerOptions, Storage, prelude::*};

pub(crate) fn title(storage: Storage) -> Game {
    let mut name = String::from("Zoë");
    let mut title = Menu::scene(move |menu, frame| {
        menu.title("Night Owl");
        if menu.button("Play") {
            frame.scenes.push(talk(&name));
        }
        menu.text_field("Name", &mut name, 10);
        if menu.button("Options") {
            frame.scenes.push(PlayerOptions::menu());
        }
    });
    title.add(Sounds::default()).add(PlayerOptions::new(storage).action("Jump", Button::Jump));
    title
}

fn talk(name: &str) -> Game {
    let lines = Dialogue::default().say("Owl", &format!("You are out late, {name}."));
    let question = lines.say("Owl", "The caves are dark. Will you take my lamp?").choices(["Yes", "No"]);
    question.scene(|title, choice| {
        let reply = ["Mind the wick.", "Then mind your head."][choice];
        title.scenes.push(Dialogue::default().say("Owl", reply).scene(|_, _| {}));
    })
}

fn window() -> macroquad::window::Conf {
    App::window("Menus")
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    App::new(title(Storage::for_game("Quadrille menus example")?)).run().await;
    Ok(())
}
