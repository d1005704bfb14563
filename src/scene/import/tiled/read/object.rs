//! Objects, alone or as instances of a template.

use std::rc::Rc;

use glam::DVec2;

use super::{
    element::{self, Element},
    json::Json,
    tileset::ID,
};
use crate::scene::import::tiled::model::{NUMBER, Object, Shape, TileRef, Tilesets};

/// What `element` does not say comes from `template`. Its gid counts in `tilesets`.
pub(super) fn read(element: Element, tilesets: &Tilesets, template: Option<&Object>) -> Object {
    let size = element.vector("width", "height");
    let mut object = template.cloned().unwrap_or_else(|| Object {
        id: 0,
        name: "".into(),
        class: "".into(),
        position: DVec2::ZERO,
        size,
        rotation: 0.0,
        visible: true,
        opacity: 1.0,
        shape: Shape::Rectangle,
        tile: None,
        properties: Vec::new(),
    });
    object.id = element.whole("id", ID).unwrap_or(0);
    object.position = element.vector("x", "y");
    object.name = element.text("name").map_or(object.name, Rc::from);
    object.class = element.class().map_or(object.class, Rc::from);
    // Half a size does not replace a template's.
    if size.min_element() > 0.0 {
        object.size = size;
    }
    object.rotation = element.number("rotation").unwrap_or(object.rotation);
    object.visible = element.flag("visible").unwrap_or(object.visible);
    object.opacity = element.number("opacity").unwrap_or(object.opacity).clamp(0.0, 1.0);
    object.shape = shape(element).unwrap_or(object.shape);
    object.tile = tile(element, tilesets).or(object.tile);
    object.properties.push(Rc::new(element.properties()));
    object
}

fn tile(element: Element, tilesets: &Tilesets) -> Option<TileRef> {
    let gid = element.whole::<u32>("gid", ID).filter(|gid| gid & NUMBER != 0)?;
    let tile = tilesets.find(gid);
    if tile.is_none() {
        element.warn(&format!("it is not drawn: tile {} is in no tileset", gid & NUMBER));
    }
    tile
}

fn shape(object: Element) -> Option<Shape> {
    let has = |name| match object.json() {
        Some(json) => json.get(name).is_some_and(|value| !matches!(value, Json::Bool(false))),
        None => object.child(name).is_some(),
    };
    let names = ["polygon", "polyline", "ellipse", "point", "capsule", "text"];
    Some(match names.into_iter().find(|name| has(name))? {
        "polygon" => Shape::Polygon(points(object, "polygon")),
        "polyline" => Shape::Polyline(points(object, "polyline")),
        "ellipse" => Shape::Ellipse,
        "point" => Shape::Point,
        _ => Shape::Rectangle,
    })
}

fn points(object: Element, name: &'static str) -> Rc<[DVec2]> {
    if object.json().is_some() {
        return object
            .children(&["point"], name)
            .iter()
            .map(|point| point.vector("x", "y"))
            .collect();
    }
    let written = object.child(name).and_then(|shape| shape.text("points")).unwrap_or_default();
    let points = written.split_whitespace().map(|point| {
        let (x, y) = point.split_once(',').ok_or("must be a pair such as 16,8")?;
        Ok(DVec2::new(element::number(x)?, element::number(y)?))
    });
    let skip = |why: String| object.warn(&format!("a point {why}; it is ignored"));
    points.filter_map(|point| point.map_err(skip).ok()).collect()
}
