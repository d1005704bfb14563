//! The ground, the cost of a frame, and views of every kind.

use pyrelight::{Scene, Source, Viewpoint, World};

use crate::support::*;

#[test]
fn a_void_and_all_beyond_the_map_show_the_background() {
    let map = "[map]\nrows = ['OOO...', 'OOO...', 'OOO...']\n";
    let world = world(&[map, UNLIT, &from_above([8.0, 1.0], 20.0)], &["background=[1, 0, 1]"]);
    let image = gpu().render(&world, [200, 200]).unwrap();
    let [void, floor, beyond] = [30, 60, 190].map(|x| at(&image, x, 100));
    assert_eq!([void, beyond], [[255, 0, 255, 255]; 2]);
    assert!(floor[0] < 200 && floor[1] > 20, "{floor:?}");
}

#[test]
fn plain_ground_is_a_size_and_a_letter() {
    let world = world(&["[map]\nsize = [600, 31]\nfill = 'w'\n"], &[]);
    let grid = world.scene().grid().unwrap();
    assert_eq!(
        (grid.origin().x, grid.origin().y, grid.width(), grid.height()),
        (-300, -15, 600, 31)
    );
    assert!(!grid.is_open(grid.origin()));
    for (map, cause) in [
        ("size = [4, 4]\nfill = 'GG'", "is not a letter of the legend"),
        ("size = [4, 4]\nrows = '.'", "takes no `size`"),
        ("rows = '.'\nfill = 'G'", "`fill` needs a `size`"),
        ("size = [0, 4]", "must be from 1"),
    ] {
        let source = Source::new("test", format!("format = 1\n[map]\n{map}"));
        let error = Scene::parse(&source, &[]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn draw_calls_do_not_grow_with_the_actors() {
    let draws = |count: u32| {
        let monsters = (0..count).map(|n| {
            format!("[[monster]]\nstart = [{}, {}]\n", (n + 50) % 100, (n / 100 + 50) % 100)
        });
        let tables = [
            "[map]\nsize = [210, 210]\n",
            &monsters.collect::<String>(),
            &from_above([50.0; 2], 110.0),
        ];
        let world = World::new(world(&tables, &["tick_rate=1"]).scene()).unwrap();
        let mut gpu = gpu();
        gpu.draw(&world, [128, 128]).unwrap();
        gpu.renderer().stats().unwrap().draws
    };
    assert_eq!(draws(10), draws(10_000));
}

#[test]
fn walls_and_props_do_not_depend_on_where_the_chunks_of_a_map_end() {
    // One view is the middle of the other, so a wall or tree that is culled too soon goes missing.
    let row = |y: usize| {
        (0..70).map(|x| ['.', '@', '.', 'T', '.', '.', 'G'][(x * x + 3 * y) % 7]).collect()
    };
    let map = format!("[map]\nrows = {:?}\n", (0..70).map(row).collect::<Vec<String>>());
    let [narrow, wide] = [1, 3].map(|zoom| {
        let view = format!(
            "[camera]\nposition = [36, 30, 66]\ntarget = [36, 0, 36]\northo = {}\n",
            6 * zoom
        );
        linear(&world(&[&map, UNLIT, &view], &[]), [48 * zoom; 2])
    });
    let differs = |n: &u32| {
        (at(&narrow, n % 48, n / 48)[1] - at(&wide, 48 + n % 48, 48 + n / 48)[1]).abs() > 0.02
    };
    let differing = (0..48 * 48).filter(differs).count();
    assert!(differing < 48, "{differing} pixels differ");
}

#[test]
fn the_camp_can_be_seen_from_anywhere() {
    let few_particles = ["detail.budget=2000".to_owned()];
    let camp = Scene::parse(&Source::open("camp").unwrap(), &few_particles).unwrap();
    let mut world = World::new(&camp).unwrap();
    world.set_overlays(true);
    let positions = [
        [17.0, 0.0, 30.0],
        [17.0, -5.0, 20.0],
        [17.0, 1.0, 6.0],
        [17.0, 40.0, 13.0],
        [-9.0, 3.0, -9.0],
        [9e6, 9e6, 0.0],
    ];
    for (position, ortho) in positions.into_iter().flat_map(|at| [(at, None), (at, Some(20.0))]) {
        let mut viewpoint = Viewpoint::default();
        (viewpoint.position, viewpoint.target, viewpoint.ortho) =
            (position, [17.0, 0.0, 13.0], ortho);
        world.set_viewpoint(Some(viewpoint));
        for size in [[1, 1], [64, 48]] {
            let image = linear(&world, size);
            assert!(
                image.pixels().as_flattened().iter().all(|value| value.is_finite()),
                "{viewpoint:?}"
            );
        }
    }
}

#[test]
fn overlays_mark_the_path_ahead_and_the_slots() {
    let walker = "[[squad]]\nstart = [-8, -3]\nfollowers = 0\nroute = [[8, -3]]\nspeed = 2\n";
    let resting = "[[squad]]\nstart = [0, 4]\nfollowers = 8\n";
    let mut world = world(
        &["[map]\nsize = [21, 21]\n", walker, resting, UNLIT, &from_above([0.0; 2], 20.0)],
        &[],
    );
    let plain = linear(&world, [320, 320]);
    world.set_overlays(true);
    let marked = linear(&world, [320, 320]);
    let is_marked =
        |place| ground_color(&world, &marked, place) != ground_color(&world, &plain, place);
    assert!((-4..=8).all(|x| is_marked([x.into(), -3.0])));
    assert!(!is_marked([-8.0, -3.0]) && !is_marked([4.0, -2.0]));
    assert!(is_marked([1.26, 5.22]) && !is_marked([2.26, 5.22]));
}
