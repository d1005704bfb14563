//! Colliders and burning meshes.

use bevy::{
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};
use bevy_pyrelight::{Fire, FireCollider, FireEffect, pyrelight::effect::Effect};

use crate::{
    game::{Game, assert_one_error, play},
    picture::assert_near,
    server::{heat, server},
};

#[test]
fn a_collider_stops_a_jet_until_it_moves_or_goes() {
    play(|game| {
        let jet = "format = 1
            [effect.jet.flame]
            rate = 500
            life = 0.5
            velocity = [6, 0, 0]
            size = 0.2
            alpha = 0.02
            collide = 'die'";
        let jet = game.world().add_asset(FireEffect(Effect::from_toml(jet).unwrap()));
        let camera = game.camera();
        game.spawn((Fire::new(jet), Transform::from_xyz(-1.5, 0.0, 0.0)));
        let passes = |game: &mut Game| {
            game.run(0.6);
            let [left, right] = game.picture(camera).halves();
            assert!(left > 1.0);
            right > 0.0
        };
        let cube = Mesh3d(game.world().add_asset::<Mesh>(Cuboid::from_length(1.0)));
        let in_the_way = Transform::from_xyz(-0.3, 0.3, 0.0);
        let wall = game.spawn((in_the_way, cube));
        assert!(passes(game));
        for collider in [FireCollider::Cuboid(Vec3::ONE), FireCollider::Mesh] {
            game.insert(wall, (collider, in_the_way));
            assert!(!passes(game), "{collider:?}");
            game.insert(wall, in_the_way.with_translation(Vec3::Y));
            assert!(passes(game), "{collider:?}, moved");
            game.insert(wall, in_the_way.with_scale(Vec3::splat(0.2)));
            assert!(passes(game), "{collider:?}, shrunk");
            game.insert(wall, in_the_way.with_scale(vec3(1.0, 0.2, 1.0)));
            assert!(passes(game), "{collider:?}, flattened");
        }
        game.insert(wall, in_the_way);
        assert!(!passes(game));
        game.world().despawn(wall);
        assert!(passes(game));
    });
}

#[test]
fn flames_follow_a_skinned_mesh() {
    play(|game| {
        let mut mesh = Mesh::from(Cuboid::from_length(0.4));
        let count = mesh.count_vertices();
        let joints = VertexAttributeValues::Uint16x4(vec![[1, 0, 0, 0]; count]);
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints);
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0_f32, 0.0, 0.0, 0.0]; count]);
        let bind_poses = vec![Mat4::IDENTITY, Mat4::from_translation(Vec3::X * -0.5)];
        let inverse_bindposes = game.world().add_asset::<SkinnedMeshInverseBindposes>(bind_poses);
        let joints = [0.0, -0.5].map(|x| game.spawn(Transform::from_xyz(x, 0.0, 0.0)));
        let (mesh, camera) = (Mesh3d(game.world().add_asset::<Mesh>(mesh)), game.camera());
        // As in Bevy, the joints alone place a skinned mesh.
        let ignored = Transform::from_xyz(0.5, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
        let skin = SkinnedMesh { inverse_bindposes, joints: joints.into() };
        let burning = game.spawn((Fire::on_mesh(), mesh, skin, ignored));
        game.run(0.5);
        assert_near(game.picture(camera).centre(), 16.0, 0.1);
        game.insert(joints[1], Transform::from_xyz(1.5, 0.0, 0.0));
        game.run(0.8);
        assert_near(game.picture(camera).centre(), 48.0, 0.05);
        // Its smoke outlasts the pause between tests.
        game.world().despawn(burning);
        game.world().despawn(camera);
        game.run(8.0);
    });
}

#[test]
fn a_stretched_mesh_burns_along_its_length() {
    let mut app = server();
    app.init_asset::<Mesh>();
    let cube = Mesh3d(app.world_mut().add_asset::<Mesh>(Cuboid::from_length(1.0)));
    app.world_mut().spawn((Fire::on_mesh(), cube, Transform::from_scale(vec3(4.0, 0.2, 0.2))));
    (0..10).for_each(|_| app.update());
    let mut distance = |x, z| heat(&mut app, vec3(x, 0.3, z)).map_or(f32::MAX, |it| it.distance);
    let (along, beside) = ([-1.9, 0.0, 1.9].map(|x| distance(x, 0.0)), distance(0.0, 1.9));
    assert!(along.iter().all(|&it| it < 0.05) && beside > 1.5, "{along:?}, {beside}");
}

#[test]
fn a_mesh_that_cannot_burn_is_one_error() {
    play(|game| {
        game.spawn(Fire::on_mesh());
        game.run(0.3);
        assert_one_error(&["no Mesh3d"]);
        game.spawn(FireCollider::Sphere(-1.0));
        game.run(0.3);
        assert_one_error(&["FireCollider", "`radius` is -1"]);
    });
}
