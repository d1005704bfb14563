//! A scene's map: rows of letters, a Moving AI file or a Tiled one.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    atlas::Sprites,
    foreign::{self, Map},
    inputs::{Inputs, asked_at},
    keys::MapKeys,
    node::{Data, Node, Site},
    source::Source,
};
pub(super) use crate::game::terrain::{middle, whole_view};
use crate::{
    base::error::{Error, Result, quoted},
    game::{
        grid::{Cell, Grid, MAX_SIDE},
        terrain::{CellKind, NO_FUEL, Surface, Terrain},
    },
};

/// What letters stand for, in either case.
struct Legend {
    letters: Vec<Letter>,
    indices: HashMap<char, u8>,
}

#[derive(Clone)]
struct Letter {
    letter: char,
    kind: CellKind,
    solid: bool,
    /// As in [`Terrain::fuel`].
    fuel: [f32; 2],
}

impl Default for Legend {
    fn default() -> Self {
        let mut legend = Self { letters: Vec::new(), indices: HashMap::new() };
        for (letter, ground, wall, prop, solid) in [
            ('.', Some("flagstone"), 0.0, None, false),
            ('G', Some("grass"), 0.0, None, false),
            (',', Some("dirt"), 0.0, None, false),
            ('S', Some("swamp"), 0.0, None, false),
            ('W', Some("water"), 0.0, None, true),
            ('@', Some("flagstone"), 2.0, None, true),
            ('O', None, 0.0, None, true),
            ('T', Some("grass"), 0.0, Some("tree"), true),
        ] {
            let kind =
                CellKind { ground: ground.map(Into::into), wall, prop: prop.map(Into::into) };
            legend.define(Letter { letter, kind, solid, fuel: NO_FUEL });
        }
        legend
    }
}

impl Legend {
    fn define(&mut self, letter: Letter) {
        if let Some(&index) = self.indices.get(&letter.letter) {
            self.letters[usize::from(index)] = letter;
            return;
        }
        let cases =
            letter.letter.to_lowercase().take(1).chain(letter.letter.to_uppercase().take(1));
        for case in cases {
            self.indices.entry(case).or_insert(self.letters.len() as u8);
        }
        self.indices.insert(letter.letter, self.letters.len() as u8);
        self.letters.push(letter);
    }

    fn read(keys: &mut MapKeys, node: &Node, sprites: Sprites<'_>) -> Result<Self> {
        let (mut legend, defaults) = (Self::default(), Self::default());
        for (keys, entry) in keys.legend.0.drain(..).zip(node.nearest("legend").entries()) {
            let letter = entry.key.parse::<char>().ok().filter(|letter| !letter.is_whitespace());
            let letter = letter.ok_or_else(|| {
                entry.site.error(format!("{} is not one visible letter", quoted(&entry.key)))
            })?;
            // A new letter starts as the first default one: open flagstone.
            let index = defaults.indices.get(&letter).copied().unwrap_or_default();
            let Letter { mut kind, solid, .. } = defaults.letters[usize::from(index)].clone();
            let node = &entry.value;
            if let Some(ground) = node.get("ground") {
                kind.ground = sprites.find_optional(keys.ground, &ground.site)?;
            }
            if let Some(prop) = node.get("prop") {
                kind.prop = sprites.find_optional(keys.prop, &prop.site)?;
            }
            kind.wall = if node.has("wall") { keys.wall } else { kind.wall };
            let solid = if node.has("solid") { keys.solid } else { kind.wall > 0.0 || solid };
            let fuel = keys.fuel.map_or(NO_FUEL, |fuel| [fuel.0.spread, fuel.0.burn]);
            legend.define(Letter { letter, kind, solid, fuel });
        }
        Ok(legend)
    }

    /// `cells` are indices into the legend, in rows of `width`.
    fn terrain(&self, cells: Vec<u8>, width: usize, height: usize) -> Result<Terrain> {
        let is_open = |cell: Cell| {
            !self.letters[usize::from(cells[cell.y as usize * width + cell.x as usize])].solid
        };
        let grid = Grid::from_fn(width as u32, height as u32, is_open)
            .map_err(|error| Error::invalid(error.to_string()))?;
        Ok(self.on_grid(grid, cells))
    }

    fn on_grid(&self, grid: Grid, cells: Vec<u8>) -> Terrain {
        let fuel = match self.letters.iter().any(|letter| letter.fuel != NO_FUEL) {
            true => cells.iter().map(|&cell| self.letters[usize::from(cell)].fuel).collect(),
            false => Vec::new(),
        };
        let legend = self.letters.iter().map(|letter| letter.kind.clone()).collect();
        Terrain { grid, surface: Surface::Letters { cells, legend }, fuel }
    }

    /// The index of each ASCII letter, which spares large maps a hash for each cell.
    fn ascii(&self) -> [Option<u8>; 128] {
        std::array::from_fn(|code| self.indices.get(&char::from(code as u8)).copied())
    }
}

