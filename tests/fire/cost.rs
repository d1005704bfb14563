//! What a frame costs, in counts and bytes rather than in time.

use pyrelight::{Draw, Headless};

use crate::support::{
    FLAME, PATHS, SIZE, Sketch, assert_near, gpu, light, light_within, open, world_at,
};

#[test]
fn dispatches_and_draws_do_not_grow_with_emitters() {
    let mut gpu = gpu();
    for draw in PATHS {
        gpu.renderer().set_draw(draw);
        let [one, many] = [(1, 1), (40, 25)].map(|(columns, rows)| {
            let grid = format!("grid = {{ count = [{columns}, {rows}], spacing = [0.05, 0.05] }}");
            let rate = format!("rate = {}", 40_000 / (columns * rows));
            let mut world = Sketch::new(FLAME).layer(&rate).emitter(&grid).at(1.0);
            gpu.draw(&world, SIZE).unwrap();
            world.seek(1.0 + 1.0 / 60.0).unwrap();
            gpu.stats(&world)
        });
        assert_eq!((many.dispatches, many.draws), (one.dispatches, one.draws), "{draw:?}");
        assert!(one.dispatches > 0 && many.alive > 20_000, "{many:?}");
    }
}

#[test]
fn a_steady_frame_creates_no_gpu_object() {
    let sorted = "effect.test.sorted = { rate = 700, blend = 'alpha' }";
    let moving = Sketch::new(FLAME).set(sorted).emitter("velocity = [0.1, 0, 0]");
    let scenes = [open("campfire", &[]), moving.set("detail.cull = 0.5").scene().unwrap()];
    let mut gpu = gpu();
    for scene in scenes {
        let mut world = world_at(&scene, 0.0);
        for frame in 0..30 {
            world.seek(8.0 + f64::from(frame) / 60.0).unwrap();
            let stats = gpu.stats(&world);
            assert!(frame > 0 || stats.created > 0, "creations are counted");
            assert!(frame < 6 || stats.created == 0, "{}, frame {frame}: {stats:?}", scene.name());
        }
    }
}

#[test]
fn a_frame_without_fire_runs_no_particle_pass_and_frees_the_pool() {
    let (mut gpu, mut world) = (gpu(), Sketch::new(FLAME).emitter("stop = 1").at(1.0));
    assert!(gpu.stats(&world).dispatches > 0);
    world.seek(3.0).unwrap();
    let stats = gpu.stats(&world);
    assert_eq!((stats.dispatches, stats.draws, stats.pool_bytes), (0, 0, 0));
    assert_eq!(light(&gpu.linear(&world)), 0.0);
}

#[test]
fn memory_follows_the_particles_and_not_the_budget() {
    let mut gpu = gpu();
    let mut plume = |change: &str| gpu.stats(&world_at(&open("plume", &[change]), 2.0));
    let (usual, roomy) = (plume("detail.budget=200000"), plume("detail.budget=32000000"));
    assert_near(usual.alive as f64, 100_000.0, 0.01, "alive");
    assert!(usual.pool_bytes <= 44 * usual.alive, "{usual:?}");
    assert_eq!(roomy.pool_bytes, usual.pool_bytes);

    // Nothing but the pool grows with the particles.
    let more = plume("effect.plume.flame.rate=400000");
    let added = (more.gpu_bytes - roomy.gpu_bytes) as f64 / (more.alive - roomy.alive) as f64;
    assert!((32.0..=44.0).contains(&added), "{added} bytes a particle");
}

/// `Stats` is the renderer's own account. This asks wgpu's allocator, which sees every buffer.
#[test]
fn the_device_allocates_no_more_for_a_particle_than_is_counted() {
    if !matches!(gpu().adapter().backend, wgpu::Backend::Vulkan | wgpu::Backend::Dx12) {
        return eprintln!("skipped: this backend does not report its allocations");
    }
    // Each on a new device, since a cached bind group keeps a replaced pool alive for a while.
    let [few, many] = [100_000, 400_000].map(|rate| {
        let mut gpu = Headless::new(None).unwrap();
        let scene = open("plume", &[&format!("effect.plume.flame.rate={rate}")]);
        gpu.draw(&world_at(&scene, 2.0), SIZE).unwrap();
        let allocated = gpu.device().generate_allocator_report().unwrap().total_allocated_bytes;
        let stats = gpu.renderer().stats().unwrap();
        [allocated, stats.gpu_bytes, stats.alive].map(|count| count as f64)
    });
    let [allocated, counted] = [0, 1].map(|i| (many[i] - few[i]) / (many[2] - few[2]));
    println!("{allocated:.1} bytes a particle are allocated, and {counted:.1} counted");
    assert!(allocated <= 44.0, "{allocated} bytes a particle");
    assert_near(allocated, counted, 0.05, "allocated against counted");
}

