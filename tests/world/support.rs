use pyrelight::{
    Scene, Source, World,
    spread::Burn,
    squad::{Actor, Role},
};

pub const MEADOW: &str =
    "[map]\nsize = [80, 80]\nfill = 'G'\nlegend.G.fuel = { spread = 1.0, burn = 3.0 }\n";

pub fn world(tables: &[&str]) -> World {
    let source = Source::new("test", format!("format = 1\n{}", tables.join("\n")));
    World::new(&Scene::parse(&source, &[]).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

pub fn at(world: &mut World, time: f64) -> &mut World {
    world.seek(time).unwrap();
    world
}

pub fn actors(world: &World) -> Vec<Actor> {
    world.crowd().unwrap().actors().to_vec()
}

pub fn first(world: &World, role: Role) -> Actor {
    actors(world).into_iter().find(|actor| actor.role == role).unwrap()
}

pub fn burns(world: &World) -> Vec<Burn> {
    world.wildfire().unwrap().burns().collect()
}

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
