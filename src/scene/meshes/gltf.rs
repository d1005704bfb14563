//! glTF and GLB, in the pose in which they are stored.

use std::{collections::HashMap, path::Path};

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::{
    Accessor, Document, Glb, Gltf, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    buffer, image,
    json::{Root, Value, deserialize},
    mesh::Mode,
};

use super::builder::{Builder, PLAIN, texel};
use crate::base::{
    error::{Diagnostic, Error, Result, quoted},
    files::{decode_text, read_bytes},
    image::Image,
};

/// Extensions that store vertices in another way.
const COMPRESSIONS: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
];
/// Visits to nodes. A file can name one node as the child of many, or of itself.
const MOST_NODES: usize = 1 << 20;

fn unsound(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("this is not a sound glTF file: {cause}"))
}

fn parse(bytes: &[u8]) -> Result<Gltf> {
    let (json, blob) = if let Some(header) = bytes.strip_prefix(b"glTF") {
        // The reader takes the stated length on trust.
        let stated =
            header.get(4..8).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
        if stated.is_none_or(|length| !(12..=bytes.len()).contains(&(length as usize))) {
            return Err(unsound("it is cut short"));
        }
        let glb = Glb::from_slice(bytes).map_err(unsound)?;
        (deserialize::from_slice(&glb.json), glb.bin.map(Vec::from))
    } else {
        (deserialize::from_str(&decode_text(bytes)?), None)
    };
    let mut json: Value = json.map_err(unsound)?;
    // The format lets these be left out, and the reader does not.
    for (list, key, default) in
        [("scenes", "nodes", Value::Array(Vec::new())), ("textures", "source", 0.into())]
    {
        let items = json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for item in items.filter_map(Value::as_object_mut) {
            let mut extensions =
                item.get("extensions").and_then(Value::as_object).into_iter().flatten();
            let given = extensions.find_map(|(_, extension)| extension.get(key)).cloned();
            item.entry(key).or_insert(given.unwrap_or(default.clone()));
        }
    }
    let mut root: Root = deserialize::from_value(json).map_err(unsound)?;
    if let Some(name) =
        root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str()))
    {
        let message = format!("the model is compressed with {name}, which Pyrelight does not read");
        return Err(Diagnostic::new(message)
            .with_help("export it again without compression")
            .into());
    }
    // The others change only how it looks.
    root.extensions_required.clear();
    // The validation itself looks these up.
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
    if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(unsound("a mesh names an accessor that is not there"));
    }
    Ok(Gltf { document: Document::from_json(root).map_err(unsound)?, blob })
}

