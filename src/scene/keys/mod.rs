//! Every key of a scene file: its range, its meaning and where its value goes.

mod control;
mod emitter;
mod flow;
mod layer;
mod solids;
mod spread;
mod squad_index;
mod style;
mod top;
mod world;

#[cfg(feature = "export")]
pub(super) use control::Control;
pub(super) use emitter::{EmitterKeys, Scatter};
pub(super) use layer::EffectKeys;
#[cfg(feature = "export")]
pub(super) use layer::{KindTable, LayerKeys, Lengths, RESPONSES, SwitchedTable, fields_of};
pub(super) use solids::{ColliderKeys, ColliderKind, ModelKeys};
pub(super) use spread::{IgnitionKeys, SpreadKeys};
#[cfg(feature = "export")]
pub(super) use squad_index::SquadIndex;
#[cfg(feature = "export")]
pub(super) use top::LinearLod;
pub(super) use top::{CameraKeys, FORMAT, SceneKeys};
#[cfg(feature = "export")]
pub(super) use world::Rows;
pub(super) use world::{AtlasKeys, AtlasOrPath, MapKeys};
