use bevy::prelude::*;
use bevy_pyrelight::{Fire, FirePlugin};

fn main() {
    App::new().add_plugins((DefaultPlugins, FirePlugin)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.8, 3.0)));
    commands.spawn((Fire::builtin("campfire"), Transform::from_xyz(0.0, 0.0, 0.0)));
}
