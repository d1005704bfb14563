//! What a host adds to a scene's picture: its own art, sprites and actors.

use std::sync::Arc;

use crate::{
    base::{
        bounds::Bounds,
        error::{Error, Result, quoted},
    },
    game::squad::Actor,
    scene::{Atlas, Scene},
};

/// An upright picture that a host places in a [`World`](crate::World). Fires light it, and it
/// casts their shadows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Its name in the host's [`Atlas`], in the scene's, or among the built-in sprites.
    pub name: String,
    /// Of the middle of its bottom edge, in metres.
    pub position: [f64; 3],
    /// Which frame shows. Past the last it starts again, so a counter animates it.
    pub frame: u32,
    /// Multiplies its size.
    pub scale: f32,
    /// Swaps its left and right.
    pub mirrored: bool,
}

impl Sprite {
    /// The first frame of `name`, at its own size.
    pub fn new(name: impl Into<String>, position: [f64; 3]) -> Self {
        Self { name: name.into(), position, frame: 0, scale: 1.0, mirrored: false }
    }
}

#[derive(Clone, Default)]
pub(super) struct HostArt {
    pub atlas: Option<Arc<Atlas>>,
    /// With their names in lower case.
    pub sprites: Vec<Sprite>,
    pub actors: Vec<Actor>,
}

impl HostArt {
    /// The atlases in the order in which a name is looked for.
    pub fn atlases(&self, scene: &Scene) -> Vec<Arc<Atlas>> {
        self.atlas.iter().chain(&scene.atlas).cloned().chain([Atlas::builtin()]).collect()
    }

    pub fn set_sprites(&mut self, mut sprites: Vec<Sprite>, scene: &Scene) -> Result<()> {
        let atlases = self.atlases(scene);
        for Sprite { name, position, scale, .. } in &mut sprites {
            Bounds::POSITION.check_all("position", *position)?;
            Bounds::SCALE.check("scale", *scale)?;
            *name = name.to_lowercase();
            if !atlases.iter().any(|atlas| atlas.sprites.contains_key(name)) {
                return Err(Error::invalid(format!("there is no sprite called {}", quoted(name))));
            }
        }
        self.sprites = sprites;
        Ok(())
    }
}
