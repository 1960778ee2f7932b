use quadrille_ecs::{Frame, Game};

use super::Menu;

/// A conversation in a dialogue box: lines that are typed out one by one, and choices after the last.
///
/// For one that does not hold the game, call [`Menu::say`] yourself.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*};
/// # let mut runner = Runner::new(Game::new(()));
/// let talk = Dialogue::default().say("Owl", "It is dark down there.").say("Owl", "Take my lamp?");
/// runner.scenes().push(talk.choices(["Yes", "No"]).scene(|game, choice| {
///     if choice == 0 {
///         game.request(String::from("lamp"));
///     }
/// }));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Dialogue {
    /// Each with its speaker.
    lines: Vec<[String; 2]>,
    choices: Vec<String>,
}

impl Dialogue {
    /// With one more line. The speaker may be empty.
    pub fn say(mut self, speaker: &str, text: &str) -> Self {
        self.lines.push([speaker.into(), text.into()]);
        self
    }

    /// With these answers to the last line.
    pub fn choices<S: Into<String>>(self, choices: impl IntoIterator<Item = S>) -> Self {
        Self { choices: choices.into_iter().map(Into::into).collect(), ..self }
    }

    /// The scene to push. When it ends, `then` runs in the scene underneath with the index of the choice, or with 0
    /// if there are none. It can make a request, or push the next dialogue.
    pub fn scene(self, then: impl FnOnce(&mut Frame<'_>, usize) + 'static) -> Game {
        let mut then = Some(then);
        let mut line = 0;
        Menu::scene(move |menu, frame| {
            let is_last = line + 1 >= self.lines.len();
            let [speaker, text] = self.lines.get(line).cloned().unwrap_or_default();
            menu.title(&speaker);
            let mut answer = menu.say(&text).then_some(0);
            if is_last {
                for (index, choice) in self.choices.iter().enumerate() {
                    answer = menu.button(choice).then_some(index).or(answer);
                }
            }
            match answer {
                Some(_) if !is_last => line += 1,
                Some(choice) => {
                    if let Some(then) = then.take() {
                        frame.scenes.pop_then(move |game| then(game, choice));
                    }
                }
                None => {}
            }
        })
    }
}
