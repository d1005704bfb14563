//! The pipelines that one renderer uses, and their bind groups, matched to resources by name.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use super::{
    errors::ErrorScopes,
    library::{Built, Key, Library, Pipeline},
    resource::{Counters, Resource},
    shader::{Program, Variant},
    stages::Stages,
};
use crate::base::error::{Error, Result};

/// Frames for which an unused bind group is kept, so that work done every few ticks finds its own.
const GROUP_LIFETIME: u64 = 64;

struct Used {
    built: Arc<Built>,
    /// With the frame in which each was last used.
    groups: HashMap<Vec<Resource>, (wgpu::BindGroup, u64)>,
}

pub(super) struct Pipelines {
    pub library: Arc<Library>,
    used: HashMap<Key, Used>,
    frame: u64,
}

impl Pipelines {
    pub fn new(library: Arc<Library>) -> Self {
        Self { library, used: HashMap::new(), frame: 0 }
    }

    /// A bind group keeps its buffers alive, so this is also what frees replaced ones.
    pub fn forget_unused_groups(&mut self) {
        self.frame += 1;
        for pipeline in self.used.values_mut() {
            pipeline.groups.retain(|_, (_, used)| self.frame - *used < GROUP_LIFETIME);
        }
    }

    pub fn forget_groups(&mut self) {
        self.used.values_mut().for_each(|pipeline| pipeline.groups.clear());
    }

    pub fn get(
        &mut self,
        device: &wgpu::Device,
        counters: &mut Counters,
        (program, variant, stages): (&Program, &Variant, Stages),
        resources: &[&[(&str, Resource)]],
    ) -> Result<(&Pipeline, &wgpu::BindGroup)> {
        let Used { built, groups } = match self.used.entry((program.name, variant.clone(), stages))
        {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                counters.created += 1;
                let built = self.library.get(program, variant, stages)?;
                entry.insert(Used { built, groups: HashMap::new() })
            }
        };
        let find = |(wanted, _): &(String, u32)| {
            let mut offered = resources.iter().copied().flatten();
            offered.find(|(name, _)| name == wanted).map(|(_, r)| r.clone()).ok_or_else(|| {
                Error::gpu(format!("shader {} reads `{wanted}`, which is not bound", program.name))
            })
        };
        let chosen = built.bindings.iter().map(find).collect::<Result<Vec<_>>>()?;
        let (group, used) = match groups.entry(chosen) {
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
