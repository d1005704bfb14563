//! Parts of a sheet as an engine would show them.

use egui::ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};
use pyrelight::{
    Image, Result,
    export::{Alpha, Engine, Picture, Sheet},
};

/// Squares of the chequer along the shorter side of a cell.
const SQUARES: u32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Background {
    /// Linear RGB.
    pub color: [f32; 3],
    pub is_chequered: bool,
}

/// One of a bake's pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Layer {
    #[default]
    Colors,
    Motion,
    Map(&'static str),
}

impl Layer {
    pub fn all(sheet: &Sheet) -> impl Iterator<Item = Self> {
        let motion = sheet.motion.as_ref().map(|_| Self::Motion);
        [Self::Colors]
            .into_iter()
            .chain(motion)
            .chain(sheet.maps.iter().map(|map| Self::Map(map.name)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Colors => "colours",
            Self::Motion => "motion",
            Self::Map(name) => name,
        }
    }

    fn of(self, sheet: &Sheet) -> Option<&Image> {
        let picture = match self {
            Self::Colors => &sheet.picture,
            Self::Motion => return sheet.motion.as_ref(),
            Self::Map(name) => sheet.map(name)?,
        };
        if let Picture::Display(image) = picture { Some(image) } else { None }
    }
}

/// One cell, or with `None` the whole sheet, made opaque. Pixels are skipped until no side is
/// longer than `most`.
pub fn flattened(
    (sheet, layer): (&Sheet, Layer),
    cell: Option<u32>,
    background: Background,
    most: u32,
) -> Result<Image> {
    let image =
        layer.of(sheet).ok_or_else(|| pyrelight::Error::invalid("the sheet has no such map"))?;
    let flipbook = sheet.flipbook();
    let ([columns, _], [wide, high]) = (flipbook.grid, flipbook.cell);
    let (left, top) = cell.map_or((0, 0), |cell| (cell % columns * wide, cell / columns * high));
    let size = cell.map_or([image.width(), image.height()], |_| flipbook.cell);
    let step = size[0].max(size[1]).div_ceil(most);
    let [width, height] = size.map(|side| side.div_ceil(step));

    let is_linear = matches!(flipbook.engine, Some(Engine::Unity | Engine::Unreal));
    let decode =
        |byte| if is_linear { linear_f32_from_gamma_u8(byte) } else { f32::from(byte) / 255.0 };
    let decoded: [f32; 256] = std::array::from_fn(|byte| decode(byte as u8));
    let encode = |value: f32| match is_linear {
        true => gamma_u8_from_linear_f32(value),
        false => (255.0 * value).round() as u8,
    };
    let light = background.color.map(gamma_u8_from_linear_f32);
    let dark = light.map(|byte| if background.is_chequered { byte - byte / 3 } else { byte });
    let square = (wide.min(high) / SQUARES).max(step);
    let pixel = |index: u32| {
        let (x, y) = (index % width * step, index / width * step);
        let [r, g, b, alpha] = image.pixels()[((top + y) * image.width() + left + x) as usize];
        if layer != Layer::Colors {
            return [r, g, b, 255];
        }
        let behind = [light, dark][((x / square + y / square) % 2) as usize];
        let cover = f32::from(alpha) / 255.0;
        let gain = if flipbook.alpha == Alpha::Premultiplied { 1.0 } else { cover };
        let over = |own: u8, part: usize| {
            encode(
                gain * decoded[usize::from(own)]
                    + (1.0 - cover) * decoded[usize::from(behind[part])],
            )
        };
        [over(r, 0), over(g, 1), over(b, 2), 255]
    };
    Image::new(width, height, (0..width * height).map(pixel).collect())
}
