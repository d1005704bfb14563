//! How the keys of a layer are declared.
//!
//! One row of a [`keys!`] table gives a key's meaning, type, default, range, unit and random draws.
//! The public struct, the check, the parser, the schema, the viewer's form, the uniform buffer and
//! the WGSL declarations all follow from it.

use std::sync::Arc;

use super::{
    blend::Blend,
    collide::Collide,
    event::Event,
    motion::{Force, Motion},
    value::{Curve, Spread},
};
use crate::base::field::Field;

/// The headings under which keys are shown, which also say which pass reads them.
pub(crate) const BIRTH: &str = "birth";
pub(crate) const SHAPE: &str = "shape";
pub(crate) const MOTION: &str = "motion";
pub(crate) const LOOK: &str = "look";

/// What a row says of its key for the GPU.
pub(crate) struct Role<T> {
    pub draw: Option<u32>,
    pub force: Option<Force<T>>,
}

/// The last column of a row.
pub(crate) type Row<T> = Field<Role<T>>;

/// A key of a table within a layer.
pub(crate) fn key<T>() -> Row<T> {
    Field::new("", Role { draw: None, force: None }, "")
}

pub(crate) fn birth<T>() -> Row<T> {
    key().group(BIRTH)
}

pub(crate) fn shape<T>() -> Row<T> {
    key().group(SHAPE)
}

/// A key that moves particles has to say how far, and whether that takes steps.
pub(crate) fn motion<T>(force: Force<T>) -> Row<T> {
    Field::new("", Role { draw: None, force: Some(force) }, "").group(MOTION)
}

pub(crate) fn look<T>() -> Row<T> {
    key().group(LOOK)
}

impl<T> Row<T> {
    /// The number of the first random draw that each particle makes for it. A number takes one draw
    /// and a vector three; a curve takes twice as many. Stored scenes depend on these numbers, so a
    /// new key takes the next free one.
    pub fn draw(mut self, number: u32) -> Self {
        self.value.draw = Some(number);
        self
    }

    /// Joins the row to its field.
    pub fn bind<'a>(
        mut self,
        name: &'static str,
        doc: &'static str,
        value: &'a mut T,
    ) -> LayerKey<'a>
    where
        &'a mut T: Into<KeyValue<'a>>,
    {
        (self.rule.key, self.notes.description) = (name, doc.trim_ascii());
        self.map(|role| (value.into(), role.draw))
    }
}

/// A key with its value and its first draw.
pub(crate) type LayerKey<'a> = Field<(KeyValue<'a>, Option<u32>)>;

/// Each type that a key can have.
pub(crate) enum KeyValue<'a> {
    Flag(&'a mut bool),
    Count(&'a mut u32),
    Number(&'a mut f32),
    Vector(&'a mut [f32; 3]),
    Spread(&'a mut Spread<f32>),
    OptionalSpread(&'a mut Option<Spread<f32>>),
    VectorSpread(&'a mut Spread<[f32; 3]>),
    Curve(&'a mut Curve<f32>),
    OptionalCurve(&'a mut Option<Curve<f32>>),
    ColorCurve(&'a mut Curve<[f32; 3]>),
    Blend(&'a mut Blend),
    Collide(&'a mut Collide),
    Event(&'a mut Event),
    Name(&'a mut String),
    /// One, two or three lengths. Those that are left out are 0.
    Lengths(&'a mut [f32; 3]),
    /// A scene names a file, which its loader reads.
    File,
    Table(&'a mut dyn OptionalTable),
    Kinds(&'a mut dyn Kinds),
}

macro_rules! key_types {
    ($($variant:ident($type:ty)),*) => {$(
        impl<'a> From<&'a mut $type> for KeyValue<'a> {
            fn from(value: &'a mut $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

key_types!(
    Flag(bool),
    Count(u32),
    Number(f32),
    Vector([f32; 3]),
    Spread(Spread<f32>),
    OptionalSpread(Option<Spread<f32>>),
    VectorSpread(Spread<[f32; 3]>),
    Curve(Curve<f32>),
    OptionalCurve(Option<Curve<f32>>),
    ColorCurve(Curve<[f32; 3]>),
    Blend(Blend),
    Collide(Collide),
    Event(Event),
    Name(String)
);

impl<T> From<&mut Option<Arc<T>>> for KeyValue<'_> {
    fn from(_: &mut Option<Arc<T>>) -> Self {
        Self::File
    }
}

impl<'a, T: Keys + Default> From<&'a mut Option<T>> for KeyValue<'a> {
    fn from(table: &'a mut Option<T>) -> Self {
        Self::Table(table)
    }
}

/// A struct that [`keys!`] declared.
pub(crate) trait Keys {
    fn keys(&mut self) -> Vec<LayerKey<'_>>;

    /// What its forces do together.
    fn motion(&self) -> Motion;
}

/// A table of keys that can be switched off.
pub(crate) trait OptionalTable {
    fn is_on(&self) -> bool;

    fn switch_off(&mut self);

    /// Its keys. If it was off, they have their defaults.
    fn switch_on(&mut self) -> Vec<LayerKey<'_>>;
}

impl<T: Keys + Default> OptionalTable for Option<T> {
    fn is_on(&self) -> bool {
        self.is_some()
    }

    fn switch_off(&mut self) {
        *self = None;
    }

    fn switch_on(&mut self) -> Vec<LayerKey<'_>> {
        self.get_or_insert_default().keys()
    }
}

/// A table whose `kind` decides which other keys it has.
pub(crate) trait Kinds {
    /// The default comes first.
    fn kinds(&self) -> Vec<&'static str>;

    /// Becomes the `index`-th kind, with its defaults.
    fn set_kind(&mut self, index: usize);

    fn keys(&mut self) -> Vec<LayerKey<'_>>;
}

/// Declares a public struct with its defaults and its [`Keys`]. Each row is
/// `name: Type = default, row;` under the key's meaning. Fields before `keys:` are not keys.
macro_rules! keys {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$other_meta:meta])+ $other:ident: $other_type:ty = $other_default:expr;)*
        keys:
        $($(#[doc = $doc:literal])+ $key:ident: $type:ty = $default:expr, $row:expr;)*
    }) => {
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {
            $($(#[$other_meta])+ pub $other: $other_type,)*
            $($(#[doc = $doc])+ pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($other: $other_default,)* $($key: $default,)* }
            }
        }

        impl $crate::fire::effect::keys::Keys for $name {
            fn keys(&mut self) -> Vec<$crate::fire::effect::keys::LayerKey<'_>> {
                vec![$($row.bind(stringify!($key), concat!($($doc),+), &mut self.$key)),*]
            }

            fn motion(&self) -> $crate::fire::effect::motion::Motion {
                let mut motion = $crate::fire::effect::motion::Motion::default();
                $(motion.add($row.value.force, &self.$key);)*
                motion
            }
        }
    };
}

pub(crate) use keys;
