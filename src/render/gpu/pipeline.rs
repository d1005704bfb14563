//! Pipelines, built when first used, and their bind groups, matched to resources by name.

use std::collections::{HashMap, hash_map::Entry};

use super::{
    adapter::WIDE_INTEGERS,
    errors::ErrorScopes,
    resource::{Counters, Resource},
    shader::{Compiled, Program, Shaders, Variant},
};
use crate::base::error::{Error, Result};

/// Frames for which an unused bind group is kept, so that work done every few ticks finds its own.
const GROUP_LIFETIME: u64 = 64;

/// The fixed-function state of a draw. Vertices are pulled from storage, as triangle lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Raster {
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub format: wgpu::TextureFormat,
    pub blend: Option<wgpu::BlendState>,
    pub samples: u32,
    /// Colour attachments, all of one format and blend.
    pub targets: usize,
    /// The test against a `Depth32Float` attachment, and whether it is written.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
}

impl Raster {
    /// Entry points `vertex` and `fragment`, replacing the pixels of a plain target.
    pub const fn new(format: wgpu::TextureFormat) -> Self {
        Self {
            vertex: "vertex",
            fragment: "fragment",
            format,
            blend: None,
            samples: 1,
            targets: 1,
            depth: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stages {
    Compute(&'static str),
    Raster(Raster),
}

pub(super) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

struct Built {
    pipeline: Pipeline,
    layout: wgpu::BindGroupLayout,
    /// The name and number of each binding that the entry points use.
    bindings: Vec<(String, u32)>,
    /// With the frame in which each was last used.
    groups: HashMap<Vec<Resource>, (wgpu::BindGroup, u64)>,
}

#[derive(Default)]
pub(super) struct Pipelines {
    shaders: Shaders,
    built: HashMap<(&'static str, Variant, Stages), Built>,
    frame: u64,
}

impl Pipelines {
    pub fn new(shaders: Shaders) -> Self {
        Self { shaders, ..Self::default() }
    }

    /// A bind group keeps its buffers alive, so this is also what frees replaced ones.
    pub fn forget_unused_groups(&mut self) {
        self.frame += 1;
        for built in self.built.values_mut() {
            built.groups.retain(|_, (_, used)| self.frame - *used < GROUP_LIFETIME);
        }
    }

    pub fn forget_groups(&mut self) {
        self.built.values_mut().for_each(|built| built.groups.clear());
    }

    pub fn get(
        &mut self,
        device: &wgpu::Device,
        counters: &mut Counters,
        (program, variant, stages): (&Program, &Variant, Stages),
        resources: &[&[(&str, Resource)]],
    ) -> Result<(&Pipeline, &wgpu::BindGroup)> {
        let built = match self.built.entry((program.name, variant.clone(), stages)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                counters.created += 1;
                let is_wide = device.features().contains(WIDE_INTEGERS);
                let compiled = self.shaders.compile(program, variant, is_wide)?;
                entry.insert(build(device, program, &compiled, stages)?)
            }
        };
        let find = |(wanted, _): &(String, u32)| {
            let mut offered = resources.iter().copied().flatten();
            offered.find(|(name, _)| name == wanted).map(|(_, r)| r.clone()).ok_or_else(|| {
                Error::gpu(format!("shader {} reads `{wanted}`, which is not bound", program.name))
            })
        };
        let chosen = built.bindings.iter().map(find).collect::<Result<Vec<_>>>()?;
        let (group, used) = match built.groups.entry(chosen) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                counters.created += 1;
                let entries =
                    built.bindings.iter().zip(entry.key()).map(|(&(_, binding), resource)| {
                        wgpu::BindGroupEntry { binding, resource: resource.binding() }
                    });
                // An invalid object must not reach a pass: it would spoil the host's encoder.
                let scope = ErrorScopes::new(device);
                let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: Some(program.name),
                    layout: &built.layout,
                    entries: &entries.collect::<Vec<_>>(),
                });
                scope.finish()?;
                entry.insert((group, 0))
            }
        };
        *used = self.frame;
        Ok((&built.pipeline, group))
    }
}

impl Resource {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        match *self {
            Self::Buffer { ref buffer, offset, size } => {
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
            }
            Self::Texture(ref view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(ref sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

fn build(
    device: &wgpu::Device,
    program: &Program,
    compiled: &Compiled,
    stages: Stages,
) -> Result<Built> {
    let label = Some(program.name);
    let entry_points = match stages {
        Stages::Compute(entry) => vec![entry],
        Stages::Raster(raster) => vec![raster.vertex, raster.fragment],
    };
    let bindings = used_bindings(compiled, &entry_points)
        .ok_or_else(|| Error::gpu(format!("shader {} lacks {entry_points:?}", program.name)))?;
    let scope = ErrorScopes::new(device);
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label,
        source: wgpu::ShaderSource::Wgsl(compiled.text.as_str().into()),
    });
    let (pipeline, layout) = match stages {
        Stages::Compute(entry) => {
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            });
            let layout = pipeline.get_bind_group_layout(0);
            (Pipeline::Compute(pipeline), layout)
        }
        Stages::Raster(raster) => {
            let pipeline = render_pipeline(device, label, module, raster);
            let layout = pipeline.get_bind_group_layout(0);
            (Pipeline::Render(pipeline), layout)
        }
    };
    scope.finish()?;
    Ok(Built { pipeline, layout, bindings, groups: HashMap::new() })
}

fn render_pipeline(
    device: &wgpu::Device,
    label: Option<&str>,
    module: &wgpu::ShaderModule,
    raster: Raster,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(raster.vertex),
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: raster.depth.map(|(compare, write)| wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(write),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: raster.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(raster.fragment),
            compilation_options: Default::default(),
            targets: &vec![
                Some(wgpu::ColorTargetState {
                    format: raster.format,
                    blend: raster.blend,
                    write_mask: wgpu::ColorWrites::ALL,
                });
                raster.targets
            ],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// The bindings that wgpu puts in the derived layout, or `None` if an entry point is missing.
fn used_bindings(compiled: &Compiled, entry_points: &[&str]) -> Option<Vec<(String, u32)>> {
    let Compiled { module, info, .. } = compiled;
    let uses = entry_points.iter().map(|&name| {
        let index = module.entry_points.iter().position(|entry| entry.name == name)?;
        Some(info.get_entry_point(index))
    });
    let uses = uses.collect::<Option<Vec<_>>>()?;
    let globals = module.global_variables.iter();
    let used = globals.filter(|&(handle, _)| uses.iter().any(|entry| !entry[handle].is_empty()));
    Some(
        used.filter_map(|(_, global)| Some((global.name.clone()?, global.binding?.binding)))
            .collect(),
    )
}
