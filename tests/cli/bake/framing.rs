use pyrelight::Image;

use crate::support::Folder;

const SIDE: usize = 96;

/// The share of a cell that the middle 98 % of the alpha spans, along its longer axis.
fn span(sheet: &Image) -> f64 {
    let width = sheet.width() as usize;
    let along = |place: &dyn Fn(usize) -> usize| {
        let mut sums = [0.0; SIDE];
        for (index, pixel) in sheet.pixels().iter().enumerate() {
            sums[place(index) % SIDE] += f64::from(pixel[3]);
        }
        let (total, mut so_far) = (sums.iter().sum::<f64>(), 0.0);
        let inside = sums.iter().filter(|&sum| {
            so_far += sum;
            so_far > 0.01 * total && so_far - sum < 0.99 * total
        });
        inside.count() as f64 / SIDE as f64
    };
    along(&|index| index % width).max(along(&|index| index / width))
}

/// The greatest alpha in the padding of two pixels, and in the pixels next to it.
fn rim(sheet: &Image) -> u8 {
    let (width, is_rim) =
        (sheet.width() as usize, |at: usize| !(3..SIDE - 3).contains(&(at % SIDE)));
    let pixels = sheet.pixels().iter().enumerate();
    let rim = pixels.filter(|(index, _)| is_rim(index % width) || is_rim(index / width));
    rim.map(|(_, pixel)| pixel[3]).max().unwrap()
}

/// Bakes a built-in scene, checks its framing, and returns the share of the sheet that it covers.
fn framed(name: &str, options: &str) -> f64 {
    let folder = Folder::new();
    folder.ok(&format!("bake {name} -o f.png --size {SIDE}x{SIDE} --grid 4x3 {options}"));
    let sheet = folder.image("f.png");
    let covered = sheet.pixels().iter().filter(|pixel| f32::from(pixel[3]) > 0.05 * 255.0).count();
    let (span, covered) = (span(&sheet), covered as f64 / sheet.pixels().len() as f64);
    println!("{name}: spans {span:.2}, covers {covered:.3}");
    assert!(span >= 0.7 && rim(&sheet) == 0, "{name}: spans {span}, rim {}", rim(&sheet));
    covered
}

#[test]
fn a_campfire_and_an_explosion_fill_their_sheets() {
    for name in ["campfire", "explosion"] {
        assert!(framed(name, "--set detail.budget=20000") >= 0.18, "{name}");
    }
}

#[test]
#[ignore = "bakes every single fire with all its particles, which takes minutes without a GPU"]
fn every_built_in_fire_fills_its_cells() {
    let names = "campfire explosion candle torch bonfire flamethrower burner oil-fire plume paper \
                 pixel-art toon";
    names.split(' ').for_each(|name| _ = framed(name, ""));
}

#[test]
fn far_sparks_do_not_shrink_the_flame_and_a_narrow_cell_is_offered() {
    let folder = Folder::new();
    let sparks =
        "--set effect.fire.sparks={rate=30,size=0.02,alpha=3,speed=5,shape={kind='sphere'}}";
    let [alone, among_sparks] = ["", sparks].map(|extra| {
        let thin = "--set effect.fire.flame.life=2 --set effect.fire.flame.turbulence=false";
        let line = format!("bake fire.toml -o f.png --size 64x64 --grid 2x1 {thin} {extra}");
        folder.ok(&line).says("`--size 32x64` would hold");
        folder.json("f.json")["meta"]["metresPerPixel"].as_f64().unwrap()
    });
    assert!(among_sparks < 1.15 * alone, "{among_sparks} against {alone}");
}
