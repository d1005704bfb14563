//! Scene files in, checked data out. Every limit is enforced here.
//!
//! Text becomes a tree of nodes that know their places (`syntax`), overrides edit the tree, the
//! tables in `keys` read it into plain values, and `load` resolves names and paths.

mod actors;
mod art;
mod atlas;
mod builtin;
mod burning;
mod camera;
mod effects;
mod emitters;
mod field;
mod flows;
mod foreign;
mod format;
mod idle;
#[cfg(feature = "import")]
pub mod import;
mod inputs;
mod keys;
mod load;
mod meshes;
mod model;
mod model_view;
mod node;
mod open;
mod overrides;
mod pool_fire;
#[cfg(feature = "export")]
mod schema;
mod shapes;
mod solids;
mod source;
mod spread;
mod style;
mod syntax;
mod terrain;
#[cfg(test)]
mod tests;
mod values;
mod words;

pub use effects::Effects;
pub use model::{Atlas, Scene};
pub(crate) use model::{CameraRig, Model, Spreading};
pub use source::Source;
pub use style::Palette;
pub(crate) use style::Style;
