//! Structs and constants that Rust and WGSL share.

/// The size and field offsets of a shared struct, which a test compares with naga's.
#[cfg(test)]
pub(crate) struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub fields: &'static [(&'static str, usize)],
}

/// Declares structs that have a WGSL twin of the same name, and lists them in `LAYOUTS`. Fields
/// that start with an underscore are padding.
macro_rules! shared_structs {
    ($($(#[$meta:meta])* struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
    })*) => {
        $(
            $(#[$meta])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name {
                $($(#[$field_meta])* pub $field: $type,)*
            }

            impl Default for $name {
                fn default() -> Self {
                    bytemuck::Zeroable::zeroed()
                }
            }
        )*

        #[cfg(test)]
        pub(crate) const LAYOUTS: &[$crate::base::layout::Layout] = &[$(
            $crate::base::layout::Layout {
                name: stringify!($name),
                size: size_of::<$name>(),
                fields: &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*],
            },
        )*];
    };
}

pub(crate) use shared_structs;

/// A Rust value as WGSL spells it.
pub(crate) trait Literal {
    fn literal(&self) -> String;
}

macro_rules! literals {
    ($($type:ty => $format:literal),*) => {$(
        impl Literal for $type {
            fn literal(&self) -> String {
                format!($format, self)
            }
        }
    )*};
}

literals!(bool => "{}", u32 => "{}u", i32 => "{}i", f32 => "{:e}f");

impl Literal for glam::UVec2 {
    fn literal(&self) -> String {
        format!("vec2u({}u, {}u)", self.x, self.y)
    }
}

/// A WGSL `const` declaration.
pub(crate) fn constant(name: &str, value: impl Literal) -> String {
    format!("const {name} = {};\n", value.literal())
}

/// Declares Rust constants in WGSL, under the same names.
macro_rules! constants {
    ($($name:ident),+ $(,)?) => {
        [$($crate::base::layout::constant(stringify!($name), $name)),+].concat()
    };
}

pub(crate) use constants;

/// Declares a struct that shaders read from a table. Its `wgsl()` writes the WGSL struct and the
/// function that loads one. No vector may cross a 16-byte boundary.
macro_rules! table_struct {
    ($(#[$meta:meta])* struct $name:ident, loaded by $load:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        const _: () = assert!(size_of::<$name>().is_multiple_of(16));

        impl $name {
            pub fn wgsl() -> String {
                $crate::base::layout::table_wgsl(
                    [stringify!($name), stringify!($load)],
                    &[$((stringify!($field), stringify!($type) == "u32", size_of::<$type>() / 4)),*],
                )
            }
        }
    };
}

pub(crate) use table_struct;

/// `fields` are names, whether they are integers, and their lengths in words.
pub(crate) fn table_wgsl([name, load]: [&str; 2], fields: &[(&str, bool, usize)]) -> String {
    let (mut members, mut values, mut word) = (String::new(), Vec::new(), 0);
    for &(field, is_integer, length) in fields {
        let kind = if is_integer { "u32" } else { ["f32", "vec2f", "vec3f", "vec4f"][length - 1] };
        if !field.starts_with('_') {
            members += &format!("    {field}: {kind},\n");
            values.push(format!(
                "bitcast<{kind}>(t{}.{})",
                word / 4,
                &"xyzw"[word % 4..][..length]
            ));
        }
        word += length;
    }
    let texels = word / 4;
    let loads: String = (0..texels)
        .map(|t| format!("    let t{t} = entry(table, {texels}u * index + {t}u);\n"))
        .collect();
    format!(
        "struct {name} {{\n{members}}}\nfn {load}(table: texture_2d<u32>, index: u32) -> {name} {{\n{loads}    return {name}({});\n}}\n",
        values.join(", ")
    )
}
