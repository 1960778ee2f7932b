use crate::{Clock, Game, Resources, Scenes, game::Transition, game::scenes::SceneChange};

/// Seconds past which [`Runner::run_for`] counts from 0 again, well before the clock's nanoseconds run out.
const MAX_TIMESTAMP: f64 = 4e9;

/// Owns the clock and the stack of scenes, and runs a frame for each timestamp. It needs no window.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut runner = Runner::new(Game::new(()));
/// (0..144).for_each(|_| runner.run_for(1.0 / 144.0));
/// assert_eq!(runner.game().tick_count(), 60);
/// ```
pub struct Runner {
    clock: Clock,
    covered: Vec<Game>,
    top: Game,
    scenes: Scenes,
    state: State,
    /// The latest timestamp, which [`Runner::run_for`] counts on from.
    now: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Running,
    Stopped,
    /// Stopped because the last scene has exited.
    Ended,
    Restarting,
}

impl Runner {
    /// Enters the first scene.
    pub fn new(game: Game) -> Self {
        let mut runner = Self {
            clock: Clock::default(),
            covered: Vec::new(),
            top: game,
            scenes: Scenes::default(),
            state: State::Running,
            now: None,
        };
        runner.enter();
        runner
    }

    /// Runs one frame at `timestamp` seconds. The first, and the first after a stop, has no length.
    pub fn frame(&mut self, timestamp: f64) {
        self.now = Some(timestamp).filter(|now| now.is_finite()).or(self.now);
        match self.state {
            State::Stopped | State::Ended => return,
            State::Restarting => self.clock.begin(timestamp),
            State::Running => {}
        }
        self.state = State::Running;
        self.clock.hold_rate(self.top.rate());
        self.clock.advance_at_pace(timestamp, |real_dt| self.top.advance_pace(real_dt));
        for game in &mut self.covered {
            game.run_frame(&mut self.clock, &mut self.scenes, true);
        }
        self.top.run_frame(&mut self.clock, &mut self.scenes, false);
        self.change_scenes();
    }

    /// Runs one frame that lasts `seconds`, for tests and for games with no window.
    pub fn run_for(&mut self, seconds: f64) {
        let now = self.now.filter(|now| now.abs() < MAX_TIMESTAMP).unwrap_or(0.0);
        if self.state == State::Restarting {
            self.clock.begin(now);
            self.state = State::Running;
        }
        self.clock.set_last_timestamp(now);
        self.frame(now + seconds);
    }

    fn change_scenes(&mut self) {
        // Changes that these hooks ask for wait a frame, so scenes that replace each other cannot hang it.
        for change in std::mem::take(&mut self.scenes.changes) {
            match change {
                SceneChange::Push(game) | SceneChange::Replace(game) if self.state == State::Ended => {
                    self.top = *game;
                    self.state = State::Running;
                    self.enter();
                }
                SceneChange::Pop(_) | SceneChange::WithGame(_) if self.state == State::Ended => {}
                SceneChange::Push(game) => {
                    self.covered.push(std::mem::replace(&mut self.top, *game));
                    self.enter();
                }
                SceneChange::Replace(game) => {
                    self.top.transition(Transition::Exit, &mut self.clock, &mut self.scenes);
                    self.top = *game;
                    self.enter();
                }
                SceneChange::Pop(answer) => {
                    self.top.transition(Transition::Exit, &mut self.clock, &mut self.scenes);
                    match self.covered.pop() {
                        Some(game) => self.top = game,
                        None => self.state = State::Ended,
                    }
                    self.clock.adopt(self.top.rate(), self.top.time().alpha);
                    if let Some(answer) = answer.filter(|_| self.state != State::Ended) {
                        self.top.between_frames(&mut self.clock, &mut self.scenes, answer);
                    }
                }
                SceneChange::WithGame(action) => action(&mut self.top),
                SceneChange::AddToAll(install) => {
                    self.games_mut().for_each(&install);
                    self.scenes.for_all.push(install);
                }
                SceneChange::Stop => self.stop(),
            }
        }
    }

    fn enter(&mut self) {
        self.scenes.for_all.iter().for_each(|install| install(&mut self.top));
        self.clock.adopt(self.top.rate(), self.top.time().alpha);
        self.top.transition(Transition::Enter, &mut self.clock, &mut self.scenes);
    }

    /// Makes frames do nothing at all, until [`start`](Self::start).
    pub fn stop(&mut self) {
        if !self.is_stopped() {
            self.state = State::Stopped;
        }
    }

    /// Ends a stop, unpaused and with no spike for the time that passed. A last scene that has exited enters again.
    pub fn start(&mut self) {
        if self.is_stopped() {
            self.clock.resume();
            if std::mem::replace(&mut self.state, State::Restarting) == State::Ended {
                self.enter();
            }
        }
    }

    /// Whether it is stopped.
    pub fn is_stopped(&self) -> bool {
        matches!(self.state, State::Stopped | State::Ended)
    }

    /// The clock.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The clock, to pause, step, scale or configure.
    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    /// The top scene.
    pub fn game(&self) -> &Game {
        &self.top
    }

    /// The top scene.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.top
    }

    /// Every scene, from the bottom of the stack up.
    pub fn games(&self) -> impl DoubleEndedIterator<Item = &Game> {
        self.covered.iter().chain([&self.top])
    }

    /// The values that all scenes [share](Scenes::shared).
    pub fn shared(&self) -> &Resources {
        &self.scenes.shared
    }

    /// Every scene, from the bottom of the stack up.
    pub fn games_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Game> {
        self.covered.iter_mut().chain([&mut self.top])
    }

    /// Changes of scene, to be made when the next frame ends.
    pub fn scenes(&mut self) -> &mut Scenes {
        &mut self.scenes
    }
}
