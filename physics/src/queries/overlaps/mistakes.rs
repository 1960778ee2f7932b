//! Noticing a question about pairs that can have no answer.

use quadrille_ecs::Mistake;

use super::{CollisionLayers, Overlaps};

impl Overlaps {
    /// Reports it if there are colliders on both sets of layers, and no two of them could ever pair.
    pub(super) fn check_that_they_can_pair(&self, first: CollisionLayers, second: CollisionLayers) {
        let on = |layers: CollisionLayers| {
            self.roster.roles.iter().filter(move |(role, _)| role.layers.intersects(layers))
        };
        let mut has_two = false;
        for (role, count) in on(first) {
            for (other, _) in on(second) {
                if role.pairs_with(*other) {
                    return;
                }
                has_two |= role != other || *count > 1;
            }
        }
        if has_two {
            let problem = format!(
                "it asks for pairs between layers {first:?} and {second:?}, and finds none, as no collider on either \
                 meets the other"
            );
            Mistake::new(problem, "Give one side a mask, as in `Collider::on(HERO).meets(COIN)`").report();
        }
    }
}
