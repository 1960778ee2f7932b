//! The systems that gather what one scene wants heard.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering},
};

use hecs::Entity;
use quadrille_ecs::{Frame, Game, Plugin, Stage, TimeJumped};
use quadrille_physics::Body;
use quadrille_render::{GameCamera, Visuals};

use crate::{
    Audio, Listener, Music, PlaySound, SoundLoop,
    cues::within,
    plan::{Cue, Plan, Scene, SceneId},
    rollback::Repeats,
};

/// Gives a scene an [`Audio`] of its own and the systems that feed it, unless it has them.
pub(crate) fn install(game: &mut Game) {
    static SCENES_MADE: AtomicU64 = AtomicU64::new(0);
    if game.cosmetics().try_get::<Audio>().is_some() {
        return;
    }
    game.add(Visuals).insert_cosmetic(Audio::new());
    game.register_cosmetic::<PlaySound>().register_cosmetic::<SoundLoop>();
    game.register_cosmetic::<Music>().register_cosmetic::<Listener>();
    game.register_saved::<SoundLoop>("quadrille.SoundLoop");
    game.register_saved::<Music>("quadrille.Music");
    game.register_saved::<Listener>("quadrille.Listener");
    let repeats = Rc::new(RefCell::new(Repeats::default()));
    let mut gatherer = Gatherer {
        id: SceneId(SCENES_MADE.fetch_add(1, Ordering::Relaxed)),
        repeats: repeats.clone(),
        speed: 1.0,
        sent: Vec::new(),
    };
    game.on_fixed(move |tick| repeats.borrow_mut().watch(tick)).named("watch_sounds").in_stage(Stage::Last);
    game.on_final(move |frame| gatherer.run(frame)).named("play_sounds").in_stage(Stage::Last).always();
}

/// Makes a scene play through the runner's one [`Audio`], which takes over whatever the scene had loaded.
#[derive(Clone)]
struct Share(Audio);

impl Plugin for Share {
    fn install(self, game: &mut Game) {
        install(game);
        self.0.absorb(&game.cosmetics().get::<Audio>());
        game.insert_cosmetic(self.0);
    }
}

struct Gatherer {
    id: SceneId,
    repeats: Rc<RefCell<Repeats>>,
    /// Game time over real time, in the latest frame that had both.
    speed: f32,
    sent: Vec<PlaySound>,
}

impl Gatherer {
    fn run(&mut self, frame: &mut Frame<'_>) {
        let audio = frame.cosmetics.get::<Audio>().clone();
        let mut state = audio.state();
        if !std::mem::replace(&mut state.is_shared, true) {
            frame.scenes.add_to_all(Share(audio.clone()));
        }
        let scene = self.describe(frame, state.follows_slow_motion);
        state.plan.scenes.push(scene);
        self.gather_effects(frame, scene.jumped, &mut state.plan);
        self.gather_loops(frame, &mut state.plan);
        let music = frame.cosmetics.try_get::<Music>().or_else(|| frame.resources.try_get::<Music>());
        if let Some(music) = music {
            state.plan.music = Some((self.id, *music));
        }
        if frame.events.read::<Music>().next().is_some() {
            state.problems.report("`Music` is not an event: insert it as a resource".into());
        }
        // The top scene's frame is the last.
        if !frame.time().covered {
            state.play_frame(frame.cosmetics.get::<GameCamera>().has_window());
        }
    }

    fn describe(&mut self, frame: &Frame<'_>, follows_slow_motion: bool) -> Scene {
        let time = frame.time();
        if !time.paused && time.real_dt > 0.0 {
            // Hit-stop all but stops time, which would turn every sound to a rumble.
            self.speed = within(time.dt / time.real_dt, 0.25, 4.0, 1.0);
        }
        let view = frame.cosmetics.get::<GameCamera>().visible();
        let listener = frame.world.query::<&Body>().with::<&Listener>().iter().next().map(Body::center);
        Scene {
            id: self.id,
            paused: time.paused,
            jumped: frame.events.read::<TimeJumped>().next().is_some(),
            speed: if follows_slow_motion { self.speed } else { 1.0 },
            listener: listener.unwrap_or(view.center()),
            view,
        }
    }

    fn gather_effects(&mut self, frame: &Frame<'_>, jumped: bool, plan: &mut Plan) {
        let mut repeats = self.repeats.borrow_mut();
        if jumped {
            repeats.forget();
        }
        self.sent.extend(frame.events.read::<PlaySound>());
        repeats.filter(&mut self.sent, frame.time().rate);
        plan.effects.extend(self.sent.drain(..).map(|sound| Cue { scene: self.id, entity: None, sound }));
    }

    fn gather_loops(&self, frame: &Frame<'_>, plan: &mut Plan) {
        for (entity, looped, body) in &mut frame.world.query::<(Entity, &SoundLoop, Option<&Body>)>() {
            let sound = looped.sound(body.map(Body::center));
            plan.loops.push(Cue { scene: self.id, entity: Some(entity), sound });
        }
    }
}
