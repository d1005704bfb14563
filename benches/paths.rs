//! Lines against `clipline`, paths against the `pathfinding` crate's A*, and the upkeep of a grid.
//!
//! `cargo bench --bench paths [-- lines|search|upkeep]` prints Markdown tables. It uses the Moving AI
//! maps in `$PYRELIGHT_CORPUS/movingai` if that variable is set, and generated maps otherwise.

use std::alloc::{GlobalAlloc, Layout, System};
use std::f64::consts::SQRT_2;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, iter};

use pyrelight::grid::{Cell, Grid, Map, Pathfinder, Scenario, line};

type Ends = (Cell, Cell);
type Contender<'a, T> = &'a mut dyn FnMut(&[T]);

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    // `cargo test --benches` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let filter = arguments.iter().find(|argument| !argument.starts_with('-'));
    let wanted = |name: &str| filter.is_none_or(|filter| name == filter);
    let cases =
        env::var_os("PYRELIGHT_CORPUS").map_or_else(generated, |folder| corpus(folder.as_ref()));
    if wanted("lines") {
        lines();
    }
    if wanted("search") {
        search(&cases);
    }
    if wanted("upkeep") {
        upkeep(&cases);
    }
}

/// Seconds an item for each contender. They take turns over all the items, and each batch counts
/// with its best round, which leaves out the time that other processes took.
fn race<T, const N: usize>(
    items: &[T],
    batch: usize,
    rounds: usize,
    mut contenders: [Contender<T>; N],
) -> [f64; N] {
    let mut best = [(); N].map(|()| vec![f64::INFINITY; items.len().div_ceil(batch)]);
    for _ in 0..rounds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            for (batch, best) in items.chunks(batch).zip(best) {
                let start = Instant::now();
                contender(black_box(batch));
                *best = best.min(start.elapsed().as_secs_f64());
            }
        }
    }
    best.map(|times| times.iter().sum::<f64>() / items.len() as f64)
}

fn lines() {
    println!(
        "\n| Side of the square | Loop | `clipline`, ns a cell | `line`, ns a cell | Ratio |\n|---|---|--:|--:|--:|"
    );
    let mut random = Random(1);
    for side in [16, 128, 2048] {
        let ends: Vec<Ends> = (0..4096).map(|_| (random.cell(side), random.cell(side))).collect();
        let cells =
            ends.iter().map(|&(a, b)| line(a, b).count()).sum::<usize>() as f64 / ends.len() as f64;
        // Its lines leave out the last cell, so that one is added, to give both the same work.
        let peer = |a: Cell, b: Cell| clipline::LineB::<i32>::new(a.x, a.y, b.x, b.y);
        let visit = |x: i32, y: i32| _ = black_box(x ^ y);
        let times = race(
            &ends,
            64,
            25,
            [
                &mut |ends| {
                    for &(a, b) in ends {
                        for (x, y) in peer(a, b) {
                            visit(x, y);
                        }
                        visit(b.x, b.y);
                    }
                },
                &mut |ends| {
                    for &(a, b) in ends {
                        for cell in line(a, b) {
                            visit(cell.x, cell.y);
                        }
                    }
                },
                &mut |ends| {
                    for &(a, b) in ends {
                        peer(a, b).for_each(|(x, y)| visit(x, y));
                        visit(b.x, b.y);
                    }
                },
                &mut |ends| {
                    for &(a, b) in ends {
                        line(a, b).for_each(|cell| visit(cell.x, cell.y));
                    }
                },
            ],
        );
        for (name, pair) in ["for", "for_each"].into_iter().zip(times.chunks(2)) {
            let [peer, ours] = [pair[0], pair[1]].map(|time| time * 1e9 / cells);
            println!("| {side} | `{name}` | {peer:.2} | {ours:.2} | {:.2} |", ours / peer);
        }
    }
}

