//! Where an emitter is at any time.

use glam::{DVec3, Quat, Vec3};

use super::emitter::{Emitter, Waypoint};
use crate::base::{limits::MAX_LIFE, rotation::from_degrees};

/// A fire that was not moved for this many seconds is taken to have rested until just now.
const LONGEST_GLIDE: f64 = 0.25;

/// An emitter's motion: its waypoints, or its one place, plus its velocity.
#[derive(Clone, Copy)]
pub(crate) struct Track<'a> {
    waypoints: &'a [Waypoint],
    rest: Waypoint,
    velocity: DVec3,
    epoch: f64,
    looped: bool,
    smooth: bool,
    /// Where calls have aimed it, which replaces the rotations above.
    turns: &'a [Waypoint],
}

impl<'a> Track<'a> {
    pub fn new(emitter: &'a Emitter, epoch: f64, [moves, turns]: [&'a [Waypoint]; 2]) -> Self {
        let rest = Waypoint { rotation: emitter.rotation, ..Waypoint::new(0.0, emitter.position) };
        if moves.is_empty() {
            let velocity = emitter.velocity.into();
            let &Emitter { looped, smooth, .. } = emitter;
            Self { waypoints: &emitter.path, rest, velocity, epoch, looped, smooth, turns }
        } else {
            Self {
                waypoints: moves,
                rest,
                velocity: DVec3::ZERO,
                epoch: 0.0,
                looped: false,
                smooth: false,
                turns,
            }
        }
    }

    /// Straight lines through `waypoints`, whose times count from `epoch`; without any, `rest`.
    pub fn along(waypoints: &'a [Waypoint], rest: Waypoint, epoch: f64, looped: bool) -> Self {
        Self { waypoints, rest, velocity: DVec3::ZERO, epoch, looped, smooth: false, turns: &[] }
    }

    pub fn is_still(&self) -> bool {
        self.waypoints.is_empty() && self.turns.is_empty() && self.velocity == DVec3::ZERO
    }

    /// The laps of a looped path that are done at `time`, and the time into the present one.
    fn lap(&self, time: f64) -> (f64, f64) {
        let time = time - self.epoch;
        match self.waypoints.last() {
            Some(last) if self.looped && last.time > 0.0 => {
                (time.div_euclid(last.time), time.rem_euclid(last.time))
            }
            _ => (0.0, time),
        }
    }

    fn passed(&self, time_in_lap: f64) -> usize {
        passed(self.waypoints, time_in_lap)
    }

    pub fn at(&self, time: f64) -> Waypoint {
        let (_, in_lap) = self.lap(time);
        self.after(self.passed(in_lap), in_lap, time)
    }

    /// For going back along it tick by tick.
    pub fn cursor(self) -> Cursor<'a> {
        Cursor { track: self, lap: None, passed: 0, time: 0.0 }
    }

    /// Whether calls have turned it.
    pub fn is_aimed(&self) -> bool {
        !self.turns.is_empty()
    }

    /// Whether it surely faces one way from `from` to `to`.
    pub fn is_unturned_between(&self, from: f64, to: f64) -> bool {
        let ((first_lap, from), (last_lap, to)) = (self.lap(from), self.lap(to));
        let all = self.waypoints;
        let near = match first_lap == last_lap && from <= to {
            true => &all[self.passed(from).saturating_sub(1)..all.len().min(self.passed(to) + 1)],
            false => all,
        };
        !self.is_aimed() && near.iter().all(|it| it.rotation == near[0].rotation)
    }

    /// [`at`](Self::at), where `next` waypoints are passed.
    #[inline(always)]
    fn after(&self, next: usize, in_lap: f64, time: f64) -> Waypoint {
        let all = self.waypoints;
        let mut here = *all.get(next.saturating_sub(1)).unwrap_or(&self.rest);
        if let Some(to) = all.get(next).filter(|to| next > 0 && !to.jump) {
            let along = (in_lap - here.time) / (to.time - here.time);
            // Unlike `lerp`, this leaves what is steady exactly as it is.
            let step = DVec3::from(to.position) - DVec3::from(here.position);
            let turn = Vec3::from(to.rotation) - Vec3::from(here.rotation);
            let mut position = DVec3::from(here.position) + step * along;
            if self.smooth && step != DVec3::ZERO {
                position += self.bend(next, step, along);
            }
            here.position = position.into();
            here.rotation = (Vec3::from(here.rotation) + turn * along as f32).into();
        }
        let position = DVec3::from(here.position) + self.velocity * (time - self.epoch);
        Waypoint { time, position: position.into(), jump: false, ..here }
    }

    /// How far a cubic Hermite curve departs from the straight `step` to the waypoint `next`.
    fn bend(&self, next: usize, step: DVec3, along: f64) -> DVec3 {
        let seconds = self.waypoints[next].time - self.waypoints[next - 1].time;
        let [leaving, arriving] =
            [next - 1, next].map(|index| self.tangent(index) * seconds - step);
        (leaving * (1.0 - along) - arriving * along) * along * (1.0 - along)
    }

    /// The velocity of a smooth path at a waypoint, from its neighbours as in a Catmull-Rom spline.
    /// It is zero where the path rests.
    fn tangent(&self, index: usize) -> DVec3 {
        let (all, last) = (self.waypoints, self.waypoints.len() - 1);
        let is_closed = self.looped && all[0].position == all[last].position;
        let arriving = if index == 0 && is_closed { last } else { index };
        let leaving = if index == last && is_closed { 1 } else { index + 1 };
        let (mut way, mut seconds) = (DVec3::ZERO, 0.0);
        for end in [arriving, leaving]
            .into_iter()
            .filter(|&end| (1..=last).contains(&end) && !all[end].jump)
        {
            let step = DVec3::from(all[end].position) - DVec3::from(all[end - 1].position);
            if step == DVec3::ZERO {
                return step;
            }
            (way, seconds) = (way + step, seconds + all[end].time - all[end - 1].time);
        }
        way / seconds
    }

    pub fn position(&self, time: f64) -> DVec3 {
        self.at(time).position.into()
    }

    /// How it is turned at a result of `at`. Between turns it takes the short way round. A path's
    /// angles count as they are written, so that it can spin.
    pub fn orientation(&self, here: &Waypoint) -> Quat {
        let time = here.time;
        let next = self.turns.partition_point(|turn| turn.time <= time);
        match (next.checked_sub(1).map(|last| &self.turns[last]), self.turns.get(next)) {
            (Some(a), Some(b)) if a.rotation != b.rotation => {
                a.orientation().slerp(b.orientation(), ((time - a.time) / (b.time - a.time)) as f32)
            }
            (Some(only), _) | (None, Some(only)) => only.orientation(),
            (None, None) => here.orientation(),
        }
    }

    /// Whether it jumps after `from` and no later than `to`.
    pub fn jumps(&self, from: f64, to: f64) -> bool {
        let ((first_lap, from), (last_lap, to)) = (self.lap(from), self.lap(to));
        if first_lap == last_lap {
            return self.waypoints[self.passed(from)..self.passed(to)].iter().any(|w| w.jump);
        }
        self.waypoints.first().map(|w| w.position) != self.waypoints.last().map(|w| w.position)
    }

    /// Whether it stays in one place from `time` on.
    pub fn rests_from(&self, time: f64) -> bool {
        let has_arrived = |last: &Waypoint| !self.looped && self.epoch + last.time <= time;
        self.velocity == DVec3::ZERO && self.waypoints.last().is_none_or(has_arrived)
    }

    /// A box that holds it between two times, and a speed that it does not pass but in a jump.
    pub fn extent(&self, from: f64, to: f64) -> ([DVec3; 2], f64) {
        let ((first_lap, start), (last_lap, end)) = (self.lap(from), self.lap(to));
        let all = self.waypoints;
        let passed =
            if first_lap == last_lap { self.passed(start)..self.passed(end) } else { 0..all.len() };
        let carried = [from, to].map(|time| self.velocity * (time - self.epoch));
        let ends = [self.position(from) - carried[0], self.position(to) - carried[1]];
        let places = all[passed.clone()].iter().map(|waypoint| DVec3::from(waypoint.position));
        let [min, max] = places.chain(ends).fold([ends[0]; 2], |[a, b], p| [a.min(p), b.max(p)]);

        // A curve's speed at a waypoint comes from the legs on both sides.
        let spare = 1 + usize::from(self.smooth);
        let legs = match self.smooth && self.looped {
            true => all,
            false => &all[passed.start.saturating_sub(spare)..all.len().min(passed.end + spare)],
        };
        let speeds = legs.windows(2).filter(|leg| !leg[1].jump).map(|leg| {
            DVec3::from(leg[0].position).distance(leg[1].position.into())
                / (leg[1].time - leg[0].time)
        });
        let speed = speeds.fold(0.0, f64::max) * if self.smooth { 2.0 } else { 1.0 };
        let bulge = if self.smooth { speed * (to - from) / 2.0 } else { 0.0 };
        let corners =
            [min - bulge + carried[0].min(carried[1]), max + bulge + carried[0].max(carried[1])];
        (corners, speed + self.velocity.length())
    }

    /// Its motion from `since`, so that calls can take over without moving old births.
    pub fn recent_waypoints(&self, now: f64, since: f64) -> Vec<Waypoint> {
        const STEP: f64 = 1.0 / 60.0;
        let steps = if self.is_still() {
            1
        } else {
            ((now - since).min(f64::from(MAX_LIFE)) / STEP) as u32 + 2
        };
        (1..=steps).rev().map(|ago| self.at(now - f64::from(ago) * STEP)).collect()
    }
}

