//! Compiled pipelines, which renderers and threads share.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    adapter::WIDE_INTEGERS,
    errors::ErrorScopes,
    shader::{Compiled, Program, Shaders, Variant},
    stages::{Raster, Stages},
};
use crate::{
    base::error::{Error, Result},
    fire::particles::instancing::Signature,
};

pub(super) type Key = (&'static str, Variant, Stages);

pub(super) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub(super) struct Built {
    pub pipeline: Pipeline,
    pub layout: wgpu::BindGroupLayout,
    /// The name and number of each binding that the entry points use.
    pub bindings: Vec<(String, u32)>,
}

/// What has been compiled ahead for the layers of one signature.
#[derive(Clone, Copy, Default)]
pub(crate) struct Precompiled {
    pub layers: u32,
    pub is_instanced: bool,
}

pub(crate) struct Library {
    device: wgpu::Device,
    shaders: Shaders,
    built: Mutex<HashMap<Key, Arc<Built>>>,
    precompiled: Mutex<HashMap<Signature, Precompiled>>,
}

impl Library {
    pub(super) fn new(device: &wgpu::Device, shaders: Shaders) -> Arc<Self> {
        let (built, precompiled) = Default::default();
        Arc::new(Self { device: device.clone(), shaders, built, precompiled })
    }

    fn built(&self) -> MutexGuard<'_, HashMap<Key, Arc<Built>>> {
        self.built.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn precompiled(&self) -> MutexGuard<'_, HashMap<Signature, Precompiled>> {
        self.precompiled.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self) -> u32 {
        self.built().len() as u32
    }

    /// Compiles the general form of a variant, which then stands in for every special one.
    pub fn precompile(&self, program: &Program, variant: &Variant, stages: Stages) -> Result<()> {
        self.get(program, &variant.general(program), stages).map(drop)
    }

    /// The pipeline of `variant` or of its general form. It is compiled if neither has been.
    pub(super) fn get(
        &self,
        program: &Program,
        variant: &Variant,
        stages: Stages,
    ) -> Result<Arc<Built>> {
        let [own, general] =
            [variant.sorted(), variant.general(program)].map(|it| (program.name, it, stages));
        let found = [&own, &general].into_iter().find_map(|key| self.built().get(key).cloned());
        if let Some(built) = found {
            return Ok(built);
        }
        // Without the lock, so that no frame waits for another thread's compiling.
        let is_wide = self.device.features().contains(WIDE_INTEGERS);
        let compiled = self.shaders.compile(program, variant, is_wide)?;
        let built = Arc::new(build(&self.device, program, &compiled, stages)?);
        Ok(self.built().entry(own).or_insert(built).clone())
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
                compilation_options: wgpu::PipelineCompilationOptions {
                    // Our shaders fill theirs first, and FXC takes half a minute over the zeroing.
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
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
    Ok(Built { pipeline, layout, bindings })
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