fn search(cases: &[Case]) {
    println!(
        "\n| Map, µs a query | `pathfinding` | `shortest` | `astar` | `pathfinding`, fire | `astar`, fire |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let mut log_ratios = [0.0; 3];
    for Case { name, grid, queries } in cases {
        let peer = Peer::new(grid);
        let plain = vec![1; peer.moves.len()];
        let mut fire = plain.clone();
        for cell in all_cells(grid).filter(|cell| (cell.x / 4 + cell.y / 4 * 3) % 10 == 0) {
            fire[peer.id(cell) as usize] = 8;
        }
        let costs = |table: &[u8], cell| f32::from(table[peer.id(cell) as usize]);
        let [mut jumper, mut walker] = [Pathfinder::new(), Pathfinder::new()];
        let few: Vec<Ends> = queries.iter().copied().step_by(4).collect();
        for &(from, to) in &few {
            let length = jumper.shortest(grid, from, to).expect("queries have a path").length();
            assert!(
                (peer.astar(from, to, |_| 1) - length).abs() < 1e-3,
                "the peer disagrees on {from} to {to}"
            );
        }

        let [base, shortest, astar] = race(
            queries,
            4,
            5,
            [
                &mut each(|from, to| peer.astar(from, to, |_| 1)),
                &mut each(|from, to| jumper.shortest(grid, from, to)),
                &mut each(|from, to| walker.astar(grid, from, to, |cell| costs(&plain, cell))),
            ],
        );
        let [fire_base, fire_astar] = race(
            &few,
            1,
            5,
            [
                &mut each(|from, to| peer.astar(from, to, |id| fire[id as usize].into())),
                &mut each(|from, to| walker.astar(grid, from, to, |cell| costs(&fire, cell))),
            ],
        );
        let times =
            [base, shortest, astar, fire_base, fire_astar].map(|time| format!("{:.1}", time * 1e6));
        println!("| {name} | {} |", times.join(" | "));
        for (sum, ratio) in
            log_ratios.iter_mut().zip([base / shortest, base / astar, fire_base / fire_astar])
        {
            *sum += ratio.ln();
        }
    }
    let [shortest, astar, fire] = log_ratios.map(|sum| (sum / cases.len() as f64).exp());
    println!("| Speed-up, geometric mean | 1× | {shortest:.1}× | {astar:.2}× | 1× | {fire:.2}× |");
}

fn each<T>(mut query: impl FnMut(Cell, Cell) -> T) -> impl FnMut(&[Ends]) {
    move |ends| ends.iter().for_each(|&(from, to)| drop(black_box(query(from, to))))
}

fn upkeep(cases: &[Case]) {
    println!(
        "\n| Map | Size | Set-up, ns a cell | `Grid`, bytes a cell | `Pathfinder`, bytes a cell | Edit, mean µs | Edit, worst µs |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|");
    for Case { name, grid, queries } in cases {
        let (width, height) = (grid.width(), grid.height());
        let area = f64::from(width * height);
        let build = || {
            Grid::from_fn(width, height, |cell| grid.is_open(cell))
                .expect("the size is that of a grid")
        };
        let [set_up] = race(&[()], 1, 25, [&mut |_| drop(black_box(build()))]);
        let (mut edited, grid_bytes) = bytes_kept(build);
        let (_, finder_bytes) = bytes_kept(|| {
            let mut finder = Pathfinder::new();
            each(|from, to| {
                (finder.shortest(grid, from, to), finder.astar(grid, from, to, |_| 1.0))
            })(queries);
            finder
        });
        let mut toggle = |cells: &[Cell]| {
            [false, true].into_iter().for_each(|open| edited.set_open(cells[0], open))
        };
        let open = all_cells(grid).filter(|&cell| grid.is_open(cell));
        let edits: Vec<f64> =
            open.map(|cell| race(&[cell], 1, 3, [&mut toggle])[0] / 2.0 * 1e6).collect();
        println!(
            "| {name} | {width} × {height} | {:.1} | {:.1} | {:.1} | {:.2} | {:.1} |",
            set_up * 1e9 / area,
            grid_bytes / area,
            finder_bytes / area,
            edits.iter().sum::<f64>() / edits.len() as f64,
            edits.iter().copied().fold(0.0, f64::max),
        );
    }
    let mut halves = Grid::from_fn(512, 512, |cell| cell.x != 256 || cell.y == 256)
        .expect("the size is allowed");
    let mut door = |_: &[()]| {
        [false, true].into_iter().for_each(|open| halves.set_open(Cell::new(256, 256), open))
    };
    let [time] = race(&[()], 1, 25, [&mut door]);
    println!(
        "\nShutting and opening the only door between the halves of 512 × 512 cells: {:.0} µs.",
        time * 1e6
    );
}

/// The `pathfinding` crate at its best: `u32` ids that split by a shift, ready-made move masks,
/// 32-bit integer costs, and successors that are never collected.
struct Peer {
    shift: u32,
    moves: Vec<u8>,
    steps: [i32; 8],
}

impl Peer {
    const LENGTHS: [u32; 2] = [5741, 8119];
    const OFFSETS: [(i32, i32); 8] =
        [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

    fn new(grid: &Grid) -> Self {
        let shift = grid.width().next_power_of_two().ilog2();
        let steps = Self::OFFSETS.map(|(dx, dy)| (dy << shift) + dx);
        let mut peer = Self { shift, moves: vec![0; (grid.height() << shift) as usize], steps };
        for cell in all_cells(grid) {
            let id = peer.id(cell) as usize;
            for (way, (dx, dy)) in Self::OFFSETS.into_iter().enumerate() {
                peer.moves[id] |=
                    u8::from(grid.can_step(cell, Cell::new(cell.x + dx, cell.y + dy))) << way;
            }
        }
        peer
    }

    fn id(&self, cell: Cell) -> u32 {
        (cell.y << self.shift | cell.x) as u32
    }

    /// Finds the list of cells, and gives its cost.
    fn astar(&self, from: Cell, to: Cell, cost: impl Fn(u32) -> u32 + Copy) -> f64 {
        let successors = |&id: &u32| {
            let mut moves = self.moves[id as usize];
            iter::from_fn(move || {
                let way = (moves != 0).then(|| moves.trailing_zeros() as usize)?;
                moves &= moves - 1;
                let next = id.wrapping_add_signed(self.steps[way]);
                Some((next, Self::LENGTHS[way % 2] * cost(next)))
            })
        };
        let remaining = |&id: &u32| {
            let (dx, dy) = (
                (id & ((1 << self.shift) - 1)).abs_diff(to.x as u32),
                (id >> self.shift).abs_diff(to.y as u32),
            );
            dx.max(dy) * Self::LENGTHS[0] + dx.min(dy) * (Self::LENGTHS[1] - Self::LENGTHS[0])
        };
        let goal = self.id(to);
        let found =
            pathfinding::directed::astar::astar(&self.id(from), successors, remaining, |&id| {
                id == goal
            });
        f64::from(black_box(found).expect("queries have a path").1) * SQRT_2
            / f64::from(Self::LENGTHS[1])
    }
}

/// A map with queries that all have a path: the peer would flood the map to refuse one.
struct Case {
    name: String,
    grid: Grid,
    queries: Vec<Ends>,
}

impl Case {
    fn new(name: &str, grid: Grid, ends: impl Iterator<Item = Ends>, most: usize) -> Self {
        let queries = ends.filter(|&(from, to)| grid.connected(from, to)).take(most).collect();
        Self { name: name.to_owned(), grid, queries }
    }
}

fn corpus(folder: &Path) -> Vec<Case> {
    let folder = folder.join("movingai");
    let entries = fs::read_dir(&folder).expect("PYRELIGHT_CORPUS has a movingai folder");
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "scen"));
    files.sort();
    let read = |file| {
        let scenario = Scenario::parse(&fs::read_to_string(file).unwrap()).unwrap();
        let name = &scenario.queries()[0].map;
        let grid = Map::parse(&fs::read_to_string(folder.join(name)).unwrap()).unwrap().into_grid();
        let ends = scenario.queries().iter().map(|query| (query.start, query.goal));
        Case::new(name.trim_end_matches(".map"), grid, ends, usize::MAX)
    };
    files.iter().map(read).collect()
}

