//! Checks a map, tileset or template, and rewrites it with only what the `tiled` crate can be
//! trusted with. Faults are found here, where their place is known.

use roxmltree::Node;

use super::{
    cells,
    reader::{Kind, Sources},
};
use crate::{
    base::error::Result,
    scene::import::{
        text::{self, quoted},
        xml::{self, Xml},
    },
};

/// Pixels from the origin, and any other number.
const MAX_NUMBER: f64 = 1e7;

#[derive(Clone, Copy)]
enum Type {
    Text,
    /// A whole number in this range.
    Whole(i64, i64),
    Number,
    Points,
    Colour,
    Word(&'static [&'static str]),
    File(Kind),
}

const ID: Type = Type::Whole(0, u32::MAX as i64);
const SIZE: Type = Type::Whole(0, 1 << 20);
const SIGNED: Type = Type::Whole(-(1 << 20), 1 << 20);
const ALIGNMENTS: &[&str] = &[
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
];

/// The type of each attribute that we use.
fn type_of(element: &str, attribute: &str) -> Option<Type> {
    Some(match (element, attribute) {
        ("tileset", "source") => Type::File(Kind::Tileset),
        ("image", "source") => Type::File(Kind::Image),
        ("object", "template") => Type::File(Kind::Template),
        // Every property is passed on as a string.
        ("property", "type") | ("image", "width" | "height") => return None,
        (_, "name" | "value" | "class" | "type" | "mode") => Type::Text,
        ("map", "tilewidth" | "tileheight") => Type::Whole(1, 1024),
        ("object", "x" | "y" | "width" | "height" | "rotation") => Type::Number,
        (_, "opacity" | "offsetx" | "offsety" | "parallaxx" | "parallaxy") => Type::Number,
        (_, "id" | "gid" | "firstgid" | "tileid" | "duration") => ID,
        (_, "width" | "height" | "tilewidth" | "tileheight" | "spacing" | "margin") => SIZE,
        (_, "x" | "y") => SIGNED,
        (_, "visible" | "infinite" | "repeatx" | "repeaty") => Type::Whole(0, 1),
        (_, "points") => Type::Points,
        (_, "trans" | "tintcolor") => Type::Colour,
        (_, "renderorder") => Type::Word(&["right-down", "right-up", "left-down", "left-up"]),
        (_, "draworder") => Type::Word(&["topdown", "index"]),
        (_, "tilerendersize") => Type::Word(&["tile", "grid"]),
        (_, "fillmode") => Type::Word(&["stretch", "preserve-aspect-fit"]),
        (_, "objectalignment") => Type::Word(ALIGNMENTS),
        _ => return None,
    })
}

/// An element's required attributes, those that we supply, and the children that we use. Counts
/// and image sizes are supplied as 0 and later taken from the image, since old files omit them.
fn rules(element: &str, is_reference: bool) -> (&[&str], &str, &[&str]) {
    const LAYERS: &[&str] =
        &["tileset", "properties", "layer", "objectgroup", "imagelayer", "group"];
    match element {
        "map" => (
            &["width", "height", "tilewidth", "tileheight"],
            r#" version="1" orientation="orthogonal""#,
            LAYERS,
        ),
        "group" => (&[], "", &LAYERS[1..]),
        "template" => (&[], "", &["tileset", "object"]),
        "tileset" if is_reference => (&["firstgid"], "", &[]),
        "tileset" => (
            &["tilewidth", "tileheight"],
            r#" tilecount="0" columns="0""#,
            &["image", "tileoffset", "tile", "properties"],
        ),
        "tile" => (&["id"], "", &["image", "animation", "properties"]),
        "tileoffset" => (&["x", "y"], "", &[]),
        "animation" => (&[], "", &["frame"]),
        "frame" => (&["tileid", "duration"], "", &[]),
        "image" => (&["source"], r#" width="0" height="0""#, &[]),
        "layer" => (&["width", "height"], "", &["properties"]),
        "imagelayer" => (&[], "", &["image", "properties"]),
        "objectgroup" => (&[], "", &["object", "properties"]),
        "object" => {
            (&[], "", &["ellipse", "capsule", "point", "polygon", "polyline", "text", "properties"])
        }
        "polygon" | "polyline" => (&["points"], "", &[]),
        "properties" => (&[], "", &["property"]),
        "property" => (&["name"], "", &[]),
        _ => (&[], "", &[]),
    }
}

pub(super) fn document(xml: &Xml, kind: Kind, sources: &mut Sources) -> Result<String> {
    let root = xml.root();
    if !xml::is(root, kind.name()) {
        let (wanted, found) = (kind.name(), quoted(root.tag_name().name()));
        return Err(xml.fault(root, format!("not a Tiled {wanted}: its root is {found}")).into());
    }
    let orientation = xml::attribute(root, "orientation").filter(|_| kind == Kind::Map);
    if let Some(other) = orientation.filter(|found| !found.eq_ignore_ascii_case("orthogonal")) {
        let message =
            format!("the map is {}, and only orthogonal maps are supported", quoted(other));
        let help =
            "in Tiled, set Map > Map Properties > Orientation to Orthogonal, with square tiles";
        return Err(xml.fault(root, message).with_help(help).into());
    }
    let mut screen = Screen { xml, kind, sources, out: String::new() };
    screen.element(root)?;
    Ok(screen.out)
}

struct Screen<'a> {
    xml: &'a Xml<'a>,
    kind: Kind,
    sources: &'a mut Sources,
    out: String,
}

