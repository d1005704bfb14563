//! Adding actors to a [`Crowd`], moving them between squads, and removing them.

use super::{
    Actor, Crowd, Monster, Role, Squad, SquadId,
    body::Id,
    error::{Cause, CrowdError},
    leader::Leader,
    monster::MonsterState,
    random::Random,
    round::Follower,
    simulation::Simulation,
    spawn::check_cell,
    squad_state::SquadState,
    steering::Steering,
};
use crate::game::grid::Cell;

impl Crowd {
    /// Adds a leader and its followers. A follower or monster on its start is put beside them.
    ///
    /// # Errors
    /// If a cell is off the map, in a wall or cannot be reached from the start; if there are more
    /// followers than free cells within reach; or if a number is out of range.
    pub fn add_squad(&mut self, squad: &Squad) -> Result<SquadId, CrowdError> {
        let Simulation { board, squads, squads_added, seed, .. } = &mut self.state;
        board.prepare();
        let id = SquadId(*squads_added);
        let (actor, followers) = self.spawner.place_squad(squad, id, board)?;
        let mut leader = Leader::new(actor, squad, board.now);
        leader.replan(board.now, board, &mut self.router);
        let random = Random::new(*seed, actor as u64);
        squads.push(SquadState::new(id, leader, &followers, squad, random, board));
        *squads_added += 1;
        self.list_present();
        Ok(id)
    }

    /// Takes a squad out with all its members, and says whether there was one. Later squad members
    /// may get their actors' ids.
    pub fn remove_squad(&mut self, squad: SquadId) -> bool {
        let Ok(index) = self.find_squad(squad) else { return false };
        let squad = self.state.squads.remove(index);
        self.remove_actors(
            squad.followers.iter().map(|follower| follower.id).chain([squad.leader.id]),
        );
        true
    }

    /// Adds a follower to a squad, on the nearest free cell if `start` is taken, and returns its
    /// actor's id. It walks to its leader from there.
    ///
    /// # Errors
    /// If the squad is full; if `start` is off the map, in a wall or cut off from the leader; or if
    /// no cell is free.
    pub fn add_follower(&mut self, squad: SquadId, start: Cell) -> Result<u32, CrowdError> {
        let index = self.find_squad_with_room(squad)?;
        let (board, leader) = (&mut self.state.board, self.state.squads[index].leader.id);
        check_cell(&board.grid, "start", start, board.post(leader))?;
        board.prepare();
        let cell = self.spawner.free_cell(board, start)?;
        let step_time = board.bodies[leader].step_time;
        let id = board.add(Role::Follower, Some(squad), Some(leader), cell, step_time);
        self.join(id, index);
        Ok(id as u32)
    }

    /// Moves a follower to another squad. It keeps its id, and walks there at that squad's speed.
    ///
    /// # Errors
    /// If `actor` is no follower, or the squad is full.
    pub fn transfer_follower(&mut self, actor: u32, squad: SquadId) -> Result<(), CrowdError> {
        let old = self.squad_of_follower(actor).ok_or(Cause::NoSuchFollower(actor).of("actor"))?;
        if self.find_squad(squad)? != old {
            let new = self.find_squad_with_room(squad)?;
            self.leave(actor as Id, old);
            self.join(actor as Id, new);
        }
        Ok(())
    }

    /// Takes a follower out, and says whether there was one. The others close up. A later squad
    /// member may get its id.
    pub fn remove_follower(&mut self, actor: u32) -> bool {
        let Some(index) = self.squad_of_follower(actor) else { return false };
        self.leave(actor as Id, index);
        self.remove_actors([actor as Id]);
        true
    }

    /// Adds a monster, on the nearest free cell if its start is taken, and returns its actor's id.
    ///
    /// # Errors
    /// If a cell is off the map, in a wall or cannot be reached from the start; if no cell is free;
    /// or if a number is out of range.
    pub fn add_monster(&mut self, monster: &Monster) -> Result<u32, CrowdError> {
        let Simulation { board, monsters, seed, .. } = &mut self.state;
        board.prepare();
        let id = self.spawner.place_monster(monster, board)?;
        let index = monsters.partition_point(|monster| monster.id < id);
        let random = Random::new(*seed, id as u64);
        monsters.insert(index, MonsterState::new(id, monster, random, board.now));
        self.list_present();
        Ok(id as u32)
    }

    /// Takes a monster out, and says whether there was one. A later monster may get its id.
    pub fn remove_monster(&mut self, actor: u32) -> bool {
        let monsters = &mut self.state.monsters;
        let Ok(index) = monsters.binary_search_by_key(&(actor as Id), |monster| monster.id) else {
            return false;
        };
        monsters.remove(index);
        self.remove_actors([actor as Id]);
        true
    }

    /// How many cells lay between actors' starts and the places found for them, in all.
    pub(crate) fn cells_searched(&self) -> usize {
        self.spawner.passed
    }

    fn remove_actors(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.state.board.prepare();
        ids.into_iter().for_each(|id| self.state.board.remove(id));
        self.state.wake_squads();
        self.spawner.forget();
        self.list_present();
    }

    fn find_squad_with_room(&self, squad: SquadId) -> Result<usize, CrowdError> {
        let index = self.find_squad(squad)?;
        let count = self.state.squads[index].followers.len() as u32 + 1;
        if count > Squad::MAX_FOLLOWERS {
            return Err(Cause::TooManyFollowers(count).of("squad"));
        }
        Ok(index)
    }

    fn squad_of_follower(&self, actor: u32) -> Option<usize> {
        let &Actor { role: Role::Follower, squad: Some(squad), .. } = self.actor(actor)? else {
            return None;
        };
        self.find_squad(squad).ok()
    }

    fn leave(&mut self, id: Id, index: usize) {
        let (board, squad) = (&mut self.state.board, &mut self.state.squads[index]);
        board.prepare();
        board.set_claim(id, None);
        squad.followers.retain(|follower| follower.id != id);
        squad.regroup(board);
    }

    fn join(&mut self, id: Id, index: usize) {
        let (board, squad) = (&mut self.state.board, &mut self.state.squads[index]);
        let (leader, step_time) = (squad.leader.id, board.bodies[squad.leader.id].step_time);
        board.actors[id].squad = Some(squad.id);
        (board.bodies[id].leader, board.bodies[id].step_time) = (leader, step_time);
        if squad.steering == Steering::Off && board.bodies[id].drift != [0.0; 2] {
            squad.steering = Steering::Ending;
        }
        squad.followers.push(Follower { awake: true, ..Follower::new(id) });
        squad.regroup(board);
        self.spawner.forget();
        self.list_present();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::grid::Grid;

    #[test]
    fn a_horde_on_one_start_searches_in_proportion_to_its_size() {
        let work = |count| {
            let mut crowd = Crowd::new(Grid::new(120, 120).unwrap(), 1, 4.0);
            for _ in 0..count {
                crowd.add_monster(&Monster::new(Cell::new(60, 60))).unwrap();
            }
            (0..40).for_each(|_| crowd.tick());
            crowd.spawner.explored + crowd.router.expanded
        };
        let (few, many) = (work(300), work(3000));
        assert!(many < 15 * few, "{few} cells, then {many}");
    }
}
