//! Which layers of an effect are born from which.

use super::{event::Event, layer::Layer, layers::Effect};
use crate::base::{
    bounds::Fault,
    error::quoted,
    limits::{MAX_BURST, MAX_GENERATIONS, MAX_LIFE, MAX_RATE},
};

impl Layer {
    /// Its births for each particle of `parent`. Those that are due after a parent's death never
    /// take place.
    pub(crate) fn births_for_each(&self, parent: &Self) -> u32 {
        match self.parent.as_ref().map(|parent| parent.on) {
            Some(Event::Life) => (self.rate.mean * parent.longest_life()).ceil() as u32,
            _ => self.burst.mean.round() as u32,
        }
    }
}

impl Effect {
    pub(crate) fn parent_of(&self, index: usize) -> Option<usize> {
        let wanted = self.layers[index].parent.as_ref()?.layer.to_lowercase();
        self.layers.iter().position(|layer| layer.name.to_lowercase() == wanted)
    }

    /// A layer, its parent, and so on. It ends even if they form a loop.
    pub(crate) fn ancestry(&self, index: usize) -> impl Iterator<Item = &Layer> {
        let indices = std::iter::successors(Some(index), |&child| self.parent_of(child));
        indices.take(self.layers.len() + 1).map(|index| &self.layers[index])
    }

    /// The longest from the birth of a layer's first ancestor to the death of its own particle.
    pub(crate) fn chain_life(&self, index: usize) -> f32 {
        self.ancestry(index).map(Layer::longest_life).sum()
    }

    /// The first ancestor and the [`chain_life`](Self::chain_life) of each layer that has particles.
    pub(crate) fn families(&self) -> impl Iterator<Item = (&Layer, f32)> {
        let enabled =
            (0..self.layers.len()).filter(|&i| self.ancestry(i).all(|layer| layer.enabled));
        enabled.filter_map(|index| Some((self.ancestry(index).last()?, self.chain_life(index))))
    }

    /// A layer's births for each particle of its first ancestor.
    pub(crate) fn group_size(&self, index: usize) -> f64 {
        let pairs = self.ancestry(index).zip(self.ancestry(index).skip(1));
        pairs.map(|(child, parent)| f64::from(child.births_for_each(parent))).product()
    }

    /// About how many particles a layer has alive at its fullest.
    pub(crate) fn particles(&self, index: usize) -> f64 {
        let Some(root) = self.ancestry(index).last().filter(|_| self.layers[index].enabled) else {
            return 0.0;
        };
        let life = self.layers[index].longest_life();
        let seconds = root.duration.map_or(life, |duration| duration.mean.min(life));
        f64::from(root.rate.mean * seconds + root.burst.mean) * self.group_size(index)
    }

    pub(crate) fn check_family(&self, index: usize) -> Result<(), Fault> {
        let layer = &self.layers[index];
        let Some(parent) = &layer.parent else { return Ok(()) };
        let refuse = |message: String| Err(Fault::new("parent", message));
        let chain: Vec<&Layer> = self.ancestry(index).collect();
        let (root, life) = (chain[chain.len() - 1], self.chain_life(index));
        let births = |each: f32| f64::from(each) * self.group_size(index);
        let (key, count) = match parent.on {
            Event::Life => ("rate", layer.rate.mean),
            _ => ("burst", layer.burst.mean.round()),
        };
        if chain.len() == 1 {
            refuse(format!("the effect has no layer {} to be a `parent`", quoted(&parent.layer)))
        } else if chain.len() > self.layers.len() {
            refuse("the parents of this layer form a loop".into())
        } else if chain.len() > MAX_GENERATIONS {
            refuse(format!("this layer is past the limit of {MAX_GENERATIONS} generations"))
        } else if life > MAX_LIFE {
            refuse(format!("with its parents it lives {life} s, above the limit of {MAX_LIFE}"))
        } else if count <= 0.0 {
            refuse(format!("a child that is born at this event needs a `{key}`"))
        } else if births(root.rate.max()) > f64::from(MAX_RATE) / 2.0 {
            refuse(format!(
                "its parents have above the limit of {} children a second",
                MAX_RATE / 2.0
            ))
        } else if births(root.burst.max().max(1.0)) > f64::from(MAX_BURST) {
            refuse(format!("its parents have above the limit of {MAX_BURST} children at once"))
        } else if layer.flow.is_some() || layer.sheet.is_some() || layer.orbit.is_some() {
            refuse("a layer with a `parent` cannot have `flow`, `sheet` or `orbit`".into())
        } else {
            Ok(())
        }
    }
}
