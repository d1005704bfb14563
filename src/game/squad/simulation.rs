//! The whole state of a crowd, and one tick of it.

use super::{
    board::Board, monster::MonsterState, routing::Router, squad_state::SquadState, traffic,
};

#[derive(Clone)]
pub struct Simulation {
    pub board: Board,
    /// In order of id, as are `monsters`.
    pub squads: Vec<SquadState>,
    pub monsters: Vec<MonsterState>,
    /// How many squads were ever added.
    pub squads_added: u32,
    pub seed: u64,
    /// Whether walls or hazards have changed since paths were planned.
    pub stale: bool,
}

impl Simulation {
    pub fn tick(&mut self, router: &mut Router) {
        let Self { board, squads, monsters, .. } = self;
        board.prepare();
        router.cycle.clear();
        router.cycle.reserve(board.actors.len());
        if std::mem::take(&mut self.stale) {
            for squad in squads.iter_mut() {
                squad.leader.replan(board.now, board, router);
                squad.wake(board.now);
            }
            monsters.iter_mut().for_each(MonsterState::forget_path);
        }
        board.set_tick(board.tick + 1);
        let mut active = std::mem::take(&mut router.active);
        active.clear();
        active.reserve(squads.len());
        active.extend((0..squads.len()).filter(|&index| squads[index].is_active(board)));
        active.iter().for_each(|&index| squads[index].begin_tick(board, router));
        traffic::reserve_steps(&active, squads, board, router);
        squads.iter_mut().for_each(|squad| squad.update(board, router));
        monsters.iter_mut().for_each(|monster| monster.update(board, router));
        for &index in &active {
            let SquadState { steering, leader, followers, .. } = &mut squads[index];
            steering.drift(leader.id, followers, board, router);
        }
        router.active = active;
        board.animate();
    }

    /// Makes every squad look again, because cells have come free.
    pub fn wake_squads(&mut self) {
        self.squads.iter_mut().for_each(|squad| squad.wake(self.board.now));
    }
}
