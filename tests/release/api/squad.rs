//! The `squad` module.

use pyrelight::{
    grid::{Cell, Grid},
    squad::{Actor, Crowd, CrowdError, Fire, Monster, Role, Slot, Squad, SquadId, Strategy, Walk},
};

implements!(SquadId {
    Clone, Copy, std::fmt::Debug, PartialEq, Eq, std::hash::Hash, PartialOrd, Ord, ThreadSafe,
    PanicSafe,
});
functions!(<SquadId> {
    const fn index(it: SquadId) -> usize;
});

implements!(Role {
    Clone, Copy, std::fmt::Debug, PartialEq, Eq, std::hash::Hash, ThreadSafe, PanicSafe,
});
variants!(Role { Leader, Follower, Monster });
functions!(<Role> {
    const fn name(it: Role) -> &'static str;
});

implements!(Actor { Clone, Copy, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Actor {
    id: u32, role: Role, cell: Cell, position: [f32; 2], facing: [f32; 2], moving: bool,
    walked: f32, squad: Option<SquadId>,
});
const _: f32 = Actor::WALKED_WRAP;

implements!(Slot { Clone, std::fmt::Debug, PartialEq, Eq, ThreadSafe, PanicSafe });
fields!(Slot { cell: Cell, weight: u32, actors: Vec<u32> });

implements!(Strategy {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, std::hash::Hash, ThreadSafe, PanicSafe,
});
variants!(Strategy { Leader, Lag, LeastUsed, Preferred, Optimal });
const _: &[Strategy] = Strategy::ALL;
functions!(<Strategy> {
    const fn name(it: Strategy) -> &'static str;
});

implements!(Walk {
    Clone, Copy, std::fmt::Debug, Default, PartialEq, Eq, std::hash::Hash, ThreadSafe, PanicSafe,
});
variants!(Walk { Shortest, Diagonal });

implements!(Squad { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Squad {
    start: Cell, followers: u32, follower_starts: Vec<Cell>, strategy: Strategy, walk: Walk,
    route: Vec<Cell>, repeat: bool, speed: f32, pause: f32, follow_range: f32,
});
const _: u32 = Squad::MAX_FOLLOWERS;
functions!(<Squad> {
    fn new(start: Cell) -> Squad;
});

implements!(Monster { Clone, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Monster { start: Cell, patrol: Vec<Cell>, speed: f32, sight: f32 });
functions!(<Monster> {
    fn new(start: Cell) -> Monster;
});

implements!(Fire { Clone, Copy, std::fmt::Debug, PartialEq, ThreadSafe, PanicSafe });
fields!(Fire { position: [f32; 2], radius: f32, hazard: f32 });
functions!(<Fire> {
    const fn new(x: f32, y: f32, radius: f32) -> Fire;
    const fn hazard(it: Fire, radius: f32) -> Fire;
});

implements!(Crowd { Clone, std::fmt::Debug, ThreadSafe, PanicSafe });
functions!(<Crowd> {
    fn new(grid: Grid, seed: u64, tick_rate: f64) -> Crowd;
    fn add_squad(it: &mut Crowd, squad: &Squad) -> Result<SquadId, CrowdError>;
    fn add_monster(it: &mut Crowd, monster: &Monster) -> Result<u32, CrowdError>;
    fn remove_monster(it: &mut Crowd, actor: u32) -> bool;
    fn squads(it: &Crowd) -> impl ExactSizeIterator<Item = SquadId> + use<>;
    fn send_leader(it: &mut Crowd, squad: SquadId, goal: Cell) -> Result<(), CrowdError>;
    fn strategy(it: &Crowd, squad: SquadId) -> Option<Strategy>;
    fn set_strategy(it: &mut Crowd, squad: SquadId, strategy: Strategy);
    fn set_open(it: &mut Crowd, cell: Cell, open: bool) -> bool;
    fn grid(it: &Crowd) -> &Grid;
    fn set_fires(it: &mut Crowd, fires: &[Fire]);
    fn tick(it: &mut Crowd);
    fn ticks(it: &Crowd) -> u64;
    fn actors(it: &Crowd) -> &[Actor];
    fn actor(it: &Crowd, id: u32) -> Option<&Actor>;
    fn leader(it: &Crowd, squad: SquadId) -> Option<&Actor>;
    fn path(it: &Crowd, actor: u32) -> &[Cell];
    fn slots(it: &Crowd, squad: SquadId) -> Vec<Slot>;
});

implements!(CrowdError {
    Clone, std::fmt::Debug, PartialEq, std::error::Error, ThreadSafe, PanicSafe,
});
functions!(<CrowdError> {
    fn field(it: &CrowdError) -> &'static str;
    fn cell(it: &CrowdError) -> Option<Cell>;
});