#[test]
fn a_pool_of_several_pages_loses_no_particle() {
    let layer =
        "rate = 7e7; life = 0.05; size = 0.01; alpha = 0.01; shape = { kind = 'disc', radius = 1 }";
    let sketch = Sketch::new(layer).layer("axis = [0, 0, 1]").set("detail.budget = 8e6");
    let (mut gpu, mut world) = (gpu(), sketch.at(1.0));
    gpu.simulate(&world, SIZE).unwrap();
    world.seek(1.0 + 1.0 / 60.0).unwrap();
    let image = gpu.linear(&world);
    let stats = gpu.renderer().stats().unwrap();
    assert!(stats.pool_bytes > 128 << 20 && stats.budget_share == 1.0, "{stats:?}");
    assert_near(stats.alive as f64, 3.5e6, 2e-4, "alive");
    let each = 3.0 * 0.01 * std::f64::consts::PI / 12.0 * 0.32 * 0.32;
    assert_near(light(&image), 3.5e6 * each, 0.01, "light");
}

#[test]
fn a_4k_picture_has_no_seam() {
    // An even sheet of light over the whole picture, of particles from 1 to 200 pixels wide. Its
    // pyramid is too large for one binding.
    let layer =
        "burst = 20_000; shape = { kind = 'box', size = [9, 5, 0] }; alpha = 0.1; size = 0.4";
    let fine = "effect.test.fine = { burst = 1, size = 0.002, alpha = 0.001 }";
    let mut gpu = gpu();
    gpu.renderer().set_draw(Draw::Splat);
    let image = gpu.render_linear(&Sketch::new(layer).set(fine).at(0.1), [3840, 2160]).unwrap();
    let rows: Vec<_> = (0..2160).map(|y| light_within(&image, 1800..2000, y..y + 1)).collect();
    for (y, three) in rows.windows(3).enumerate() {
        assert_near(three[1], (three[0] + three[2]) / 2.0, 0.002, y);
        assert_near(three[1], rows[0], 0.3, y);
    }
}

#[test]
fn a_campfire_clears_little_and_submits_nothing_of_its_own() {
    let (mut gpu, mut world) = (gpu(), world_at(&open("campfire", &[]), 6.0));
    gpu.renderer().reset();
    for frame in 0..3 {
        world.seek(6.0 + f64::from(frame) / 60.0).unwrap();
        gpu.draw(&world, [1920, 1080]).unwrap();
        let stats = gpu.renderer().stats().unwrap();
        println!("{stats:?}");
        assert_eq!(stats.submissions, 0);
        assert!(frame == 0 || (1_000_000..=8_000_000).contains(&stats.cleared_bytes));
    }
}

#[test]
fn sums_that_could_stall_a_gpu_are_split_over_submissions() {
    // Each may streak, but they are too slow to.
    let dots = "{ burst = 900000, life = 1, size = 0.01, streak = 1, alpha = 1e-4, shape = { kind = 'sphere', radius = 1 } }";
    let one = Sketch::new("enabled = false").set(&format!("effect.test.first = {dots}"));
    let two = one.set(&format!("effect.test.second = {dots}"));
    let mut gpu = gpu();
    assert_eq!([&one, &two].map(|it| gpu.stats(&it.at(0.5)).submissions), [0, 1]);
    let [once, twice] = [one, two].map(|it| light(&gpu.linear(&it.at(0.5))));
    assert_near(twice, 2.0 * once, 0.01, "light");
}

#[test]
fn a_stream_on_many_pages_counts_once_against_the_limit() {
    let dots =
        Sketch::new("rate = 0; burst = 16e6; velocity = [0, 1, 0]; size = 0.009; streak = 0.3")
            .set("detail.budget = 32000000");
    dots.at(0.5).check_frame([1280, 720]).unwrap();
    let twice = dots.emitter("grid.count = [2, 1]").at(0.5).check_frame([1280, 720]);
    assert!(twice.unwrap_err().to_string().contains("the limit is 4e10"));
}
