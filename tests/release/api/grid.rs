//! The `grid` module.

use pyrelight::grid::{
    self, Cell, Diagonal, Grid, Line, Map, MapError, Path, Pathfinder, Query, Scenario,
};

implements!(Cell {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, std::hash::Hash, PartialOrd, Ord,
    From<(i32, i32)>, From<[i32; 2]>, std::fmt::Display, ThreadSafe, PanicSafe,
});
fields!(Cell { x: i32, y: i32 });
functions!(<Cell> {
    const fn new(x: i32, y: i32) -> Cell;
});

implements!(MapError {
    Clone, std::fmt::Debug, PartialEq, Eq, std::error::Error, ThreadSafe, PanicSafe,
});
functions!(<MapError> {
    fn line(it: &MapError) -> Option<usize>;
    fn column(it: &MapError) -> Option<usize>;
});

implements!(Line {
    Clone, std::fmt::Debug, Iterator<Item = Cell>, std::iter::FusedIterator, ThreadSafe, PanicSafe,
});

implements!(Diagonal {
    Clone, std::fmt::Debug, Iterator<Item = Cell>, std::iter::FusedIterator, ThreadSafe, PanicSafe,
});

implements!(Map { Clone, std::fmt::Debug, PartialEq, Eq, ThreadSafe, PanicSafe });
functions!(<Map> {
    fn parse(text: &str) -> Result<Map, MapError>;
    fn grid(it: &Map) -> &Grid;
    fn into_grid(it: Map) -> Grid;
    fn rows(it: &Map) -> &[String];
});

implements!(Grid { Clone, PartialEq, Eq, std::fmt::Debug, ThreadSafe, PanicSafe });
functions!(<Grid> {
    fn new(width: u32, height: u32) -> Result<Grid, MapError>;
    fn from_fn(
        width: u32,
        height: u32,
        is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Grid, MapError>;
    fn with_origin(it: Grid, origin: Cell) -> Grid;
    fn width(it: &Grid) -> u32;
    fn height(it: &Grid) -> u32;
    fn origin(it: &Grid) -> Cell;
    fn contains(it: &Grid, cell: Cell) -> bool;
    fn is_open(it: &Grid, cell: Cell) -> bool;
    fn set_open(it: &mut Grid, cell: Cell, open: bool);
    fn can_step(it: &Grid, from: Cell, to: Cell) -> bool;
    fn sees(it: &Grid, a: Cell, b: Cell) -> bool;
    fn connected(it: &Grid, a: Cell, b: Cell) -> bool;
    fn reachable_count(it: &Grid, cell: Cell) -> usize;
    fn from_rows(rows: &[impl AsRef<str>]) -> Result<Grid, MapError>;
});

implements!(Path { Clone, std::fmt::Debug, PartialEq, Eq, ThreadSafe, PanicSafe });
functions!(<Path> {
    fn cells(it: &Path) -> &[Cell];
    fn length(it: &Path) -> f64;
});

implements!(Pathfinder { Clone, Default, std::fmt::Debug, ThreadSafe, PanicSafe });
functions!(<Pathfinder> {
    fn new() -> Pathfinder;
    fn shortest(it: &mut Pathfinder, grid: &Grid, from: Cell, to: Cell) -> Option<Path>;
    fn shortest_into(
        it: &mut Pathfinder,
        grid: &Grid,
        from: Cell,
        to: Cell,
        out: &mut Vec<Cell>,
    ) -> bool;
    fn astar(
        it: &mut Pathfinder,
        grid: &Grid,
        from: Cell,
        to: Cell,
        cost: impl Fn(Cell) -> f32,
    ) -> Option<Path>;
    fn astar_into(
        it: &mut Pathfinder,
        grid: &Grid,
        from: Cell,
        to: Cell,
        cost: impl Fn(Cell) -> f32,
        out: &mut Vec<Cell>,
    ) -> bool;
    fn expanded(it: &Pathfinder) -> usize;
});

implements!(Scenario { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
functions!(<Scenario> {
    fn parse(text: &str) -> Result<Scenario, MapError>;
    fn queries(it: &Scenario) -> &[Query];
});

implements!(Query { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Query {
    start: Cell,
    goal: Cell,
    length: f64,
    map: String,
    width: u32,
    height: u32,
    line: usize,
});
functions!(<Query> {
    fn check(it: &Query, grid: &Grid) -> Result<(), MapError>;
    fn agrees_with(it: &Query, length: Option<f64>) -> bool;
});

functions!(grid {
    fn octile(a: Cell, b: Cell) -> f64;
    fn line(from: Cell, to: Cell) -> Line;
    fn diagonal(from: Cell, to: Cell) -> Diagonal;
});

// A limit may widen, but what it let through must still pass.
limit!(grid::MAX_SIDE: u32, >= 8192);

/// `Cell` is exhaustive, so it can never have another field.
const _: Cell = Cell { x: 0, y: 0 };
