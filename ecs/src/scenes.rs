use crate::Game;

/// Changes to the stack of scenes, made when the frame ends. A scene is a [`Game`].
///
/// The top scene runs. Those under it are held as in pause, and drawn if it lets them show through.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut title = Game::new(());
/// title.on_frame(|frame| frame.scenes.replace(Game::builder().id("play").build(())));
/// let mut runner = Runner::new(title);
/// runner.run_for(0.01);
/// assert_eq!(runner.game().id(), "play");
/// ```
#[derive(Default)]
pub struct Scenes {
    pub(crate) changes: Vec<SceneChange>,
}

pub(crate) enum SceneChange {
    Push(Box<Game>),
    Replace(Box<Game>),
    Pop,
    Stop,
}

impl Scenes {
    /// Lays a scene over the top one.
    pub fn push(&mut self, scene: Game) {
        self.changes.push(SceneChange::Push(Box::new(scene)));
    }

    /// Ends the top scene and puts another in its place.
    pub fn replace(&mut self, scene: Game) {
        self.changes.push(SceneChange::Replace(Box::new(scene)));
    }

    /// Ends the top scene. Ending the only one stops the runner.
    pub fn pop(&mut self) {
        self.changes.push(SceneChange::Pop);
    }

    /// Stops the runner, and leaves the scenes as they are.
    pub fn stop(&mut self) {
        self.changes.push(SceneChange::Stop);
    }
}
