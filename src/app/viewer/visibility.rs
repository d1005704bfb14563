//! Whether the window can be seen.

use winit::window::Window;

pub struct Visibility {
    pub is_occluded: bool,
    mapping: Option<x11::Mapping>,
}

impl Visibility {
    pub fn of(window: &Window) -> Self {
        Self { is_occluded: false, mapping: x11::Mapping::of(window) }
    }

    pub fn is_hidden(&self, window: &Window) -> bool {
        let size = window.inner_size();
        self.is_occluded
            || size.width.min(size.height) == 0
            || window.is_minimized() == Some(true)
            || self.mapping.as_ref().is_some_and(x11::Mapping::is_unmapped)
    }
}

/// X11 unmaps the windows of other workspaces, and winit does not tell of that.
#[cfg(target_os = "linux")]
mod x11 {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::{
        protocol::xproto::{ConnectionExt, MapState},
        rust_connection::RustConnection,
    };

    pub struct Mapping(RustConnection, u32);

    impl Mapping {
        pub fn of(window: &winit::window::Window) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
                return None;
            };
            Some(Self(RustConnection::connect(None).ok()?.0, handle.window as u32))
        }

        pub fn is_unmapped(&self) -> bool {
            let reply =
                self.0.get_window_attributes(self.1).ok().and_then(|sent| sent.reply().ok());
            reply.is_some_and(|attributes| attributes.map_state != MapState::VIEWABLE)
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod x11 {
    pub enum Mapping {}

    impl Mapping {
        pub fn of(_: &winit::window::Window) -> Option<Self> {
            None
        }

        pub fn is_unmapped(&self) -> bool {
            match *self {}
        }
    }
}
