use std::{any::Any, collections::BTreeMap, fmt};

use hecs::Entity;

use super::{SavedArchetype, Snapshot};
use crate::state::registry::{Entry, Registry};

/// The first thing that two snapshots disagree on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity, unless it is about a resource, an event or the like.
    pub entity: Option<Entity>,
    /// The component's or resource's type, or a few words for another part of the state.
    pub part: String,
    /// The value in the first snapshot.
    pub left: String,
    /// The value in the second.
    pub right: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entity) = self.entity {
            write!(f, "entity {entity:?}, ")?;
        }
        write!(f, "{}: {} against {}", self.part, self.left, self.right)
    }
}

fn plain<T: fmt::Debug>(part: &str, left: T, right: T) -> Option<Difference> {
    let left = format!("{left:?}");
    let right = format!("{right:?}");
    (left != right).then(|| Difference { entity: None, part: part.into(), left, right })
}

fn registered(entry: &Entry, values: [Option<&dyn Any>; 2]) -> Option<Difference> {
    let [left, right] = values.map(|value| value.map(|value| entry.fingerprint(value)));
    (left != right).then(|| {
        let [left, right] =
            values.map(|value| value.map_or("absent".into(), |value| entry.kind.describe(value)));
        Difference { entity: None, part: entry.name.clone(), left, right }
    })
}

impl Snapshot {
    fn rows(&self) -> impl Iterator<Item = (Entity, (&SavedArchetype, usize))> {
        self.archetypes
            .iter()
            .flat_map(|saved| saved.entities.iter().zip(0..).map(move |(e, row)| (*e, (saved, row))))
    }

    fn resource(&self, entry: &Entry) -> Option<&dyn Any> {
        self.resources.iter().find(|saved| saved.id == entry.id).map(|saved| &*saved.value as &dyn Any)
    }

    fn event(&self, entry: &Entry, index: usize) -> Option<&dyn Any> {
        self.events.iter().find_map(|queue| entry.kind.in_queue(&**queue, index))
    }
}

impl Registry {
    pub(crate) fn compare(&self, left: &Snapshot, right: &Snapshot) -> Option<Difference> {
        let both = [left, right];
        let entries = || self.hashed();
        let events = |entry| {
            let pairs = (0..).map(|index| both.map(|snapshot| snapshot.event(entry, index)));
            pairs.take_while(|pair| pair.iter().any(Option::is_some)).find_map(|pair| registered(entry, pair))
        };
        let layout =
            |snapshot: &Snapshot| snapshot.archetypes.iter().map(|a| a.entities.clone()).collect::<Vec<_>>();
        plain("the tick", left.tick, right.tick)
            .or_else(|| plain("the inputs", left.inputs, right.inputs))
            .or_else(|| self.compare_entities(both))
            .or_else(|| {
                entries().find_map(|entry| registered(entry, both.map(|snapshot| snapshot.resource(entry))))
            })
            .or_else(|| entries().find_map(events))
            .or_else(|| plain("the random number generator", &left.rng, &right.rng))
            .or_else(|| plain("the timers", &left.timers, &right.timers))
            .or_else(|| plain("the free entity ids", &left.freelist, &right.freelist))
            .or_else(|| plain("the order of entities", layout(left), layout(right)))
    }

    fn compare_entities(&self, both: [&Snapshot; 2]) -> Option<Difference> {
        let [left, right] = both.map(|snapshot| snapshot.rows().collect::<BTreeMap<_, _>>());
        left.keys().chain(right.keys()).find_map(|entity| {
            let rows = [left.get(entity), right.get(entity)];
            let component = |entry: &Entry| {
                let value = |&(saved, row): &(&'_ SavedArchetype, usize)| {
                    saved.columns.iter().position(|(id, _)| *id == entry.id).map(|column| (column, row))
                };
                let values = rows.map(|row| {
                    let (column, at) = value(row?)?;
                    entry.kind.in_column(&row?.0.columns[column].1, at)
                });
                registered(entry, values)
            };
            let difference = self.hashed().find_map(component);
            let difference =
                difference.or_else(|| plain("whether it exists", rows[0].is_some(), rows[1].is_some()));
            difference.map(|difference| Difference { entity: Some(*entity), ..difference })
        })
    }
}
