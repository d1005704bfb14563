//! Finding an adapter and opening a device, for programs that have none of their own.

use crate::base::error::{Error, Result};

const INSTALL: &str = "install your GPU's Vulkan, Metal or DirectX 12 driver, or a software one \
    (Debian and Ubuntu: apt install mesa-vulkan-drivers), and check WGPU_BACKEND if it is set";

/// What the shaders in `shaders/wide` need.
pub(super) const WIDE_INTEGERS: wgpu::Features =
    wgpu::Features::SHADER_INT64.union(wgpu::Features::SHADER_INT64_ATOMIC_ALL_OPS);

/// The features of `adapter` that Pyrelight makes use of, to add to those that a host asks for. It
/// needs none of them, and they do not change the picture: 64-bit atomics make drawing faster, and
/// timestamps let passes be timed without waiting.
pub fn useful_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    let usable = [WIDE_INTEGERS, wgpu::Features::TIMESTAMP_QUERY].into_iter();
    let offered = usable.filter(|&features| adapter.features().contains(features));
    offered.fold(wgpu::Features::empty(), wgpu::Features::union)
}

/// The adapters that can run Pyrelight, best first.
pub fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::VERTEX_STORAGE;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let rank = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::Cpu => 3,
            _ => 2,
        };
        (rank, info.backend == wgpu::Backend::Gl)
    });
    adapters
}

/// Opens the best adapter whose name or backend contains `name` and that can present to
/// `surface`. The device has WebGPU's default limits, and the [`useful_features`].
pub fn open_device(
    instance: &wgpu::Instance,
    name: Option<&str>,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<(wgpu::Adapter, wgpu::Device, wgpu::Queue)> {
    let mut usable = adapters(instance);
    usable.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if usable.is_empty() {
        return Err(Error::no_adapter(format!("no adapter can run compute shaders: {INSTALL}")));
    }
    let label = |adapter: &wgpu::Adapter| {
        let info = adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    };
    let wanted = name.unwrap_or_default().to_lowercase();
    let adapter =
        usable.iter().find(|a| label(a).to_lowercase().contains(&wanted)).ok_or_else(|| {
            let known = usable.iter().map(label).collect::<Vec<_>>().join(", ");
            Error::no_adapter(format!("no adapter is called {wanted:?}; there are: {known}"))
        })?;
    let limits = wgpu::Limits::default().or_worse_values_from(&adapter.limits());
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        label: Some("pyrelight"),
        required_features: useful_features(adapter),
        required_limits: limits,
        ..Default::default()
    }))
    .map_err(|error| Error::no_adapter(format!("{}: {error}; {INSTALL}", label(adapter))))?;
    Ok((adapter.clone(), device, queue))
}