/// Loads `[map]`, and gives the file that it came from too.
pub(super) fn load(
    mut keys: MapKeys,
    node: &Node,
    source: &Source,
    sprites: Sprites<'_>,
    inputs: &mut Inputs,
) -> Result<(Map, Option<PathBuf>)> {
    let legend = Legend::read(&mut keys, node, sprites)?;
    match (node.get("size"), node.get("fill")) {
        (Some(size), _) if node.has("file") || node.has("rows") => {
            return Err(size.site.error("a map with `file` or `rows` takes no `size`"));
        }
        (Some(_), _) => return Ok((filled(&keys, node, &legend)?.into(), None)),
        (None, Some(fill)) => return Err(fill.site.error("`fill` needs a `size`")),
        (None, None) => {}
    }
    match (node.get("file"), node.get("rows")) {
        (Some(file), None) => {
            let path = inputs.find(source.folder(), &keys.file, &file.site)?;
            if let Some(legend) = node.get("legend").filter(|_| foreign::is_tiled_path(&path)) {
                return Err(legend
                    .site
                    .error("a Tiled map has no letters, so it takes no `legend`"));
            }
            let mut map = open(&path, &legend, source.skips_tiles)
                .map_err(|error| asked_at(&file.site, error))?;
            inputs.record(map.files.drain(..));
            inputs.warnings.append(&mut map.warnings);
            Ok((map, Some(path)))
        }
        (None, Some(rows)) => Ok((from_rows(rows, &legend)?.into(), None)),
        (Some(_), Some(rows)) => Err(rows.site.error("a map has `file` or `rows`, not both")),
        (None, None) => Err(node.site.error("this `map` has no `file`, `rows` or `size`")),
    }
}

fn open(path: &Path, legend: &Legend, skips_tiles: bool) -> Result<Map> {
    if foreign::is_tiled_path(path) {
        return if skips_tiles { foreign::tiled_undrawn(path) } else { foreign::tiled(path) };
    }
    let map = foreign::moving_ai(path)?;
    let ascii = legend.ascii();
    let letters = map.rows().iter().flat_map(|row| row.bytes());
    let cells =
        letters.map(|letter| ascii[usize::from(letter & 0x7f)].unwrap_or_default()).collect();
    let grid = map.into_grid();
    let mut pairs = legend.letters.iter().zip(Legend::default().letters);
    if pairs.all(|(letter, default)| letter.solid == default.solid) {
        return Ok(legend.on_grid(grid, cells).into());
    }
    let (width, height) = (grid.width() as usize, grid.height() as usize);
    drop(grid);
    Ok(legend.terrain(cells, width, height)?.into())
}

/// `size` cells of the letter `fill`, round the origin.
fn filled(keys: &MapKeys, node: &Node, legend: &Legend) -> Result<Terrain> {
    let index = keys.fill.parse().ok().and_then(|letter: char| legend.indices.get(&letter));
    let &index = index.ok_or_else(|| {
        let message = format!("{} is not a letter of the legend", quoted(&keys.fill));
        node.nearest("fill").site.error(message)
    })?;
    let [width, height] = keys.size.map(|side| side as usize);
    let terrain = legend.terrain(vec![index; width * height], width, height)?;
    let first = Cell::from(keys.size.map(|side| -(side as i32 / 2)));
    Ok(Terrain { grid: terrain.grid.with_origin(first), ..terrain })
}

/// One row of letters within the string `whole`, which was written at `site`.
struct Row<'a> {
    letters: &'a str,
    whole: &'a str,
    site: &'a Site,
}

impl Row<'_> {
    /// Points at the letter at byte `offset`, or at the string if escapes hide where that is.
    fn site_of(&self, offset: usize) -> Site {
        let within = self.letters.as_ptr().addr() - self.whole.as_ptr().addr() + offset;
        let length = self.letters[offset..].chars().next().map_or(0, char::len_utf8);
        match self.site.text().rfind(self.whole) {
            Some(start) => self.site.part(start + within..start + within + length),
            None => self.site.clone(),
        }
    }
}

fn rows_of(node: &Node) -> Vec<Row<'_>> {
    let (site, whole) = match &node.data {
        Data::String(whole) => (&node.site, whole.as_str()),
        _ => return node.items().iter().flat_map(rows_of).collect(),
    };
    // One row past the limit is enough to refuse the map.
    let lines = whole.trim().split('\n').take(MAX_SIDE as usize + 1);
    lines.map(|line| Row { letters: line.trim(), whole, site }).collect()
}

fn from_rows(node: &Node, legend: &Legend) -> Result<Terrain> {
    let rows = rows_of(node);
    let width = rows.first().map_or(0, |row| row.letters.chars().count());
    if rows.len() > MAX_SIDE as usize {
        return Err(node.site.error(format!("there are more rows than the limit of {MAX_SIDE}")));
    }
    let (ascii, mut cells) = (legend.ascii(), Vec::new());
    for (y, row) in rows.iter().enumerate() {
        for (offset, letter) in row.letters.char_indices() {
            let index = ascii.get(letter as usize).copied();
            let index = index.unwrap_or_else(|| legend.indices.get(&letter).copied());
            cells.push(index.ok_or_else(|| {
                let known: Vec<_> =
                    legend.letters.iter().map(|known| known.letter.to_string()).collect();
                let help =
                    format!("add it to `[map.legend]`, or use one of {}", quoted(&known.join(" ")));
                let message = format!("unknown letter {}", quoted(&letter.to_string()));
                row.site_of(offset).error_with(message, help)
            })?);
        }
        let length = cells.len() - y * width;
        if length != width {
            let end = row.letters.char_indices().nth(width).map_or(row.letters.len(), |(at, _)| at);
            let message = format!("this row has {length} cells, but the first has {width}");
            return Err(row.site_of(end).error(message));
        }
    }
    legend.terrain(cells, width, rows.len()).map_err(|error| asked_at(&node.site, error))
}

/// Flagstones from the cell `first`, all open.
pub(super) fn open_ground(first: Cell, width: u32, height: u32) -> Result<Terrain> {
    let (width, height) = (width as usize, height as usize);
    let terrain = Legend::default().terrain(vec![0; width * height], width, height)?;
    Ok(Terrain { grid: terrain.grid.with_origin(first), ..terrain })
}
