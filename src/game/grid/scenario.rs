//! Moving AI `.scen` files: queries with their published answers.

use super::{
    Cell, Grid,
    error::{Cause, MapError},
    text::{TextLine, TextLines, excerpt},
};

/// A Moving AI `.scen` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    queries: Vec<Query>,
}

/// One line of a [`Scenario`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// Where the path starts.
    pub start: Cell,
    /// Where the path ends.
    pub goal: Cell,
    /// The published length. Between different cells, 0 means that there is no path.
    pub length: f64,
    /// The map's file name. Folders are dropped, since published files name ones that mislead.
    pub map: String,
    /// The width of that map.
    pub width: u32,
    /// The height of that map.
    pub height: u32,
    /// The line of the file, from 1.
    pub line: usize,
}

impl Scenario {
    /// Reads the text of a version 1 scenario, with fields parted by tabs or by spaces.
    ///
    /// A byte-order mark, any line ends, trailing spaces and blank lines are accepted.
    ///
    /// # Errors
    /// If the version line or a field is missing or malformed.
    pub fn parse(text: &str) -> Result<Self, MapError> {
        const VERSION: &str = "`version 1`";
        let mut lines = TextLines::new(text);
        let line = lines.require(VERSION)?;
        let version = line.value_of("version").ok_or_else(|| line.unexpected(VERSION))?;
        // The comma is let through so that the first length, where it matters, can name it.
        if version.replace(',', ".").parse() != Ok(1.0) {
            return Err(line.error_at(version, Cause::Version(excerpt(version))));
        }
        let queries =
            lines.filter(|line| !line.text.is_empty()).map(read_query).collect::<Result<_, _>>()?;
        Ok(Self { queries })
    }

    /// The queries, in the order of the file.
    pub fn queries(&self) -> &[Query] {
        &self.queries
    }
}

impl Query {
    /// Checks that this query can be put to `grid`.
    ///
    /// # Errors
    /// If the grid has another size, or an end is off it or in a wall. The error has the query's line.
    pub fn check(&self, grid: &Grid) -> Result<(), MapError> {
        let (query, map) = ([self.width, self.height], [grid.width(), grid.height()]);
        if query != map {
            return Err(Cause::OtherSize { query, map }.on_line(self.line));
        }
        for (end, cell) in [("start", self.start), ("goal", self.goal)] {
            if !grid.is_open(cell) {
                let cause = if grid.contains(cell) {
                    Cause::InWall { end, cell }
                } else {
                    Cause::OffMap { end, cell }
                };
                return Err(cause.on_line(self.line));
            }
        }
        Ok(())
    }

    /// Whether `length`, or `None` for no path, is the published answer.
    ///
    /// Files round to two decimals or to six digits, so a length may be off by 0.006, or by
    /// five parts in a million if that is more.
    pub fn agrees_with(&self, length: Option<f64>) -> bool {
        let unreachable = self.length == 0.0 && self.start != self.goal;
        match length {
            Some(length) => {
                !unreachable && (length - self.length).abs() <= f64::max(0.006, 5e-6 * self.length)
            }
            None => unreachable,
        }
    }
}

fn read_query(line: TextLine<'_>) -> Result<Query, MapError> {
    // Tabs first, since they allow a space in the map's name.
    let mut fields: Vec<&str> =
        line.text.split('\t').map(str::trim).filter(|field| !field.is_empty()).collect();
    if fields.len() != 9 {
        fields = line.text.split_whitespace().collect();
    }
    let [bucket, map, width, height, start_x, start_y, goal_x, goal_y, length] = fields[..] else {
        return Err(Cause::FieldCount(fields.len()).on_line(line.number));
    };
    let number = |name, word: &str| {
        word.parse::<i32>()
            .map_err(|_| line.error_at(word, Cause::Number { name, found: excerpt(word) }))
    };
    number("bucket", bucket)?;
    Ok(Query {
        map: map.rsplit(['/', '\\']).next().unwrap_or(map).to_owned(),
        width: line.side("width", width)?,
        height: line.side("height", height)?,
        start: Cell::new(number("start x", start_x)?, number("start y", start_y)?),
        goal: Cell::new(number("goal x", goal_x)?, number("goal y", goal_y)?),
        length: read_length(length).map_err(|cause| line.error_at(length, cause))?,
        line: line.number,
    })
}

fn read_length(word: &str) -> Result<f64, Cause> {
    let read =
        |word: &str| word.parse().ok().filter(|length: &f64| length.is_finite() && *length >= 0.0);
    read(word).ok_or_else(|| match read(&word.replace(',', ".")) {
        Some(_) => Cause::DecimalComma(excerpt(word)),
        None => Cause::Length(excerpt(word)),
    })
}
