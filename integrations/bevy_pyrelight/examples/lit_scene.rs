//! A campfire that lights a ring of stones, and a wisp that circles it. The wisp's effect is
//! `assets/wisp.fire.toml`, and reloads when you save it.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::{post_process::bloom::Bloom, prelude::*};
use bevy_pyrelight::{Fire, FirePlugin};

fn main() {
    App::new().add_plugins((DefaultPlugins, FirePlugin, scene)).run();
}

pub fn scene(app: &mut App) {
    app.add_systems(Startup, (light, build_camp, light_fires)).add_systems(Update, circle);
}

#[derive(Component)]
struct Circling;

fn light(mut commands: Commands) {
    let night = Color::srgb(0.03, 0.045, 0.09);
    commands.spawn((
        Camera3d::default(),
        Camera { clear_color: night.into(), ..default() },
        Transform::from_xyz(0.0, 1.15, 3.0).looking_at(vec3(0.0, 0.55, 0.0), Vec3::Y),
        Bloom::NATURAL,
        AmbientLight { color: Color::srgb(0.5, 0.6, 1.0), brightness: 25.0, ..default() },
        DistanceFog {
            color: night,
            falloff: FogFalloff::Linear { start: 3.5, end: 10.0 },
            ..default()
        },
    ));
    commands.spawn((
        DirectionalLight { color: Color::srgb(0.6, 0.7, 1.0), illuminance: 120.0, ..default() },
        Transform::from_xyz(-2.0, 3.0, -1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn build_camp(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let [earth, stone, wood] =
        [[0.55, 0.5, 0.4], [0.65, 0.65, 0.65], [0.22, 0.14, 0.09]].map(|rgb| {
            let base_color = Color::srgb_from_array(rgb);
            materials.add(StandardMaterial { base_color, perceptual_roughness: 1.0, ..default() })
        });
    let mut place = |mesh: &Handle<Mesh>, material: &Handle<StandardMaterial>, at: Transform| {
        commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), at));
    };
    let round =
        |index: u8, count: u8| Quat::from_rotation_y(TAU * f32::from(index) / f32::from(count));
    place(&meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(20.0))), &earth, default());

    let pebble = Sphere::new(0.1).mesh().uv(6, 5).with_duplicated_vertices();
    let pebble = meshes.add(pebble.with_computed_flat_normals());
    for index in 0..15 {
        let at = Transform::from_translation(round(index, 15) * vec3(0.5, 0.03, 0.0));
        place(&pebble, &stone, at.with_rotation(Quat::from_scaled_axis(Vec3::splat(index.into()))));
    }
    let log = meshes.add(Cylinder::new(0.04, 0.42));
    for index in 0..5 {
        let at = Transform::from_translation(round(index, 5) * vec3(0.18, 0.08, 0.0));
        place(
            &log,
            &wood,
            at.with_rotation(round(index, 5) * Quat::from_rotation_z(FRAC_PI_2 - 0.3)),
        );
    }
    let pillar = meshes.add(Cuboid::new(0.25, 1.5, 0.45));
    for index in 0..7 {
        let at = Transform::from_translation(round(index, 12) * vec3(1.9, 0.6, 0.0));
        place(&pillar, &stone, at.with_rotation(round(index, 12)));
    }
}

fn light_fires(mut commands: Commands, assets: Res<AssetServer>) {
    let campfire = Fire { shadows: true, ..Fire::builtin("campfire") };
    commands.spawn((campfire, Transform::from_xyz(0.0, 0.08, 0.0)));
    let wisp = (Fire::new(assets.load("wisp.fire.toml")), Transform::from_xyz(1.15, 0.6, 0.0));
    commands.spawn((Circling, Transform::default(), Visibility::default(), children![wisp]));
}

fn circle(mut pivot: Single<&mut Transform, With<Circling>>, time: Res<Time>) {
    pivot.rotation = Quat::from_rotation_y(0.9 * time.elapsed_secs());
}
