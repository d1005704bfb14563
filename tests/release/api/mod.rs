//! Every public item of 0.1.0, with its signature and its traits. The test is that this compiles.
//!
//! Each macro turns a declaration into code that uses the item as a program would.

#![expect(dead_code, reason = "it is compiled and never run")]

use std::panic::{RefUnwindSafe, UnwindSafe};

trait ThreadSafe {}
impl<T: Send + Sync + Unpin> ThreadSafe for T {}

trait PanicSafe {}
impl<T: UnwindSafe + RefUnwindSafe> PanicSafe for T {}

/// The type implements each of these traits.
macro_rules! implements {
    ($type:ty { $($trait:path),* $(,)? }) => {
        const _: () = {
            #[allow(unused_imports, reason = "not every type has both")]
            use crate::api::{PanicSafe, ThreadSafe};
            const fn check<T: $($trait +)*>() {}
            check::<$type>();
        };
    };
}

/// The struct has these public fields. A raw pointer, unlike a reference, allows no other type.
macro_rules! fields {
    ($type:ty { $($name:ident: $field:ty),* $(,)? }) => {
        const _: fn(&mut $type) = |it| {
            $(let _: *mut $field = &raw mut it.$name;)*
        };
    };
}

/// The enum has these variants. Those with named fields could only be matched, not built.
macro_rules! variants {
    ($type:ty { $($name:ident $(($value:ty))? $({ $($key:ident: $field:ty),* })?),* $(,)? }) => {
        const _: () = {
            type Enum = $type;
            $(variants!(@one $name $(($value))? $({ $($key: $field),* })?);)*
        };
    };
    (@one $name:ident) => {
        const _: fn() -> Enum = || Enum::$name;
    };
    (@one $name:ident($value:ty)) => {
        const _: fn($value) -> Enum = Enum::$name;
    };
    (@one $name:ident { $($key:ident: $field:ty),* }) => {
        const _: fn(&Enum) = |it| {
            if let Enum::$name { $($key,)* .. } = it {
                $(let _: *const $field = $key;)*
            }
        };
    };
}

/// The module or `<Type>` has these functions. Each is called from one of the declared signature.
macro_rules! functions {
    ($module:ident { $($list:tt)* }) => {
        functions!([$module] $($list)*);
    };
    (<$type:ty> { $($list:tt)* }) => {
        functions!([<$type>] $($list)*);
    };
    ([$($owner:tt)*]) => {};
    ([$($owner:tt)*] const fn $name:ident($($arg:ident: $type:ty),*) -> $out:ty; $($rest:tt)*) => {
        const _: () = {
            const fn call($($arg: $type),*) -> $out {
                $($owner)*::$name($($arg),*)
            }
        };
        functions!([$($owner)*] $($rest)*);
    };
    (
        [$($owner:tt)*] fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $out:ty)?;
        $($rest:tt)*
    ) => {
        const _: () = {
            fn call($($arg: $type),*) $(-> $out)? {
                $($owner)*::$name($($arg),*)
            }
        };
        functions!([$($owner)*] $($rest)*);
    };
}

/// The constant has this type, and compares so with its released value.
macro_rules! limit {
    ($module:ident::$name:ident: $type:ty, $($comparison:tt)*) => {
        const _: $type = $module::$name;
        const _: () = assert!($module::$name $($comparison)*);
    };
}

mod base;
mod effect;
mod export;
mod fire;
mod grid;
mod render;
mod scene;
mod squad;
