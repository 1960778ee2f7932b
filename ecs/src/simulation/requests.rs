use std::any::{TypeId, type_name};

use serde::{Serialize, de::DeserializeOwned};

use crate::Tick;

/// A command from outside the simulation: a menu, a debug key, an editor. Any serde value is one.
///
/// It is applied between ticks, at once if the game is paused, and replays record it.
///
/// ```
/// # use quadrille_ecs::*;
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct SpawnCrates(u32);
///
/// let mut game = Game::new(());
/// game.on_request("spawn crates", |tick, SpawnCrates(count)| {
///     (0..count).for_each(|_| tick.commands.spawn(("crate",)));
/// });
/// game.request(SpawnCrates(3));
/// assert_eq!(game.world().len(), 3);
/// ```
pub trait Request: Serialize + DeserializeOwned + 'static {}

impl<R: Serialize + DeserializeOwned + 'static> Request for R {}

/// The event that tells the frame phases of a [`Request`] that was not applied, because the game is in netplay or is
/// playing a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RequestDropped {
    /// The name of its handler.
    pub name: String,
}

/// A request as replays store it. Live ones take this form too, so that both take one path.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
pub(crate) struct EncodedRequest {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

type Apply = Box<dyn FnMut(&mut Tick, &[u8]) -> postcard::Result<()>>;

struct Handler {
    id: TypeId,
    name: &'static str,
    apply: Apply,
}

#[derive(Default)]
pub(crate) struct Requests {
    handlers: Vec<Handler>,
    pub(crate) queued: Vec<EncodedRequest>,
}

impl Requests {
    #[track_caller]
    pub(crate) fn handle<R: Request>(
        &mut self,
        name: &'static str,
        mut handler: impl FnMut(&mut Tick, R) + 'static,
    ) {
        let id = TypeId::of::<R>();
        let taken = self.handlers.iter().any(|other| other.id == id || other.name == name);
        assert!(!taken, "there is already a handler for \"{name}\" or for `{}`", type_name::<R>());
        let apply: Apply =
            Box::new(move |tick, bytes| postcard::from_bytes(bytes).map(|value| handler(tick, value)));
        self.handlers.push(Handler { id, name, apply });
    }

    #[track_caller]
    pub(crate) fn push<R: Request>(&mut self, request: &R) {
        let Some(handler) = self.handlers.iter().find(|handler| handler.id == TypeId::of::<R>()) else {
            panic!("no handler for `{}`: add one with `Game::on_request`", type_name::<R>())
        };
        let bytes =
            postcard::to_stdvec(request).and_then(|bytes| postcard::from_bytes::<R>(&bytes).map(|_| bytes));
        match bytes {
            Ok(bytes) => self.queued.push(EncodedRequest { name: handler.name.into(), bytes }),
            Err(error) => panic!("`{}` does not survive serializing: {error}", type_name::<R>()),
        }
    }

    /// Returns whether this game understands the request.
    pub(crate) fn apply(&mut self, tick: &mut Tick, request: &EncodedRequest) -> bool {
        let handler = self.handlers.iter_mut().find(|handler| handler.name == request.name);
        handler.is_some_and(|handler| (handler.apply)(tick, &request.bytes).is_ok())
    }
}
