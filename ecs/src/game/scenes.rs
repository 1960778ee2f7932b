use crate::{Frame, Game, Plugin, Resources};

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
    /// Values that all scenes share and that outlive them, such as settings or a high score. Ticks cannot reach them.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// struct Visits(u32);
    /// let mut shop = Game::new(());
    /// shop.on_enter(|frame| frame.scenes.shared.get_mut::<Visits>().0 += 1);
    /// let mut runner = Runner::new(Game::new(()));
    /// runner.scenes().shared.insert(Visits(0));
    /// runner.scenes().replace(shop);
    /// runner.run_for(0.01);
    /// assert_eq!(runner.shared().get::<Visits>().0, 1);
    /// ```
    pub shared: Resources,
    pub(crate) changes: Vec<SceneChange>,
    pub(crate) for_all: Vec<Installer>,
}

type Answer = Box<dyn FnOnce(&mut Frame<'_>)>;
pub(crate) type Installer = Box<dyn Fn(&mut Game)>;

pub(crate) enum SceneChange {
    Push(Box<Game>),
    Replace(Box<Game>),
    Pop(Option<Answer>),
    WithGame(Box<dyn FnOnce(&mut Game)>),
    AddToAll(Installer),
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
        self.changes.push(SceneChange::Pop(None));
    }

    /// Ends the top scene, then runs `answer` once in the scene that it uncovers, before that one's next tick. This is
    /// how a menu hands back its choice. With no scene underneath, it does not run.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// let (mut play, mut shop) = (Game::new(()), Game::new(()));
    /// play.on_request("buy", |tick, potions: u32| tick.resources.insert(potions));
    /// shop.on_pre(|frame| frame.scenes.pop_then(|play| play.request(3_u32)));
    /// let mut runner = Runner::new(play);
    /// runner.scenes().push(shop);
    /// (0..2).for_each(|_| runner.run_for(0.01));
    /// assert_eq!(*runner.game().resources().get::<u32>(), 3);
    /// ```
    pub fn pop_then(&mut self, answer: impl FnOnce(&mut Frame<'_>) + 'static) {
        self.changes.push(SceneChange::Pop(Some(Box::new(answer))));
    }

    /// Lends `action` the whole of the scene that is on top once the changes before this one are made. This is how a key
    /// or a menu [saves](Game::save) or loads a game. After the last scene has ended, it does not run.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// let mut pause = Game::new(());
    /// pause.on_pre(|frame| {
    ///     frame.scenes.pop();
    ///     frame.scenes.with_game(|play| _ = play.insert_cosmetic(play.save().is_ok()));
    /// });
    /// let mut runner = Runner::new(Game::new(()));
    /// runner.scenes().push(pause);
    /// (0..2).for_each(|_| runner.run_for(0.01));
    /// assert!(*runner.game().cosmetics().get::<bool>());
    /// ```
    pub fn with_game(&mut self, action: impl FnOnce(&mut Game) + 'static) {
        self.changes.push(SceneChange::WithGame(Box::new(action)));
    }

    /// Installs a plugin in every scene of the stack, and in each later one just before it enters.
    pub fn add_to_all(&mut self, plugin: impl Plugin + Clone + 'static) {
        self.changes.push(SceneChange::AddToAll(Box::new(move |game| plugin.clone().install(game))));
    }

    /// Stops the runner, and leaves the scenes as they are.
    pub fn stop(&mut self) {
        self.changes.push(SceneChange::Stop);
    }
}
