//! Wavefront OBJ. Its materials only colour it, so one that cannot be read is left out.

use std::{cell::RefCell, collections::HashMap, path::Path};

use glam::{Vec2, Vec3};
use tobj::{LoadError, LoadOptions};

use super::builder::{Builder, PLAIN, texel};
use crate::base::{
    error::{Diagnostic, Result},
    files::read_text,
    image::Image,
};

const OPTIONS: LoadOptions =
    LoadOptions { single_index: true, triangulate: true, ignore_points: true, ignore_lines: true };

/// Spells what exporters write as `tobj` reads it. Each line keeps its number.
fn plain(text: &str) -> String {
    let (mut plain, mut line, mut lines) = (String::with_capacity(text.len()), String::new(), 0);
    for part in text.lines().chain([""]) {
        lines += 1;
        if let Some(continued) =
            part.trim_end().strip_suffix('\\').filter(|_| !part.starts_with('#'))
        {
            line.extend([continued, " "]);
            continue;
        }
        line += part;
        let numbers = line.split('#').next().unwrap_or_default().trim();
        match numbers.split_whitespace().next() {
            // Normals are not used, and are often NaN.
            Some("vn") => plain += "vn 0 1 0",
            Some("vt") => plain.extend([numbers, " 0"]),
            Some("v" | "f") => plain += numbers,
            Some("usemtl" | "mtllib") if line.split_whitespace().count() == 1 => {}
            _ => plain += &line,
        }
        plain.extend(std::iter::repeat_n('\n', std::mem::take(&mut lines)));
        line.clear();
    }
    plain
}

pub(super) fn read(path: &Path, builder: &mut Builder<'_>) -> Result<()> {
    let text = plain(&read_text(path)?);
    let count = |start: &str| text.lines().filter(|line| line.starts_with(start)).count();
    builder.check_room(count("f "), count("v "))?;

    let shared = RefCell::new(&mut *builder);
    let mut rest = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut rest, &OPTIONS, |name| {
        let path = shared.borrow_mut().find(&name.to_string_lossy());
        let text = path.and_then(|path| read_text(path).ok()).ok_or(LoadError::OpenFileFailed)?;
        tobj::load_mtl_buf(&mut text.as_bytes())
    });
    let (models, materials) = loaded.map_err(|error| {
        let diagnostic = Diagnostic::new(format!("this is not a sound OBJ file: {error}"));
        match error {
            // These are found in the line that was read last.
            LoadError::PositionParseError
            | LoadError::NormalParseError
            | LoadError::TexcoordParseError
            | LoadError::FaceParseError => {
                diagnostic.at_line(&text, text[..text.len() - rest.len()].lines().count(), 1)
            }
            _ => diagnostic,
        }
    })?;
    let materials = materials.unwrap_or_default();

    let mut textures = HashMap::new();
    for tobj::Model { mesh, .. } in models {
        let material = mesh.material_id.and_then(|id| materials.get(id));
        let texture = material.and_then(|m| m.diffuse_texture.as_ref()).and_then(|name| {
            let open = || Image::open(builder.find(name)?).ok();
            textures.entry(name).or_insert_with(open).as_ref()
        });
        let flat = material.and_then(|material| material.diffuse).map_or(PLAIN, Vec3::from);
        let (positions, places) = (mesh.positions.as_chunks().0, mesh.texcoords.as_chunks().0);
        let vertices = positions.iter().enumerate().map(|(index, &position)| {
            let painted =
                mesh.vertex_color.as_chunks().0.get(index).map(|&color| Vec3::from(color));
            let mapped = texture
                .zip(places.get(index))
                .map(|(image, &[u, v])| texel(image, Vec2::new(u, -v)));
            (Vec3::from(position), mapped.or(painted).unwrap_or(flat))
        });
        builder.add(&vertices.collect::<Vec<_>>(), &mesh.indices)?;
    }
    Ok(())
}
