//! Checks that a loaded state keeps every invariant that a tick relies on.

use std::collections::{HashMap, HashSet};

use super::{
    Actor, Danger, Role, SquadId, Strategy,
    assign::MAX,
    board::Board,
    body::{Body, Id, Intent},
    geometry::{Point, cell_at, centre, distance, moves_apart},
    leader::Mode,
    monster::{MAX_SIGHT, MonsterState},
    motion::Span,
    round::Round,
    simulation::Simulation,
    spawn::MAX_SPEED,
    squad_state::{Rules, SquadState},
    steering::Steering,
};
use crate::game::grid::{Cell, MAX_SIDE};

/// Beyond this many seconds, adding the shortest step to a time would soon not change it.
const LATEST: f64 = 1e11;

type Check = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub fn validate(state: &Simulation) -> Check {
    let Simulation { board, squads, monsters, .. } = state;
    require(board.now <= LATEST && board.tick < 1 << 62, "its time is out of range")?;
    require(board.fires.is_valid(), "a fire is out of range")?;
    let is_mark = |(&cell, &danger)| board.grid.contains(cell) && danger != Danger::None;
    require(board.danger.marks.iter().all(is_mark), "a cell in danger is off the map")?;
    require(board.actors.len() == board.bodies.len(), "its lists of actors differ in length")?;
    (0..board.actors.len()).try_for_each(|id| check_actor(id, board))?;
    check_members(state)?;
    check_cells(board)?;
    squads.iter().try_for_each(|squad| check_squad(squad, board))?;
    monsters.iter().try_for_each(|monster| check_monster(monster, board))
}

/// Whether a tick that waits for `time` has a bounded way to catch up.
fn is_pending(time: f64, board: &Board) -> bool {
    time >= board.now - 4.0 / board.tick_rate
}

fn is_span(Span { start, end }: Span) -> bool {
    start.is_finite() && end.is_finite() && start <= end
}

fn is_near_map(point: Point, board: &Board) -> bool {
    distance(point, centre(board.grid.origin())) <= 2.0 * f64::from(MAX_SIDE)
}

fn is_offset(place: Cell) -> bool {
    moves_apart(place, Cell::default()) <= MAX_SIDE
}

fn is_unit(vector: Point) -> bool {
    (distance([0.0; 2], vector) - 1.0).abs() < 0.01
}

fn is_path(path: &[Cell], board: &Board) -> bool {
    path.iter().all(|&cell| board.grid.contains(cell))
        && path.windows(2).all(|step| moves_apart(step[0], step[1]) == 1)
}

fn check_actor(id: Id, board: &Board) -> Check {
    let (actor, body) = (&board.actors[id], &board.bodies[id]);
    require(actor.id as Id == id, "an actor has the wrong id")?;
    if !body.present {
        let holds_nothing = !body.solid && body.claim.is_none() && body.lent.is_none();
        return require(holds_nothing, "a removed actor holds a cell");
    }
    let wanted = match body.intent {
        Intent::Step { best, .. } => Some(best),
        _ => None,
    };
    require(
        board.grid.is_open(actor.cell)
            && body.claim.is_none_or(|cell| board.grid.contains(cell))
            && body.lent.is_none_or(|cell| board.grid.is_open(cell))
            && [wanted, body.lent]
                .into_iter()
                .flatten()
                .all(|cell| board.grid.contains(cell) && moves_apart(cell, actor.cell) == 1),
        "an actor's cell is off the map or in a wall",
    )?;
    let motion = &body.motion;
    require(
        [actor.position_f64, motion.from, motion.corner]
            .iter()
            .all(|&point| is_near_map(point, board))
            && actor.position == actor.position_f64.map(|x| x as f32)
            && distance(motion.to, centre(board.post(id))) < 1.0
            && distance([0.0; 2], body.drift) <= 4.0 * f64::from(MAX_SIDE)
            && (0.0..=1.0).contains(&motion.split)
            && is_span(motion.span)
            && is_unit(actor.facing.map(f64::from))
            && is_unit(body.heading)
            && (0.0..Actor::WALKED_WRAP).contains(&actor.walked),
        "an actor's position is out of range",
    )?;
    require(
        (1.0 / f64::from(MAX_SPEED)..1e50).contains(&body.step_time)
            && body.moved_at.max(body.pushed_at) <= board.tick
            && !body.rests_until.is_nan(),
        "an actor's timing is out of range",
    )?;
    let fits_role = match actor.role {
        Role::Leader => {
            body.solid == body.lent.is_some() && body.claim.is_none() && body.intent == Intent::Stay
        }
        Role::Follower => body.lent.is_none(),
        Role::Monster => {
            body.solid && body.lent.is_none() && body.claim.is_none() && body.intent == Intent::Stay
        }
    };
    require(fits_role, "an actor's state does not fit its role")
}

