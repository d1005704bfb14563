//! Fire in 2D. A torch swings past a row of crates, and each glows while it feels the heat.

use bevy::prelude::*;
use bevy_pyrelight::{Fire, FireHeat, FirePlugin};

/// Effects are in metres, and a 2D camera counts pixels.
const METRE: Vec3 = Vec3::splat(300.0);
const WOOD: Color = Color::srgb(0.3, 0.2, 0.12);

fn main() {
    App::new().add_plugins((DefaultPlugins, FirePlugin, scene)).run();
}

pub fn scene(app: &mut App) {
    app.add_systems(Startup, setup).add_systems(Update, (swing, glow));
}

#[derive(Component)]
struct Torch;

#[derive(Component)]
struct Crate;

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    let flame = (Fire::builtin("torch"), Transform::from_xyz(0.0, 50.0, 0.0).with_scale(METRE));
    commands.spawn((Torch, Sprite::from_color(WOOD, vec2(14.0, 100.0)), children![flame]));
    for x in [-240.0, -120.0, 0.0, 120.0, 240.0] {
        let sprite = Sprite::from_color(WOOD, Vec2::splat(60.0));
        commands.spawn((Crate, sprite, Transform::from_xyz(x, 60.0, -1.0)));
    }
}

fn swing(mut torch: Single<&mut Transform, With<Torch>>, time: Res<Time>) {
    torch.translation = vec3(260.0 * time.elapsed_secs().sin(), -110.0, 0.0);
}

fn glow(mut crates: Query<(&mut Sprite, &Transform), With<Crate>>, heat: FireHeat) {
    for (mut sprite, transform) in &mut crates {
        let level = heat.within(transform.translation, 30.0).map_or(0.0, |heat| heat.level);
        sprite.color = WOOD.mix(&Color::srgb(0.8, 0.2, 0.05), level);
    }
}
