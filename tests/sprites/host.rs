//! A host's own art, sprites and crowd.

use pyrelight::{
    Atlas, Image, Sprite, World,
    grid::{Cell, Grid},
    squad::{Crowd, Squad},
};

use crate::support::*;

const SIZE: [u32; 2] = [160, 120];
const VIEW: &str = "[camera]\nposition = [0, 1, 20]\ntarget = [0, 1, 0]\northo = 6\n";

/// A square metre, whose halves have these colours.
fn square(halves: [[u8; 3]; 2]) -> Image {
    let texels = (0..64).map(|n| halves[n % 8 / 4]).map(|[r, g, b]| [r, g, b, 255]);
    Image::new(8, 8, texels.collect()).unwrap()
}

fn with_art(mut world: World) -> World {
    let [red, green, blue] = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
    let mut atlas = Atlas::new(8.0).unwrap();
    atlas.insert("Flag", [square([red, green]), square([blue, blue])]).unwrap();
    atlas.insert("leader", [square([[255; 3]; 2])]).unwrap();
    world.set_atlas(atlas);
    world
}

/// The colours half a metre up, at each x.
fn seen<const N: usize>(world: &World, places: [f64; N]) -> [[f32; 3]; N] {
    let (image, camera) = (linear(world, SIZE), world.camera(SIZE));
    places.map(|x| {
        let [column, row] = camera.project([x, 0.5, 0.0]).unwrap();
        let [r, g, b, _] = at(&image, column as u32, row as u32);
        [r, g, b].map(|channel| (channel * 100.0).round() / 100.0)
    })
}

#[test]
fn sprites_are_placed_moved_animated_and_mirrored() {
    let [red, green, blue, none] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
    let mut world = with_art(world(&[UNLIT, VIEW], &[]));
    let mut flag = Sprite::new("flag", [-2.0, 0.0, 0.0]);
    world.set_sprites([flag.clone()]).unwrap();
    assert_eq!(seen(&world, [-2.25, -1.75, 1.25]), [red, green, none]);

    (flag.position[0], flag.mirrored, flag.scale, flag.frame) = (2.0, true, 2.0, 2);
    world.set_sprites([flag.clone()]).unwrap();
    assert_eq!(seen(&world, [-2.25, 1.25, 2.75]), [none, green, red]);

    flag.frame = 3;
    world.set_sprites([flag.clone()]).unwrap();
    let unknown = world.set_sprites([Sprite::new("flog", [0.0; 3])]).unwrap_err();
    assert!(unknown.to_string().contains("flog"));
    assert!(world.set_sprites([Sprite::new("flag", [f64::NAN; 3])]).is_err());
    assert_eq!(seen(&world, [1.25]), [blue]);
}

#[test]
fn fire_lights_the_hosts_sprites_and_its_crowd() {
    let mut crowd = Crowd::new(Grid::new(4, 1).unwrap(), 0, 60.0);
    let mut squad = Squad::new(Cell::new(2, 0));
    squad.followers = 0;
    crowd.add_squad(&squad).unwrap();
    let reds = |fire: &str| {
        let mut world = with_art(world(&[DARK, VIEW, fire], &[]));
        world.set_sprites([Sprite::new("leader", [-2.0, 0.0, 0.0])]).unwrap();
        world.set_actors(crowd.actors());
        seen(&world, [-2.0, 2.0]).map(|color| color[0])
    };
    assert_eq!(reds(""), [0.0; 2]);
    let ([near, far], [far_too, near_too]) = [-1.0, 1.0].map(|x| reds(&lamp([x, 1.5, 1.0]))).into();
    assert!(near > 2.0 * far && near_too > 2.0 * far_too, "{near} {far} {near_too} {far_too}");
}

#[test]
fn bad_art_is_refused() {
    assert!(Atlas::new(0.0).is_err() && Atlas::new(f32::NAN).is_err());
    let said =
        |frames: Vec<Image>| Atlas::new(8.0).unwrap().insert("x", frames).unwrap_err().to_string();
    assert!(said(vec![]).contains("no frame"));
    let dot = Image::new(1, 1, vec![[0; 4]]).unwrap();
    assert!(said(vec![dot, square([[0; 3]; 2])]).contains("different sizes"));
}

#[test]
fn overlays_find_followers_after_others_have_left() {
    let party = "[[squad]]\nstart = [0, 0]\nfollowers = 2\nfollower_starts = [[-5, 3], [5, 3]]\n";
    let drawn = |others: &str| {
        let tables = ["map.size = [60, 60]", others, party, UNLIT, &from_above([0.0; 2], 12.0)];
        let mut world = world(&tables, &[]);
        world.seek(0.0).unwrap();
        let first = world.crowd().unwrap().squads().next().unwrap();
        world.edit_crowd(|crowd| others.is_empty() || crowd.remove_squad(first)).unwrap();
        // Actors that look alike, whatever their ids.
        let mut atlas = Atlas::new(64.0).unwrap();
        for role in ["leader", "follower"] {
            atlas.insert(role, [square([[0; 3]; 2])]).unwrap();
        }
        world.set_atlas(atlas);
        world.seek(0.1).unwrap();
        let plain = total_red(&linear(&world, SIZE));
        world.set_overlays(true);
        total_red(&linear(&world, SIZE)) - plain
    };
    let (alone, after) = (drawn(""), drawn("[[squad]]\nstart = [25, 25]\nfollowers = 3\n"));
    assert!(alone.abs() > 1.0 && (after / alone - 1.0).abs() < 0.01, "{alone}, {after}");
}
