//! A map's files to the model.

mod cells;
mod element;
mod json;
mod object;
mod tileset;

use std::{collections::HashMap, path::PathBuf, rc::Rc};

use glam::{BVec2, IVec2, UVec2};

use self::element::{Element, Node};
use super::{
    model::{Content, Layer, Link, Map, Object, Tileset, Tilesets},
    sources::Sources,
};
use crate::base::{
    error::{Result, quoted},
    files,
};

const MAX_CELL_SIDE: i64 = 1024;
const LAYERS: &[&str] = &["layer", "objectgroup", "imagelayer", "group"];
const RENDER_ORDERS: &[(&str, [i32; 2])] =
    &[("right-down", [1, 1]), ("right-up", [1, -1]), ("left-down", [-1, 1]), ("left-up", [-1, -1])];

pub(super) fn map(sources: &mut Sources) -> Result<Map> {
    let (path, warnings) = (sources.map, sources.warnings);
    let text = files::read_text(path)?;
    sources.count_text(&text)?;
    let mut reader =
        Reader { sources, tilesets: HashMap::new(), templates: HashMap::new(), cells: 0 };
    element::parse(path, &text, "map", warnings, |root| reader.map(root))?
}

struct Reader<'a, 'b> {
    sources: &'a mut Sources<'b>,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    /// By link, since a map may name one many thousand times. `None` could not be read.
    templates: HashMap<Link, Option<Object>>,
    cells: usize,
}

impl Reader<'_, '_> {
    fn map(&mut self, map: Element) -> Result<Map> {
        let orientation = map.text("orientation");
        if let Some(other) = orientation.filter(|found| !found.eq_ignore_ascii_case("orthogonal")) {
            let message =
                format!("it is {}, and only orthogonal maps are supported", quoted(&other));
            let help =
                "in Tiled, set Map > Map Properties > Orientation to Orthogonal, with square tiles";
            return Err(map.error(&message, Some(help)));
        }
        let is_infinite = map.flag("infinite").unwrap_or(false);
        let cells = |name| match map.required(name, 0..=i32::MAX.into()) {
            Err(_) if is_infinite => Ok(1),
            side => side.map(|side| side.max(is_infinite.into()) as i32),
        };
        let pixels = |name| map.required(name, 1..=MAX_CELL_SIDE).map(|side| side as u32);
        let size = IVec2::new(cells("width")?, cells("height")?);
        let cell_size = UVec2::new(pixels("tilewidth")?, pixels("tileheight")?);
        let render_order = map.choice("renderorder", RENDER_ORDERS).map_or(IVec2::ONE, IVec2::from);
        let tilesets = self.tilesets(map, "tilesets")?;
        let layers = self.layers(map, &tilesets)?;
        Ok(Map { size, is_infinite, cell_size, render_order, tilesets, layers })
    }

    /// Reads the tileset or template at `link`. If it is missing or broken, that is a warning.
    fn linked<T>(
        &mut self,
        kind: &'static str,
        link: &Link,
        read: impl FnOnce(&mut Self, Element) -> Result<T>,
    ) -> Result<Option<T>> {
        let (path, warnings) = (self.sources.find(link)?, self.sources.warnings);
        let text = files::read_text(&path);
        self.sources.count_text(text.as_deref().unwrap_or_default())?;
        let content = text
            .and_then(|text| element::parse(&path, &text, kind, warnings, |root| read(self, root)));
        content.map_err(|error| self.sources.warn_unreadable(kind, link, error)).ok().transpose()
    }

    /// Those of a map or a template, which JSON has at `key`.
    fn tilesets(&mut self, owner: Element, key: &str) -> Result<Tilesets> {
        let mut tilesets = Tilesets::default();
        for element in owner.children(&["tileset"], key) {
            let first_gid = element.whole("firstgid", tileset::ID).unwrap_or_else(|| {
                element.warn("it has no `firstgid`; 1 is used");
                1
            });
            let tileset = match element.link("source") {
                Some(link) => self.external_tileset(&link)?,
                None => Rc::new(tileset::read(element)),
            };
            tilesets.0.insert(first_gid, tileset);
        }
        Ok(tilesets)
    }

