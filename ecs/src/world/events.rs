use std::{
    any::{Any, TypeId, type_name},
    cell::{Cell, RefCell},
    ops::Range,
};

/// Orders the runs of systems. An event carries its sender's; a reader sees those since its own last run.
pub(crate) type Stamp = u64;

/// Messages between systems. Every system that reads a type sees each event of it once.
///
/// An event sent in a tick reaches the later systems of that tick, the earlier ones in the next, and the
/// frame phases, however many ticks the frame holds. One sent in a frame phase stays in the frame phases,
/// and if the game is paused it reaches only the systems that run always.
///
/// ```
/// # use quadrille_ecs::*;
/// #[derive(Clone)]
/// struct Ding;
/// let mut game = Game::new(());
/// game.insert_cosmetic(0_usize);
/// game.on_fixed(|tick| tick.events.send(Ding));
/// game.on_frame(|frame| *frame.cosmetics.get_mut::<usize>() += frame.events.read::<Ding>().count());
/// let mut runner = Runner::new(game);
/// runner.run_for(0.05);
/// assert_eq!(*runner.game().cosmetics().get::<usize>(), 3);
/// ```
#[derive(Default)]
pub struct Events {
    pub(crate) queues: RefCell<Vec<Box<dyn AnyQueue>>>,
    /// Where `send` last found its queue. The next event is likely of the same type.
    latest: Cell<usize>,
    /// What the running system may read. Its end stamps what that system sends.
    window: Range<Stamp>,
    paused: bool,
    reads_paused: bool,
}

#[derive(Clone)]
pub(crate) struct Sent<E> {
    pub(crate) event: E,
    stamp: Stamp,
    in_pause: bool,
}

#[derive(Clone)]
pub(crate) struct Queue<E> {
    pub(crate) sent: Vec<Sent<E>>,
    /// How many at the end have yet to be handed to the frame phases.
    fresh: usize,
}

impl<E> Queue<E> {
    /// With events that the frame phases have had.
    pub(crate) fn of(events: impl Iterator<Item = (E, Stamp)>) -> Self {
        Self { sent: events.map(|(event, stamp)| Sent { event, stamp, in_pause: false }).collect(), fresh: 0 }
    }
}

pub(crate) trait AnyQueue: Any {
    fn event_type(&self) -> (TypeId, &'static str);
    fn prune(&mut self, before: Stamp, paused_before: Stamp);
    fn stamps(&self) -> Vec<Stamp>;
    fn fresh(&self) -> Range<usize>;
    fn forward(&mut self, to: &Events, wanted: &mut dyn FnMut(usize) -> bool);
    fn cloned(&self) -> Box<dyn AnyQueue>;
    fn overwrite(&mut self, saved: &dyn AnyQueue);
}

impl<E: Clone + 'static> AnyQueue for Queue<E> {
    fn event_type(&self) -> (TypeId, &'static str) {
        (TypeId::of::<E>(), type_name::<E>())
    }

    fn prune(&mut self, before: Stamp, paused_before: Stamp) {
        self.sent.retain(|sent| sent.stamp >= if sent.in_pause { paused_before } else { before });
        self.fresh = 0;
    }

    fn stamps(&self) -> Vec<Stamp> {
        self.sent.iter().map(|sent| sent.stamp).collect()
    }

    fn fresh(&self) -> Range<usize> {
        self.sent.len() - self.fresh..self.sent.len()
    }

    fn forward(&mut self, to: &Events, wanted: &mut dyn FnMut(usize) -> bool) {
        self.fresh().filter(|at| wanted(*at)).for_each(|at| to.send(self.sent[at].event.clone()));
        self.fresh = 0;
    }

    fn cloned(&self) -> Box<dyn AnyQueue> {
        Box::new(self.clone())
    }

    fn overwrite(&mut self, saved: &dyn AnyQueue) {
        let saved: &Self = (saved as &dyn Any).downcast_ref().expect("both hold this type");
        self.sent.clone_from(&saved.sent);
        self.fresh = saved.fresh;
    }
}

impl Events {
    /// Sends an event.
    pub fn send<E: Clone + 'static>(&self, event: E) {
        let sent = Sent { event, stamp: self.window.end, in_pause: self.paused };
        let mut queues = self.queues.borrow_mut();
        for at in std::iter::once(self.latest.get()).chain(0..queues.len()) {
            let queue = queues
                .get_mut(at)
                .and_then(|queue| (&mut **queue as &mut dyn Any).downcast_mut::<Queue<E>>());
            if let Some(queue) = queue {
                queue.sent.push(sent);
                queue.fresh += 1;
                return self.latest.set(at);
            }
        }
        queues.push(Box::new(Queue { sent: vec![sent], fresh: 1 }));
    }

    /// The events of this type that were sent since this system last ran, oldest first.
    pub fn read<E: Clone + 'static>(&self) -> impl Iterator<Item = E> {
        let queue = self.queues.borrow().iter().position(|queue| queue.event_type().0 == TypeId::of::<E>());
        let mut next = 0;
        // Borrows for each item, so that the loop's body can send.
        std::iter::from_fn(move || {
            let queues = self.queues.borrow();
            let sent = &(&*queues[queue?] as &dyn Any).downcast_ref::<Queue<E>>()?.sent;
            let visible =
                |sent: &Sent<E>| self.window.contains(&sent.stamp) && (self.reads_paused || !sent.in_pause);
            next += sent[next..].iter().position(visible)? + 1;
            Some(sent[next - 1].event.clone())
        })
    }

    pub(crate) fn open(&mut self, window: Range<Stamp>) {
        self.open_in_frame(window, false, false);
    }

    pub(crate) fn open_in_frame(&mut self, window: Range<Stamp>, paused: bool, reads_paused: bool) {
        self.window = window;
        self.paused = paused;
        self.reads_paused = reads_paused;
    }

    pub(crate) fn prune(&mut self, before: Stamp, paused_before: Stamp) {
        self.queues.get_mut().iter_mut().for_each(|queue| queue.prune(before, paused_before));
    }
}