fn generated() -> Vec<Case> {
    const SIDE: u32 = 256;
    let noise = |x: i32, y: i32, range| Random((x as u64) << 32 | y as u64).below(range) as i32;
    let door = |along: i32, across: i32| along % 16 == 1 + noise(along / 16, across, 15);
    let maps: [(&str, &dyn Fn(Cell) -> bool); 4] = [
        ("rooms", &|Cell { x, y }| (x % 16 != 0 || door(y, x)) && (y % 16 != 0 || door(x, y))),
        ("city blocks", &|Cell { x, y }| noise(x / 12, y / 9, 100) >= 25),
        ("shelves", &|Cell { x, y }| y % 3 == 0 || x % 11 == 0 || !(30..226).contains(&x)),
        ("scattered", &|Cell { x, y }| noise(x, y, 100) >= 10),
    ];
    let mut random = Random(2);
    let case = |(name, is_open)| {
        let grid = Grid::from_fn(SIDE, SIDE, is_open).expect("the size is allowed");
        Case::new(name, grid, iter::repeat_with(|| (random.cell(SIDE), random.cell(SIDE))), 200)
    };
    maps.into_iter().map(case).collect()
}

fn all_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    (0..grid.height() as i32).flat_map(|y| (0..grid.width() as i32).map(move |x| Cell::new(x, y)))
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, range: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % u64::from(range)) as u32
    }

    fn cell(&mut self, side: u32) -> Cell {
        Cell::new(self.below(side) as i32, self.below(side) as i32)
    }
}

/// What `make` returns, and the heap memory that it holds.
fn bytes_kept<T>(make: impl FnOnce() -> T) -> (T, f64) {
    let before = LIVE_BYTES.get();
    (make(), LIVE_BYTES.get().wrapping_sub(before) as f64)
}

thread_local! {
    static LIVE_BYTES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_sub(layout.size()));
        unsafe { System.dealloc(pointer, layout) }
    }

    // The default would copy at every growth, which would slow the peer.
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add(size).wrapping_sub(layout.size()));
        unsafe { System.realloc(pointer, layout, size) }
    }
}