/// A place on a track, from which an earlier one is found without a search.
pub(crate) struct Cursor<'a> {
    track: Track<'a>,
    lap: Option<f64>,
    passed: usize,
    time: f64,
}

impl Cursor<'_> {
    /// The place at `time`, and whether the track jumps between then and the cursor's last time.
    #[inline(always)]
    pub fn back_to(&mut self, time: f64) -> (Waypoint, bool) {
        let (track, (lap, in_lap)) = (&self.track, self.track.lap(time));
        let mut has_jumped = false;
        if self.lap.replace(lap) == Some(lap) && time <= self.time {
            while let Some(last) =
                track.waypoints[..self.passed].last().filter(|it| it.time > in_lap)
            {
                (has_jumped, self.passed) = (has_jumped || last.jump, self.passed - 1);
            }
        } else {
            (has_jumped, self.passed) =
                (time < self.time && track.jumps(time, self.time), track.passed(in_lap));
        }
        self.time = time;
        (track.after(self.passed, in_lap, time), has_jumped)
    }
}

impl Waypoint {
    fn orientation(&self) -> Quat {
        from_degrees(self.rotation)
    }
}

/// The number of `waypoints` up to `time`. A game asks about the present, so the search begins at
/// the end, and leaves the rest out of the cache.
fn passed(waypoints: &[Waypoint], time: f64) -> usize {
    const RECENT: usize = 8;
    let (older, recent) = waypoints.split_at(waypoints.len().saturating_sub(RECENT));
    match recent.iter().rposition(|waypoint| waypoint.time <= time) {
        Some(last) => older.len() + last + 1,
        None => older.partition_point(|waypoint| waypoint.time <= time),
    }
}

/// Applies `change` to the waypoint for `time`, and forgets those that were passed by `horizon`.
/// Returns the time from which the track may have changed.
pub(super) fn record(
    moves: &mut Vec<Waypoint>,
    time: f64,
    horizon: f64,
    change: impl FnOnce(&mut Waypoint),
) -> f64 {
    let kept = passed(moves, time);
    let Some(&last) = moves.get(kept.saturating_sub(1)) else { return f64::MIN };
    moves.truncate(kept);
    let changed_from = moves.iter().rfind(|old| old.time < time).map_or(f64::MIN, |old| old.time);
    let mut now = Waypoint { time, jump: false, ..last };
    if last.time == time {
        now = last;
        moves.pop();
    } else if time - last.time > LONGEST_GLIDE {
        moves.push(Waypoint { time: time - LONGEST_GLIDE, ..now });
    }
    change(&mut now);
    moves.push(now);
    let stale = moves.iter().take_while(|old| old.time < horizon).count();
    moves.drain(..stale.saturating_sub(1));
    changed_from
}