/// Every actor is listed once, in its own role and squad.
fn check_members(state: &Simulation) -> Check {
    let Simulation { board, squads, monsters, squads_added, .. } = state;
    let mut listed = HashSet::new();
    let mut list = |id: Id, role, squad: Option<SquadId>, leader| {
        let actor = board.actors.get(id).filter(|actor| (actor.role, actor.squad) == (role, squad));
        actor.is_some()
            && board.bodies[id].present
            && board.bodies[id].leader == leader
            && listed.insert(id)
    };
    let all_fit = monsters.iter().all(|monster| list(monster.id, Role::Monster, None, monster.id))
        && squads.iter().all(|SquadState { id, leader, followers, .. }| {
            list(leader.id, Role::Leader, Some(*id), leader.id)
                && followers.len() <= MAX
                && followers
                    .iter()
                    .all(|follower| list(follower.id, Role::Follower, Some(*id), leader.id))
        });
    require(
        all_fit
            && listed.len() == board.bodies.iter().filter(|body| body.present).count()
            && monsters.is_sorted_by(|a, b| a.id < b.id)
            && squads.is_sorted_by(|a, b| a.id < b.id)
            && squads.last().is_none_or(|squad| squad.id.0 < *squads_added)
            && *squads_added < 1 << 31,
        "its squads and monsters do not match its actors",
    )
}

/// No cell has two holders or claims, and every lent cell leads to a borrower.
fn check_cells(board: &Board) -> Check {
    let (mut holders, mut claims, mut posts) = (HashMap::new(), HashSet::new(), HashMap::new());
    for (id, &Body { solid, claim, .. }) in board.bodies.iter().enumerate() {
        require(
            !solid || holders.insert(board.cell(id), id).is_none(),
            "two actors hold one cell",
        )?;
        require(claim.is_none_or(|cell| claims.insert(cell)), "a slot is claimed twice")?;
    }
    for &leader in &board.leaders {
        *posts.entry(board.post(leader)).or_insert(0) += 1;
    }
    let mut sound = HashSet::new();
    for &leader in &board.leaders {
        let (mut id, mut line) = (leader, Vec::new());
        while let Some(post) = board.bodies[id].lent.filter(|_| !sound.contains(&id)) {
            line.push(id);
            let is_sound = posts[&post] == 1 && line.len() <= board.leaders.len();
            id = *holders
                .get(&post)
                .filter(|_| is_sound)
                .ok_or("a leader's cell is lent to no one")?;
        }
        sound.extend(line);
    }
    Ok(())
}

fn check_squad(squad: &SquadState, board: &Board) -> Check {
    let (leader, post) = (&squad.leader, board.post(squad.leader.id));
    require(
        leader.route.iter().all(|&stop| board.grid.contains(stop))
            && leader.stop <= leader.route.len()
            && is_path(&leader.path, board)
            && leader.ahead().first().is_none_or(|&next| moves_apart(post, next) == 1)
            && (leader.departs == f64::INFINITY
                || leader.stop < leader.route.len()
                || leader.mode == Mode::Steered)
            && leader.delay.detours < 1 << 31,
        "a leader's route is off the map or broken",
    )?;
    let motion_end = board.bodies[leader.id].motion.span.end;
    require(
        is_pending(leader.departs, board)
            && is_pending(squad.next_round, board)
            && leader.pause >= 0.0
            && [leader.ready, leader.retries, motion_end].iter().all(|&time| time >= 0.0)
            && leader.delay.since.is_none_or(|since| since <= board.now)
            && squad.first_round.is_none_or(|round| is_round(&round, squad, board)),
        "a squad's timing is out of range",
    )?;
    let is_steering_sound = match squad.steering {
        Steering::At(position) => {
            leader.mode == Mode::Steered
                && is_near_map(position, board)
                && board.grid.contains(cell_at(position))
        }
        _ => leader.mode != Mode::Steered,
    };
    let are_rules_sound = match &squad.rules {
        Rules::Classic(classic) => {
            classic.strategy != Strategy::Optimal
                && squad.followers.iter().all(|follower| !board.bodies[follower.id].solid)
        }
        Rules::Optimal(formation) => formation.is_valid(&squad.followers),
    };
    let step_time = board.bodies[leader.id].step_time;
    let are_followers_sound = squad.followers.iter().all(|follower| {
        follower.place.is_none_or(is_offset)
            && (0.0..=2.0).contains(&follower.short_by)
            && follower.retries.is_finite()
            && board.bodies[follower.id].step_time == step_time
    });
    require(
        is_steering_sound && are_rules_sound && are_followers_sound && squad.follow_range >= 0.0,
        "a squad's formation is out of range",
    )
}

fn is_round(round: &Round, squad: &SquadState, board: &Board) -> bool {
    round.leader == squad.leader.id
        && is_span(round.span)
        && round.span.middle() == squad.next_round
        && round
            .step
            .is_none_or(|step| is_path(&[step.from, step.to], board) && is_unit(step.heading))
}

fn check_monster(monster: &MonsterState, board: &Board) -> Check {
    let cells = [Some(monster.home), monster.target, monster.goal].into_iter().flatten();
    require(
        cells.chain(monster.patrol.iter().copied()).all(|cell| board.grid.contains(cell))
            && is_path(&monster.path, board)
            && monster.next < 1 << 31,
        "a monster's path is off the map or broken",
    )?;
    require(
        (0.0..=MAX_SIGHT).contains(&monster.sight)
            && is_pending(monster.wakes, board)
            && !monster.lingers.is_nan(),
        "a monster's sight or timing is out of range",
    )
}
