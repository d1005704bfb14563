//! Structs that Rust and WGSL share.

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
