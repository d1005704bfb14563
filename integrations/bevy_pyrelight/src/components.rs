//! What a game sets.

use std::borrow::Cow;

use bevy::prelude::*;
use pyrelight::{Resolution, Settings};

use crate::asset::FireEffect;

/// A fire, at its entity's place. The transform's scale multiplies every length of the effect, which
/// is in metres. Removing it, or despawning the entity, lets the fire die down.
///
/// Fields will be added, so end a literal with `..default()`.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct Fire {
    /// What burns. With another effect, the old fire dies down as the new one starts.
    pub effect: EffectSource,
    /// The share of its full power, from 0 to 1. A weaker fire is a smaller one. At 0 it is out, and
    /// can be relit.
    pub strength: f32,
    /// Multiplies the alpha of new particles.
    pub intensity: f32,
    /// Multiplies the colour of new particles.
    pub tint: Color,
    /// How much of their own colour the particles keep. At 0 they are white, for `tint` to colour.
    pub saturation: f32,
    /// Multiplies the light that it casts. At 0 it has no point light.
    pub light: f32,
    /// Whether its point light casts shadows.
    pub shadows: bool,
    /// How fast its own clock runs: 0 pauses it.
    pub time_scale: f32,
    /// Makes live particles move and turn with it, as for a fire inside a vehicle.
    pub local: bool,
    /// Starts it fully grown.
    pub prewarm: bool,
    /// Seconds after which the effect starts afresh, again and again.
    pub repeat: Option<f64>,
    /// Picks its flames. By default each fire has its own.
    pub seed: Option<u64>,
}

/// Where a [`Fire`] gets its effect.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum EffectSource {
    /// The name of a built-in effect, such as `campfire`.
    Builtin(Cow<'static, str>),
    /// The fire starts when this has loaded.
    Asset(Handle<FireEffect>),
    /// Flames, embers and smoke that suit the entity's `Mesh3d`, and are born on it.
    Mesh,
}

impl Fire {
    /// Burns an effect that is an asset.
    pub fn new(effect: Handle<FireEffect>) -> Self {
        Self { effect: EffectSource::Asset(effect), ..default() }
    }

    /// Burns the entity's own `Mesh3d`, and follows its `SkinnedMesh` if it has one.
    pub fn on_mesh() -> Self {
        Self { effect: EffectSource::Mesh, ..default() }
    }

    /// Burns a built-in effect, such as `campfire`, `torch` or `explosion`.
    pub fn builtin(name: impl Into<Cow<'static, str>>) -> Self {
        Self { effect: EffectSource::Builtin(name.into()), ..default() }
    }
}

impl Default for Fire {
    fn default() -> Self {
        Self {
            effect: EffectSource::Builtin("campfire".into()),
            strength: 1.0,
            intensity: 1.0,
            tint: Color::WHITE,
            saturation: 1.0,
            light: 1.0,
            shadows: false,
            time_scale: 1.0,
            local: false,
            prewarm: false,
            repeat: None,
            seed: None,
        }
    }
}

/// A solid that flames slide along and sparks bounce off. It follows its entity's transform. A
/// cuboid or a mesh takes all three scales, and the others the largest.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub enum FireCollider {
    /// Everything below the entity.
    Plane,
    /// A box with these whole edges.
    Cuboid(Vec3),
    /// A ball of this radius.
    Sphere(f32),
    /// As Bevy's `Capsule3d`.
    Capsule {
        /// Of the cylinder and its ends.
        radius: f32,
        /// Between the centres of its ends.
        length: f32,
    },
    /// The entity's `Mesh3d`, without its skin.
    Mesh,
}

/// Insert this with a jump of a fire's transform, so that it leaves no trail. It removes itself.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct FireTeleport;

/// Triggered when an effect that ends, such as an explosion, has no particle left.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BurntOut {
    /// The one with the [`Fire`].
    pub entity: Entity,
}

/// How one camera draws fire. A camera without it has the defaults.
///
/// Fields will be added, so end a literal with `..default()`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct FireCamera {
    /// Lets heat haze bend the scene, at the cost of a copy of it while a fire has haze. It needs
    /// `Hdr` and no viewport.
    pub haze: bool,
    /// In 3D, the fire beyond this depth is drawn before transparent meshes, so that glass and water
    /// tint it. The rest is drawn over them.
    pub glass_depth: Option<f32>,
}

impl Default for FireCamera {
    fn default() -> Self {
        Self { haze: true, glass_depth: None }
    }
}

/// What holds for every fire.
///
/// Fields will be added, so end a literal with `..default()`.
#[derive(Resource, Clone, Debug, Default)]
pub struct FireSettings {
    /// In metres a second. It is free to change in every frame.
    pub wind: Vec3,
    /// The size at which fire is drawn, before it is scaled up.
    pub resolution: Resolution,
    /// The seed, the gusts and the particle budget. A change may replay every fire.
    pub simulation: Settings,
}