/// The bytes that a `uri` stands for: its own, or those of a file.
fn fetch(uri: &str, builder: &mut Builder<'_>) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
    {
        return base64::engine::general_purpose::STANDARD.decode(data).map_err(unsound);
    }
    if uri.contains("://") || uri.starts_with("//") || uri.starts_with("\\\\") {
        return Err(Error::invalid(format!(
            "its data is at the URL {}, which is never fetched",
            quoted(uri)
        )));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let missing = || Error::invalid(format!("its buffer {} is missing", quoted(&name)));
    read_bytes(builder.find(&name).or_else(|| builder.find(uri)).ok_or_else(missing)?)
}

struct Model {
    buffers: Vec<Vec<u8>>,
    /// By the index of an image; `None` if it cannot be read.
    textures: HashMap<usize, Option<Image>>,
}

impl Model {
    fn bytes(&self, view: &buffer::View<'_>) -> Option<&[u8]> {
        self.buffers[view.buffer().index()]
            .get(view.offset()..view.offset().checked_add(view.length())?)
    }

    /// Whether the reader can take `accessor` as one of `types` with so many `dimensions`.
    fn is_sound(
        &self,
        accessor: &Accessor<'_>,
        dimensions: &[Dimensions],
        types: &[DataType],
    ) -> bool {
        let fits = |view: buffer::View<'_>, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let end = count
                .checked_sub(1)
                .and_then(|last| last.checked_mul(stride)?.checked_add(offset)?.checked_add(size));
            stride >= size
                && end.zip(self.bytes(&view)).is_some_and(|(end, bytes)| end <= bytes.len())
        };
        dimensions.contains(&accessor.dimensions())
            && types.contains(&accessor.data_type())
            && accessor.view().is_some_and(|view| {
                fits(view, accessor.offset(), accessor.count(), accessor.size())
            })
            && accessor.sparse().is_none_or(|sparse| {
                let (indices, values) = (sparse.indices(), sparse.values());
                fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                    && fits(values.view(), values.offset(), sparse.count(), accessor.size())
            })
    }

    fn read_texture(&mut self, document: &Document, index: usize, builder: &mut Builder<'_>) {
        let stored = &document.as_json().images[index];
        let is_whole =
            stored.buffer_view.map_or(stored.uri.is_some(), |_| stored.mime_type.is_some());
        if self.textures.contains_key(&index) || !is_whole {
            return;
        }
        let bytes = match document.images().nth(index).map(|image| image.source()) {
            Some(image::Source::View { view, .. }) => self.bytes(&view).map(<[u8]>::to_vec),
            Some(image::Source::Uri { uri, .. }) => fetch(uri, builder).ok(),
            None => None,
        };
        self.textures.insert(index, bytes.and_then(|bytes| Image::decode(&bytes).ok()));
    }

    fn add(
        &mut self,
        (document, primitive): (&Document, &Primitive<'_>),
        transform: Mat4,
        builder: &mut Builder<'_>,
    ) -> Result<()> {
        use {DataType::*, Dimensions as D};
        let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(()) };
        let listed = primitive.indices();
        let count = listed.as_ref().unwrap_or(&positions).count();
        builder.check_room(count / 3, positions.count())?;
        if !self.is_sound(&positions, &[D::Vec3], &[F32])
            || listed.is_some_and(|indices| !self.is_sound(&indices, &[D::Scalar], &[U8, U16, U32]))
        {
            return Err(unsound(
                "a mesh's vertices are of the wrong type, or lie past the end of their buffer",
            ));
        }
        let material = primitive.material();
        let surface = material.pbr_metallic_roughness();
        let texture = surface
            .base_color_texture()
            .map(|map| (map.texture().source().index(), map.tex_coord()));
        if let Some((index, _)) = texture {
            self.read_texture(document, index, builder);
        }
        let has = |semantic: Semantic, dimensions: &[D]| {
            primitive
                .get(&semantic)
                .is_some_and(|it| self.is_sound(&it, dimensions, &[U8, U16, F32]))
        };
        let reader = primitive.reader(|buffer| Some(&self.buffers[buffer.index()][..]));
        let base =
            material.index().map_or(PLAIN, |_| Vec3::from_slice(&surface.base_color_factor()));
        let places = reader.read_positions().into_iter().flatten();
        let mut vertices: Vec<_> =
            places.map(|place| (transform.transform_point3(place.into()), base)).collect();
        if has(Semantic::Colors(0), &[D::Vec3, D::Vec4]) {
            let colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32());
            vertices
                .iter_mut()
                .zip(colors)
                .for_each(|(vertex, color)| vertex.1 *= Vec3::from(color));
        }
        if let Some((index, set)) =
            texture.filter(|&(_, set)| has(Semantic::TexCoords(set), &[D::Vec2]))
        {
            let image = self.textures.get(&index).and_then(Option::as_ref);
            let places =
                reader.read_tex_coords(set).into_iter().flat_map(|places| places.into_f32());
            for (vertex, place) in vertices.iter_mut().zip(places) {
                vertex.1 *= image.map_or(PLAIN, |image| texel(image, place.into()));
            }
        }
        let indices: Vec<u32> = match reader.read_indices() {
            Some(indices) => indices.into_u32().collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        let mut triangles = triangles(primitive.mode(), &indices);
        if transform.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        builder.add(&vertices, triangles.as_flattened())
    }
}

/// None for points and lines.
fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let windows = indices.windows(3);
    match mode {
        Mode::Triangles => indices.as_chunks().0.into(),
        Mode::TriangleStrip => {
            windows.enumerate().map(|(n, w)| [w[0], w[1 + n % 2], w[2 - n % 2]]).collect()
        }
        Mode::TriangleFan => windows.map(|w| [indices[0], w[1], w[2]]).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn read(path: &Path, builder: &mut Builder<'_>) -> Result<()> {
    let Gltf { document, mut blob } = parse(&read_bytes(path)?)?;
    let mut model = Model { buffers: Vec::new(), textures: HashMap::new() };
    for buffer in document.buffers() {
        model.buffers.push(match buffer.source() {
            buffer::Source::Uri(uri) => fetch(uri, builder)?,
            buffer::Source::Bin => {
                blob.take().ok_or_else(|| unsound("its binary buffer is missing"))?
            }
        });
    }
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        let mut primitives = document.meshes().flat_map(|mesh| mesh.primitives());
        return primitives.try_for_each(|it| model.add((&document, &it), Mat4::IDENTITY, builder));
    };
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut visited = 0;
    while let Some((node, above)) = waiting.get(visited).cloned() {
        visited += 1;
        if waiting.len() > MOST_NODES {
            return Err(unsound(format!("its nodes form a loop, or are more than {MOST_NODES}")));
        }
        let transform = above * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().into_iter().flat_map(|mesh| mesh.primitives()) {
            model.add((&document, &primitive), transform, builder)?;
        }
        waiting.extend(node.children().map(|child| (child, transform)));
    }
    Ok(())
}
