//! `pyrelight path`.

mod picture;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use pyrelight::{
    Diagnostic, Error, Result, Source, export,
    grid::{self, Cell, Grid, Pathfinder},
    import,
};

use super::{
    Status, options,
    output::{Outputs, require_extension},
    scenario::ScenarioFile,
    terminal, values,
};

#[derive(clap::Args)]
pub struct Args {
    /// A Moving AI or a Tiled map, or a scene with a map
    map: PathBuf,
    /// The first cell, counted from the top left
    #[arg(long, value_name = "X,Y", value_parser = values::cell, allow_hyphen_values = true)]
    #[arg(required_unless_present = "scen")]
    from: Option<Cell>,
    /// The last cell
    #[arg(long, value_name = "X,Y", value_parser = values::cell, allow_hyphen_values = true)]
    #[arg(required_unless_present = "scen")]
    to: Option<Cell>,
    /// How to find the way
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    method: Method,
    /// Answer every query of a Moving AI scenario file, a line each
    #[arg(long, value_name = "F.scen", conflicts_with_all = ["from", "to", "output"])]
    scen: Option<PathBuf>,
    /// Print each answer as JSON
    #[arg(long)]
    json: bool,
    /// Draw the map and the path
    #[arg(short, long, value_name = "F.png")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Method {
    /// Jump point search
    #[default]
    Shortest,
    /// A* with the octile heuristic
    Astar,
    /// The Bresenham line, if nothing blocks it
    Line,
    /// Diagonally and then straight, if nothing blocks it
    Diagonal,
}

struct Walk {
    cells: Vec<Cell>,
    length: f64,
}

impl Method {
    fn walk(self, finder: &mut Pathfinder, grid: &Grid, from: Cell, to: Cell) -> Option<Walk> {
        let found = |path: grid::Path| Walk { cells: path.cells().into(), length: path.length() };
        let direct = |cells: Vec<Cell>| {
            let is_clear = cells.windows(2).all(|step| grid.can_step(step[0], step[1]));
            is_clear.then(|| Walk { cells, length: grid::octile(from, to) })
        };
        match self {
            Self::Shortest => finder.shortest(grid, from, to).map(found),
            Self::Astar => finder.astar(grid, from, to, |_| 1.0).map(found),
            Self::Line => direct(grid::line(from, to).collect()),
            Self::Diagonal => direct(grid::diagonal(from, to).collect()),
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    args.output.iter().try_for_each(|path| require_extension(path, &["png"]))?;
    let (grid, files) = &open(&args.map)?;
    if let Some(scenario) = &args.scen {
        return answer_all(args, grid, scenario).map(|()| Status::Done);
    }
    let from = open_cell(args, grid, "start", args.from)?;
    let to = open_cell(args, grid, "goal", args.to)?;
    let picture_file = Outputs::sparing(files).claim_if(args.output.as_ref())?;

    let walk = args.method.walk(&mut Pathfinder::new(), grid, from, to);
    if let Some(output) = picture_file {
        let cells = walk.as_ref().map_or(&[][..], |walk| &walk.cells);
        output.write(export::encode_png(&picture::draw(grid, cells, [from, to])?)?)?;
    }
    terminal::answer(match &walk {
        _ if args.json => to_json(walk.as_ref()),
        Some(Walk { cells, length }) => {
            let cells: Vec<_> = cells.iter().map(|&cell| spelt(cell)).collect();
            format!("length {length:.8}\ncells {}", cells.join(" "))
        }
        None => "no path".into(),
    })?;
    Ok(Status::of_answer(walk.is_some()))
}

/// The grid of a map or a scene, and the files that it came from.
fn open(path: &Path) -> Result<(Grid, Vec<PathBuf>)> {
    // As a scene, a Tiled map would have its images decoded.
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if path.is_file() && ["tmx", "tmj", "json", "xml"].iter().any(|tiled| extension == *tiled) {
        let map = import::tiled_grid(path)?;
        map.warnings.iter().for_each(terminal::warn);
        return Ok((map.grid, map.files));
    }
    let scene = options::load(&Source::open(path)?, &[])?;
    let grid = scene.grid().ok_or_else(|| Diagnostic::new("the scene has no map").in_file(path))?;
    Ok((grid.clone(), scene.files().into()))
}

fn answer_all(args: &Args, grid: &Grid, path: &Path) -> Result<()> {
    let scenario = ScenarioFile::read(path)?;
    let queries = scenario.queries_for(grid)?;
    let (mut finder, mut agreed) = (Pathfinder::new(), 0);
    for query in queries {
        let walk = args.method.walk(&mut finder, grid, query.start, query.goal);
        let length = walk.as_ref().map(|walk| walk.length);
        agreed += usize::from(query.agrees_with(length));
        terminal::print(if args.json {
            to_json(walk.as_ref())
        } else {
            let length = length.map_or("none".into(), |length| format!("{length:.8}"));
            format!("{}\t{}\t{length}", spelt(query.start), spelt(query.goal))
        })?;
    }
    terminal::note(format_args!("{agreed} of {} answers agree with the file's", queries.len()));
    Ok(())
}

fn open_cell(args: &Args, grid: &Grid, end: &str, cell: Option<Cell>) -> Result<Cell> {
    let cell = cell.ok_or_else(|| Error::invalid(format!("the path has no {end}")))?;
    let cause = if grid.is_open(cell) {
        return Ok(cell);
    } else if grid.contains(cell) {
        "in a wall".into()
    } else {
        let first = grid.origin();
        let last = Cell::new(first.x + grid.width() as i32 - 1, first.y + grid.height() as i32 - 1);
        format!("off the map, which runs from {} to {}", spelt(first), spelt(last))
    };
    Err(Diagnostic::new(format!("the {end} {} is {cause}", spelt(cell))).in_file(&args.map).into())
}

fn spelt(cell: Cell) -> String {
    format!("{},{}", cell.x, cell.y)
}

fn to_json(walk: Option<&Walk>) -> String {
    let Some(Walk { cells, length }) = walk else {
        return r#"{"cells": null, "length": null}"#.into();
    };
    let cells: Vec<_> = cells.iter().map(|cell| format!("[{}, {}]", cell.x, cell.y)).collect();
    format!(r#"{{"cells": [{}], "length": {length:.8}}}"#, cells.join(", "))
}
