//! The rules. They need no window and no GPU.

use std::{error::Error, sync::Arc};

use glam::{DVec2, DVec3};
use pyrelight::{
    Atlas, Emitter, FireId, Image, Scene, Source, Sprite, World,
    effect::Effect,
    grid::Cell,
    squad::{Actor, Monster, Role},
};

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

pub const TICK: f64 = 1.0 / 60.0;
const SPEED: f64 = 4.0;
/// The ticks that a bomb flies, and those between monsters.
const FLIGHT: u32 = 40;
const MONSTER_TICKS: u32 = 150;
/// Each gem in turn wins a follower.
const GEMS: [[f64; 2]; 4] = [[6.0, 0.0], [-4.0, 6.0], [-9.0, -5.0], [5.0, -8.0]];

pub struct Game {
    pub world: World,
    pub ticks: u32,
    pub gems: usize,
    pub slain: usize,
    aim: DVec2,
    torch: Arc<Effect>,
    /// A thrown fire, where it left the hand, which way, and when.
    bomb: Option<(FireId, DVec2, DVec2, u32)>,
}

impl Game {
    pub fn new() -> Result<Self> {
        let scene = Scene::parse(&Source::new("meadow", include_str!("meadow.toml")), &[])?;
        let (mut world, mut atlas) = (World::new(&scene)?, Atlas::new(24.0)?);
        atlas.insert("gem", [gem(6)?, gem(4)?, gem(2)?, gem(4)?])?;
        world.set_atlas(atlas);
        let torch = Effect::builtin("torch")?;
        Ok(Self { world, ticks: 0, gems: 0, slain: 0, aim: DVec2::X, torch, bomb: None })
    }

    /// Plays one tick. `held` tells whether `left`, `right`, `up`, `down` or `throw` is held.
    pub fn tick(&mut self, held: impl Fn(&str) -> bool) -> Result {
        let axis = |less, more| f64::from(held(more)) - f64::from(held(less));
        let stick = DVec2::new(axis("left", "right"), axis("up", "down")).normalize_or_zero();
        let (here, step) = (place(&self.actors(Role::Leader)[0]), stick * SPEED * TICK);
        self.aim = stick.normalize_or(self.aim);
        // A step off the map is refused, so slide along its edge.
        for step in [step, step.with_y(0.0), step.with_x(0.0)] {
            if self.world.steer_leader(0, (here + step).into()).is_ok() {
                break;
            }
        }
        if held("throw") && self.bomb.is_none() {
            let mut fire = Emitter::new(self.torch.clone(), [here.x, 1.0, here.y]);
            fire.scale = 4.0;
            self.bomb = Some((self.world.fires_mut().spawn(fire)?, here, self.aim, self.ticks));
        }
        self.ticks += 1;
        self.world.seek(f64::from(self.ticks) * TICK)?;
        self.fly_bomb()?;
        self.run_monsters(here)?;
        self.show_gem(here)
    }

    pub fn actors(&self, role: Role) -> Vec<Actor> {
        let all = self.world.crowd().into_iter().flat_map(|crowd| crowd.actors());
        all.filter(|actor| actor.role == role).copied().collect()
    }

    fn fly_bomb(&mut self) -> Result {
        let Some((id, from, aim, thrown)) = self.bomb else { return Ok(()) };
        let along = f64::from(self.ticks - thrown) / f64::from(FLIGHT);
        let (at, height) = (from + 7.0 * along * aim, (1.0 - along) * (1.0 + 8.0 * along));
        self.world.fires_mut().move_to(id, DVec3::new(at.x, height, at.y).into())?;
        if along < 1.0 {
            return Ok(());
        }
        self.bomb = None;
        self.world.fires_mut().stop(id)?;
        self.world.fires_mut().remove_finished();
        // It may have landed off the map.
        self.world.ignite(cell(at)).ok();
        self.slay(|monster| place(monster).distance(at) < 2.5)
    }

    fn run_monsters(&mut self, leader: DVec2) -> Result {
        if self.ticks.is_multiple_of(MONSTER_TICKS) {
            let start = leader + 13.0 * DVec2::from_angle(f64::from(self.ticks));
            let mut monster = Monster::new(cell(start));
            (monster.speed, monster.sight) = (2.5, 30.0);
            self.world.edit_crowd(|crowd| crowd.add_monster(&monster).ok())?;
        }
        // A monster that reaches the party carries a follower off.
        let monsters = self.actors(Role::Monster);
        let caught = self.actors(Role::Follower).into_iter().find_map(|follower| {
            let monster = monsters.iter().find(|it| place(it).distance(place(&follower)) < 1.2)?;
            Some((monster.id, follower.id))
        });
        if let Some((monster, follower)) = caught {
            self.world
                .edit_crowd(|it| (it.remove_monster(monster), it.remove_follower(follower)))?;
        }
        let (fire, now) = (self.world.wildfire().ok_or("no fuel")?.clone(), self.world.time());
        self.slay(|monster| fire.burn(monster.cell).is_some_and(|burn| burn.out > now))
    }

    fn slay(&mut self, is_hit: impl Fn(&Actor) -> bool) -> Result {
        for monster in self.actors(Role::Monster).into_iter().filter(is_hit) {
            self.slain += usize::from(self.world.edit_crowd(|it| it.remove_monster(monster.id))?);
        }
        Ok(())
    }

    fn show_gem(&mut self, leader: DVec2) -> Result {
        let [x, z] = GEMS[self.gems % GEMS.len()];
        if leader.distance([x, z].into()) < 1.0 {
            self.gems += 1;
            let squad = self.actors(Role::Leader)[0].squad.ok_or("no squad")?;
            self.world.edit_crowd(|crowd| crowd.add_follower(squad, cell(leader)).ok())?;
        }
        let mut gem = Sprite::new("gem", [x, 0.2 + 0.1 * (3.0 * self.world.time()).sin(), z]);
        gem.frame = self.ticks / 10;
        Ok(self.world.set_sprites([gem])?)
    }
}

fn place(actor: &Actor) -> DVec2 {
    actor.position_f64.into()
}

fn cell(at: DVec2) -> Cell {
    Cell::new(at.x.round() as i32, at.y.round() as i32)
}

/// One frame of a spinning diamond. An alpha of 254 glows.
fn gem(half_width: i32) -> pyrelight::Result<Image> {
    let texels = (-8..=8).flat_map(|y| (-6..=6).map(move |x| (x, y)));
    let color = |(x, y): (i32, i32)| match 8 * x.abs() + half_width * y.abs() <= 8 * half_width {
        true => [30, if (x < 0) == (y < 0) { 210 } else { 140 }, 230, 254],
        false => [0; 4],
    };
    Image::new(13, 17, texels.map(color).collect())
}
