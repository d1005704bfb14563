//! The built-in sprites, which are kept as text: one letter of the palette for each texel.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, LazyLock},
};

use super::model::Atlas;
use crate::base::image::Image;

const PIXELS_PER_METRE: f32 = 24.0;
/// The alpha that marks a texel as lighting itself.
const GLOW: u8 = 254;

const PALETTE: &str = include_str!("../../assets/art/palette.txt");
const SHEETS: [&str; 7] = [
    include_str!("../../assets/art/follower.txt"),
    include_str!("../../assets/art/ground.txt"),
    include_str!("../../assets/art/leader.txt"),
    include_str!("../../assets/art/monster.txt"),
    include_str!("../../assets/art/props.txt"),
    include_str!("../../assets/art/signs.txt"),
    include_str!("../../assets/art/walls.txt"),
];

type Palette = HashMap<char, [u8; 4]>;

impl Atlas {
    /// The built-in sprites. Alpha is 0, 255, or 254 for a texel that glows.
    pub(crate) fn builtin() -> Arc<Self> {
        static ATLAS: LazyLock<Arc<Atlas>> = LazyLock::new(|| {
            let mut sprites =
                parse(PALETTE, &SHEETS).expect("the embedded art is checked by a test");
            sprites.insert("tree.burnt".into(), sprites["dead_tree"].clone());
            Arc::new(Atlas { pixels_per_metre: PIXELS_PER_METRE, sprites })
        });
        ATLAS.clone()
    }
}

fn parse(palette: &str, sheets: &[&str]) -> Result<BTreeMap<String, Vec<Image>>, String> {
    let colors = lines(palette).map(|line| color(line).ok_or(format!("bad colour: {line}")));
    let mut palette = colors.collect::<Result<Palette, _>>()?;
    palette.insert('.', [0; 4]);
    let mut sprites = BTreeMap::new();
    let mut lines = sheets.iter().flat_map(|sheet| lines(sheet)).peekable();
    while let Some(line) = lines.next() {
        let name = heading(line).ok_or(format!("expected [name]: {line}"))?;
        let rows = std::iter::from_fn(|| lines.next_if(|line| heading(line).is_none()));
        let rows: Vec<Vec<_>> = rows.map(|row| row.split_whitespace().collect()).collect();
        sprites.insert(name.into(), frames(&rows, &palette).ok_or(format!("bad sprite: {name}"))?);
    }
    Ok(sprites)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('[')?.strip_suffix(']')
}

fn color(line: &str) -> Option<(char, [u8; 4])> {
    let (key, hex, alpha) = match line.split_whitespace().collect::<Vec<_>>()[..] {
        [key, hex] => (key, hex, u8::MAX),
        [key, hex, "glow"] => (key, hex, GLOW),
        _ => return None,
    };
    let [_, red, green, blue] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
    Some((key.parse().ok()?, [red, green, blue, alpha]))
}

/// Each row holds one run of letters for each frame.
fn frames(rows: &[Vec<&str>], palette: &Palette) -> Option<Vec<Image>> {
    let first = rows.first()?;
    let width = first.first()?.len();
    let is_even =
        |row: &Vec<&str>| row.len() == first.len() && row.iter().all(|run| run.len() == width);
    if !rows.iter().all(is_even) {
        return None;
    }
    let frame = |index: usize| {
        let letters = rows.iter().flat_map(|row| row[index].chars());
        let pixels = letters.map(|letter| palette.get(&letter).copied()).collect::<Option<_>>()?;
        Image::new(width as u32, rows.len() as u32, pixels).ok()
    };
    (0..first.len()).map(frame).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_become_texels_frame_by_frame() {
        let sprites =
            parse("a 102030\n* ffe27a glow", &["# Two frames.\n[x]\na. **\n.a a."]).unwrap();
        let (a, glow, clear) = ([16, 32, 48, 255], [255, 226, 122, 254], [0; 4]);
        assert_eq!(sprites["x"][0].pixels(), [a, clear, clear, a]);
        assert_eq!(sprites["x"][1].pixels(), [glow, glow, a, clear]);
        assert!(parse("a 102030", &["[x]\naa\na"]).is_err());
        assert!(parse("a 102030", &["[x]\nab"]).is_err());
    }

    #[test]
    fn the_embedded_art_has_every_sprite_that_is_used_by_default() {
        let atlas = Atlas::builtin();
        for name in ["flagstone", "grass", "dirt", "swamp", "water", "wall.side", "wall.top"] {
            assert_eq!(atlas.sprites[name][0].width(), 24, "{name}");
        }
        for name in ["tree", "logs", "stick", "candle", "leader.south.walk"] {
            assert!(atlas.sprites.contains_key(name), "{name}");
        }
    }
}
