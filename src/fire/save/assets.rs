//! What fires share, and a save therefore holds once: effects, pictures, meshes and flows.

use std::{collections::HashMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        error::{Error, Result, quoted},
        image::Image,
        limits::MAX_SAVED_FLOW_BYTES,
    },
    fire::{
        Mesh,
        effect::{Layer, Shape},
        flow::{Flow, PRESETS, shipped},
    },
};

/// Shared values, numbered in the order in which they are first met.
pub(super) struct Table<T> {
    pub items: Vec<Arc<T>>,
    by_address: HashMap<usize, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), by_address: HashMap::new() }
    }
}

impl<T> Table<T> {
    pub fn number(&mut self, item: &Arc<T>) -> u32 {
        *self.by_address.entry(Arc::as_ptr(item).addr()).or_insert_with(|| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}

/// The item that [`Table::number`] gave `number`.
pub(super) fn numbered<T>(items: &[Arc<T>], number: u32, noun: &str) -> Result<Arc<T>> {
    let missing = || Error::invalid(format!("there is no {noun} {number}"));
    items.get(number as usize).cloned().ok_or_else(missing)
}

/// What the layers' keys of the type `KeyValue::File` hold, which the table of keys does not show.
#[derive(Default)]
pub(super) struct Files {
    textures: Table<Image>,
    flows: Table<Flow>,
    pub meshes: Table<Mesh>,
}

impl Files {
    /// The number of the file that `layer` has at the key `path`, if it has one.
    pub fn number(&mut self, layer: &Layer, path: &str) -> Result<Option<u32>> {
        Ok(match path {
            "texture" => layer.texture.as_ref().map(|image| self.textures.number(image)),
            "flow.table" => layer.advection().map(|(_, flow)| self.flows.number(flow)),
            "shape.file" => match &layer.shape {
                Shape::Image { image, .. } => {
                    image.as_ref().map(|image| self.textures.number(image))
                }
                shape => shape.as_mesh().map(|mesh| self.meshes.number(mesh)),
            },
            _ => return Err(Error::invalid(format!("the key `{path}` cannot be saved"))),
        })
    }

    /// Gives `layer` the file `number` at the key `path`. Its other keys are in place.
    pub fn attach(&self, layer: &mut Layer, path: &str, number: u32) -> Result<()> {
        match (path, layer) {
            ("texture", layer) => {
                layer.texture = Some(numbered(&self.textures.items, number, "texture")?)
            }
            ("flow.table", Layer { flow: Some(advection), .. }) => {
                advection.table = Some(numbered(&self.flows.items, number, "flow")?)
            }
            ("shape.file", Layer { shape: Shape::Image { image, .. }, .. }) => {
                *image = Some(numbered(&self.textures.items, number, "picture")?)
            }
            ("shape.file", Layer { shape: Shape::Mesh { mesh, .. }, .. }) => {
                *mesh = Some(numbered(&self.meshes.items, number, "mesh")?)
            }
            _ => return Err(Error::invalid(format!("the key `{path}` cannot be loaded"))),
        }
        Ok(())
    }
}

type SavedMesh = (Vec<[f32; 3]>, Vec<[u32; 3]>);

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFiles {
    textures: Vec<SavedImage>,
    flows: Vec<SavedFlow>,
    /// The positions and the triangles of each. Colours are only for drawing, which `Fires` does not.
    meshes: Vec<SavedMesh>,
}

impl SavedFiles {
    pub fn of(Files { textures, flows, meshes }: &Files) -> Result<Self> {
        let mesh = |mesh: &Arc<Mesh>| {
            (bytemuck::cast_slice(&mesh.positions).into(), mesh.triangles.clone())
        };
        Ok(Self {
            textures: textures.items.iter().map(SavedImage::of).collect(),
            flows: SavedFlow::of_all(&flows.items)?,
            meshes: meshes.items.iter().map(mesh).collect(),
        })
    }

    pub fn restore(self) -> Result<Files> {
        let mut files = Files::default();
        files.textures.items =
            self.textures.into_iter().map(SavedImage::restore).collect::<Result<_>>()?;
        files.flows.items = SavedFlow::restore_all(self.flows)?;
        let mesh =
            |(positions, triangles): &SavedMesh| Mesh::new(positions, triangles.as_flattened());
        files.meshes.items =
            self.meshes.iter().map(|it| mesh(it).map(Arc::new)).collect::<Result<_>>()?;
        Ok(files)
    }
}

#[derive(Serialize, Deserialize)]
struct SavedImage {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl SavedImage {
    fn of(image: &Arc<Image>) -> Self {
        Self { size: [image.width(), image.height()], pixels: image.pixels().into() }
    }

    fn restore(self) -> Result<Arc<Image>> {
        Image::new(self.size[0], self.size[1], self.pixels).map(Arc::new)
    }
}

#[derive(Serialize, Deserialize)]
enum SavedFlow {
    Builtin { name: String, fingerprint: u64 },
    Table(Vec<u8>),
}

impl SavedFlow {
    fn of_all(flows: &[Arc<Flow>]) -> Result<Vec<Self>> {
        let mut bytes = 0;
        flows.iter().map(|flow| count(&mut bytes, flow).map(|()| Self::of(flow))).collect()
    }

    fn of(flow: &Arc<Flow>) -> Self {
        let is_it = |builtin: Arc<Flow>| builtin == *flow;
        let name = shipped(flow.settings())
            .and_then(|_| PRESETS.iter().find(|name| Flow::builtin(name).is_ok_and(is_it)));
        match name {
            Some(&name) => {
                Self::Builtin { name: name.into(), fingerprint: flow.settings().fingerprint() }
            }
            None => Self::Table(flow.to_bytes()),
        }
    }

    fn restore_all(saved: Vec<Self>) -> Result<Vec<Arc<Flow>>> {
        let mut bytes = 0;
        let flows = saved.into_iter().map(Self::restore);
        flows.map(|flow| flow.and_then(|flow| count(&mut bytes, &flow).map(|()| flow))).collect()
    }

    fn restore(self) -> Result<Arc<Flow>> {
        match self {
            Self::Table(bytes) => Flow::from_bytes(&bytes).map(Arc::new),
            Self::Builtin { name, fingerprint } => Some(Flow::builtin(&name)?)
                .filter(|flow| flow.settings().fingerprint() == fingerprint)
                .ok_or_else(|| {
                    let name = quoted(&name);
                    Error::invalid(format!(
                        "the built-in flow {name} is not the one that was saved"
                    ))
                }),
        }
    }
}

fn count(bytes: &mut usize, flow: &Flow) -> Result<()> {
    *bytes += size_of_val(flow.texels());
    match *bytes {
        ..=MAX_SAVED_FLOW_BYTES => Ok(()),
        _ => Err(Error::invalid(format!(
            "the flows are above the limit of {MAX_SAVED_FLOW_BYTES} bytes"
        ))),
    }
}