    fn external_tileset(&mut self, link: &Link) -> Result<Rc<Tileset>> {
        let path = self.sources.find(link)?;
        if !self.tilesets.contains_key(&path) {
            let tileset = self.linked("tileset", link, |_, root| Ok(tileset::read(root)))?;
            let tileset = tileset.unwrap_or(Tileset { is_missing: true, ..Tileset::default() });
            self.tilesets.insert(path.clone(), Rc::new(tileset));
        }
        Ok(self.tilesets[&path].clone())
    }

    /// Those of a map or a group.
    fn layers(&mut self, owner: Element, tilesets: &Tilesets) -> Result<Vec<Layer>> {
        let layers = owner.children(LAYERS, "layers").into_iter();
        layers.filter_map(|layer| self.layer(layer, tilesets).transpose()).collect()
    }

    fn layer(&mut self, layer: Element, tilesets: &Tilesets) -> Result<Option<Layer>> {
        let kind = match layer.node {
            Node::Xml(_, node) => node.tag_name().name().into(),
            Node::Json(_) => layer.text("type").unwrap_or_default(),
        };
        let mut offset = layer.vector("offsetx", "offsety");
        let content = match kind.to_ascii_lowercase().as_str() {
            "layer" | "tilelayer" => Content::Tiles(cells::read(layer, &mut self.cells)?),
            "objectgroup" => {
                let objects = layer.children(&["object"], "objects").into_iter();
                let objects = objects.map(|object| self.object(object, tilesets));
                let orders = [("topdown", true), ("index", false)];
                let sorted_by_y = layer.choice("draworder", &orders).unwrap_or(true);
                Content::Objects { objects: objects.collect::<Result<_>>()?, sorted_by_y }
            }
            "imagelayer" => {
                // Before Tiled 0.15, an image layer's offset was its `x` and `y`.
                if layer.json().is_none() && layer.written("offsetx").is_none() {
                    offset = layer.vector("x", "y");
                }
                let repeat = ["repeatx", "repeaty"].map(|name| layer.flag(name).unwrap_or(false));
                Content::Image { image: tileset::image(layer), repeat: BVec2::from(repeat) }
            }
            "group" => Content::Group(self.layers(layer, tilesets)?),
            _ => {
                layer.warn(&format!("it is left out: {} is no type of layer", quoted(&kind)));
                return Ok(None);
            }
        };
        let parallax = ["parallaxx", "parallaxy"].map(|name| layer.number(name).unwrap_or(1.0));
        Ok(Some(Layer {
            name: layer.text("name").unwrap_or_default(),
            visible: layer.flag("visible").unwrap_or(true),
            opacity: layer.number("opacity").unwrap_or(1.0).clamp(0.0, 1.0) as f32,
            offset,
            tint: layer.color("tintcolor").unwrap_or([255; 4]),
            has_parallax: parallax != [1.0; 2],
            blend_mode: layer.text("mode").filter(|mode| mode != "normal"),
            properties: layer.properties(),
            content,
        }))
    }

    fn object(&mut self, element: Element, tilesets: &Tilesets) -> Result<Object> {
        let Some(link) = element.link("template") else {
            return Ok(object::read(element, tilesets, None));
        };
        if !self.templates.contains_key(&link) {
            let template = self.linked("template", &link, Self::template)?;
            self.templates.insert(link.clone(), template.flatten());
        }
        Ok(object::read(element, tilesets, self.templates[&link].as_ref()))
    }

    fn template(&mut self, template: Element) -> Result<Option<Object>> {
        let tilesets = self.tilesets(template, "tileset")?;
        let Some(element) = template.child("object") else {
            template.warn("it has no object");
            return Ok(None);
        };
        if element.link("template").is_some() {
            element.warn("`template` is ignored, since a template cannot use a template");
        }
        Ok(Some(object::read(element, &tilesets, None)))
    }
}
