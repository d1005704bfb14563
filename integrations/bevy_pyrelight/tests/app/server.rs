//! Fires burn and give heat without a renderer.

use std::time::Duration;

use bevy::{ecs::system::RunSystemOnce, prelude::*, time::TimeUpdateStrategy};
use bevy_pyrelight::{BurntOut, Fire, FireHeat, FirePlugin, Heat};

pub fn server() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, FirePlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));
    app
}

pub fn heat(app: &mut App, point: Vec3) -> Option<Heat> {
    app.world_mut().run_system_once(move |heat: FireHeat| heat.at(point)).unwrap()
}

#[test]
fn heat_names_the_entity() {
    let mut app = server();
    let [_, far] = [0.0, 20.0].map(|x| {
        app.world_mut().spawn((Fire::builtin("campfire"), Transform::from_xyz(x, 0.0, 0.0))).id()
    });
    (0..5).for_each(|_| app.update());
    let [inside, beside] = [20.0, 20.8].map(|x| heat(&mut app, vec3(x, 0.2, 0.0)).unwrap());
    assert_eq!((inside.entity, inside.in_flame, beside.in_flame), (far, true, false));
    assert!(beside.level < 0.5 && beside.distance > 0.2, "{beside:?}");
    assert_eq!(heat(&mut app, vec3(10.0, 0.2, 0.0)), None);
}

#[test]
fn an_explosion_burns_out_once() {
    #[derive(Resource, Default)]
    struct Ended(Vec<Entity>);

    let mut app = server();
    app.init_resource::<Ended>();
    app.add_observer(|out: On<BurntOut>, mut ended: ResMut<Ended>| ended.0.push(out.entity));
    let [explosion, _] =
        ["explosion", "torch"].map(|name| app.world_mut().spawn(Fire::builtin(name)).id());
    (0..3).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Ended>().0, []);
    (0..200).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Ended>().0, [explosion]);
}