impl Screen<'_> {
    fn element(&mut self, node: Node) -> Result<()> {
        let name = node.tag_name().name().to_ascii_lowercase();
        let has = |attribute| xml::attribute(node, attribute).is_some();
        let is_root = node == self.xml.root();
        let (required, supplied, children) = rules(&name, has("source") && !is_root);
        let in_file = (name == "tileset" && !is_root).then_some(&"firstgid");
        if let Some(missing) = required.iter().chain(in_file).find(|attribute| !has(attribute)) {
            return Err(self.xml.fault(node, format!("the {name} has no `{missing}`")).into());
        }
        if self.kind == Kind::Template && has("template") {
            return Err(self.xml.fault(node, "a template cannot use a template").into());
        }

        self.out.extend(["<", &name, supplied]);
        for attribute in node.attributes() {
            let key = attribute.name().to_ascii_lowercase();
            let Some(wanted) = type_of(&name, &key) else { continue };
            let value = self.value(wanted, attribute.value().trim());
            let value = value.map_err(|why| self.xml.fault(node, format!("`{key}` {why}")))?;
            if key == "firstgid" && name == "tileset" && self.kind == Kind::Map {
                self.sources.first_gids.push(value.parse().unwrap_or(0));
            }
            self.out.extend([" ", &key, "=\"", &value, "\""]);
        }
        if name == "property" && !has("value") {
            self.out.extend([" value=\"", &escape(xml::content(node).trim()), "\""]);
        } else if name == "layer" {
            let chunks = cells::read(self.xml, node, &mut self.sources.cell_count)?;
            self.sources.layers.push(chunks);
        }

        // The crate loses its place after a tileset reference that has a closing tag.
        if children.is_empty() {
            self.out += "/>";
            return Ok(());
        }
        self.out += ">";
        for child in
            node.children().filter(|&child| children.iter().any(|name| xml::is(child, name)))
        {
            self.element(child)?;
        }
        self.out.extend(["</", &name, ">"]);
        Ok(())
    }

    /// `written` in its plainest form, or the end of a sentence that says why it is wrong.
    fn value(&mut self, wanted: Type, written: &str) -> Result<String, String> {
        Ok(match wanted {
            Type::Text => escape(written),
            Type::Whole(least, most) => whole(written, least, most)?.to_string(),
            Type::Number => number(written)?.to_string(),
            Type::Points => {
                let points = written.split_whitespace().map(|point| {
                    let (x, y) = point.split_once(',').ok_or("must be pairs such as 0,0 16,8")?;
                    Ok(format!("{},{}", number(x)?, number(y)?))
                });
                let points: Vec<_> = points.collect::<Result<_, String>>()?;
                if points.is_empty() { "0,0".into() } else { points.join(" ") }
            }
            Type::Colour => match written.parse::<tiled::Color>() {
                Ok(_) => written.into(),
                Err(()) => return Err(format!("must be a colour, not {}", quoted(written))),
            },
            Type::Word(words) => match words.iter().find(|word| word.eq_ignore_ascii_case(written))
            {
                Some(&word) => word.into(),
                None => return Err(format!("must be one of {}", words.join(", "))),
            },
            Type::File(kind) => self.sources.ticket(kind, self.xml.path(), written).to_string(),
        })
    }
}

fn number(written: &str) -> Result<f64, String> {
    match text::number(written)? {
        number if number.abs() <= MAX_NUMBER => Ok(number),
        _ => Err(format!("is beyond the limit of ±{MAX_NUMBER}")),
    }
}

/// A whole number from `least` to `most`, or the end of a sentence that says why it is none.
pub(super) fn whole(written: &str, least: i64, most: i64) -> Result<i64, String> {
    match text::number(written)? {
        number if number.fract() == 0.0 && (least..=most).contains(&(number as i64)) => {
            Ok(number as i64)
        }
        _ => Err(format!("must be a whole number from {least} to {most}, not {}", quoted(written))),
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
