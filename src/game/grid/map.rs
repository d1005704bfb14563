//! Maps written as rows of Moving AI letters, bare or in a `.map` file.

use super::{
    Grid,
    error::{Cause, MapError},
    terrain::check_size,
    text::{TextLines, excerpt},
};

/// A Moving AI `.map` file: its letters, and the grid that they describe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    grid: Grid,
    rows: Vec<String>,
}

impl Map {
    /// Reads the text of a `type octile` map. See [`Grid::from_rows`] for the letters.
    ///
    /// A byte-order mark, any line ends, trailing spaces, blank lines before and after the rows,
    /// either letter case and either order of `height` and `width` are accepted.
    ///
    /// # Errors
    /// If the header is wrong, a letter is unknown, or the rows do not have the declared size.
    pub fn parse(text: &str) -> Result<Self, MapError> {
        let mut lines = TextLines::new(text);
        let (width, height) = read_header(&mut lines)?;
        let mut rows = Vec::new();
        for line in lines.by_ref() {
            if line.text.is_empty() && (rows.is_empty() || rows.len() == height) {
                continue;
            }
            if rows.len() == height {
                return Err(Cause::TooManyRows { height }.at(line.number, 1));
            }
            check_row(line.text, width, line.number)?;
            rows.push(line.text.to_ascii_uppercase());
        }
        if rows.len() < height {
            return Err(lines.error_here(Cause::TooFewRows { found: rows.len(), height }));
        }
        Ok(Self { grid: grid_of(&rows, width)?, rows })
    }

    /// The open and blocked cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The open and blocked cells, without the letters.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The rows from the top, one upper-case ASCII letter a cell.
    pub fn rows(&self) -> &[String] {
        &self.rows
    }
}

impl Grid {
    /// A grid from rows of Moving AI letters, in either case.
    ///
    /// Open: `.` and `G` (ground) and `S` (swamp). Blocked: `@` and `O` (outside), `T` (trees)
    /// and `W` (water). White space at the end of a row is ignored.
    ///
    /// # Errors
    /// If a letter is unknown, the rows differ in length, or a side is 0 or above
    /// [`MAX_SIDE`](super::MAX_SIDE). The error's line is the row, from 1.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, MapError> {
        let rows: Vec<&str> = rows.iter().map(|row| row.as_ref().trim_end()).collect();
        let width = rows.first().map_or(0, |row| row.chars().count());
        check_size(width, rows.len())?;
        for (number, row) in (1..).zip(&rows) {
            check_row(row, width, number)?;
        }
        grid_of(&rows, width)
    }
}

/// Reads up to the `map` line, and gives the width and height.
fn read_header(lines: &mut TextLines<'_>) -> Result<(usize, usize), MapError> {
    const TYPE: &str = "`type octile`";
    const HEIGHT: &str = "`height` and a number";
    const WIDTH: &str = "`width` and a number";
    const MAP: &str = "`map`";

    let line = lines.require(TYPE)?;
    let kind = line.value_of("type").ok_or_else(|| line.unexpected(TYPE))?;
    if !kind.eq_ignore_ascii_case("octile") {
        return Err(line.error_at(kind, Cause::MapType(excerpt(kind))));
    }

    let (mut width, mut height) = (None, None);
    let size = loop {
        let expected = match (width, height) {
            (Some(width), Some(height)) => break (width as usize, height as usize),
            (_, None) => HEIGHT,
            (None, _) => WIDTH,
        };
        let line = lines.require(expected)?;
        match (line.value_of("width"), line.value_of("height")) {
            (Some(word), _) if width.is_none() => width = Some(line.side("width", word)?),
            (_, Some(word)) if height.is_none() => height = Some(line.side("height", word)?),
            _ => return Err(line.unexpected(expected)),
        }
    };

    let line = lines.require(MAP)?;
    if line.text.trim_start().eq_ignore_ascii_case("map") {
        Ok(size)
    } else {
        Err(line.unexpected(MAP))
    }
}

fn check_row(row: &str, width: usize, line: usize) -> Result<(), MapError> {
    // Known letters are ASCII, so bytes count characters up to the first unknown one.
    if let Some((offset, letter)) =
        row.char_indices().find(|&(_, letter)| is_open(letter).is_none())
    {
        return Err(Cause::Letter(letter).at(line, offset + 1));
    }
    if row.len() != width {
        return Err(Cause::RowLength { found: row.len(), width }.at(line, row.len().min(width) + 1));
    }
    Ok(())
}

/// The grid of rows that have passed [`check_row`].
fn grid_of(rows: &[impl AsRef<str>], width: usize) -> Result<Grid, MapError> {
    Grid::from_fn(width as u32, rows.len() as u32, |cell| {
        is_open(rows[cell.y as usize].as_ref().as_bytes()[cell.x as usize].into()) == Some(true)
    })
}

/// Whether a walker may stand on `letter`, as the published path lengths have it. `None` if unknown.
fn is_open(letter: char) -> Option<bool> {
    match letter.to_ascii_uppercase() {
        '.' | 'G' | 'S' => Some(true),
        '@' | 'O' | 'T' | 'W' => Some(false),
        _ => None,
    }
}
