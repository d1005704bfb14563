//! The assignment of least total cost, by the Hungarian method with potentials.
//!
//! It is written here because the crates that offer it allocate on every call.

/// The most rows or columns.
pub const MAX: usize = super::Squad::MAX_FOLLOWERS as usize;

/// Gives each of `rows` rows its own one of `columns` columns, where `rows <= columns <= MAX`.
/// Returns the column of each row.
pub fn assign(rows: usize, columns: usize, cost: impl Fn(usize, usize) -> i64) -> [usize; MAX] {
    const NONE: usize = usize::MAX;
    // One extra column holds the row that is being added.
    let spare = columns;
    let mut owner = [NONE; MAX + 1];
    let (mut row_potential, mut column_potential) = ([0; MAX], [0; MAX + 1]);
    let (mut slack, mut came_from, mut visited) = ([0; MAX + 1], [0; MAX + 1], [false; MAX + 1]);
    for new_row in 0..rows {
        owner[spare] = new_row;
        slack[..=spare].fill(i64::MAX);
        visited[..=spare].fill(false);
        let mut column = spare;
        while owner[column] != NONE {
            visited[column] = true;
            let row = owner[column];
            let (mut least, mut nearest) = (i64::MAX, spare);
            for other in (0..columns).filter(|&other| !visited[other]) {
                let reduced = cost(row, other) - row_potential[row] - column_potential[other];
                if reduced < slack[other] {
                    (slack[other], came_from[other]) = (reduced, column);
                }
                if slack[other] < least {
                    (least, nearest) = (slack[other], other);
                }
            }
            for other in 0..=spare {
                if visited[other] {
                    row_potential[owner[other]] += least;
                    column_potential[other] -= least;
                } else {
                    slack[other] -= least;
                }
            }
            column = nearest;
        }
        while column != spare {
            owner[column] = owner[came_from[column]];
            column = came_from[column];
        }
    }
    let mut assigned = [0; MAX];
    for (column, &row) in owner[..columns].iter().enumerate().filter(|&(_, &row)| row != NONE) {
        assigned[row] = column;
    }
    assigned
}

/// Longer walks count as this long, so that sums of costs fit.
const LONGEST_WALK: u32 = 1 << 22;

/// More than any [`slot_cost`].
pub const PROHIBITIVE: i64 = 1 << 52;

/// The cost of sending a follower `distance` to a slot. Squaring shares a long walk out among
/// many; the slot that a follower already has wins ties.
pub fn slot_cost(distance: u32, is_present_slot: bool) -> i64 {
    i64::from(distance.min(LONGEST_WALK)).pow(2) * (MAX as i64 + 1) + i64::from(!is_present_slot)
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;

    use super::*;

    fn brute_force(costs: &[Vec<i64>], taken: u32) -> i64 {
        let Some((row, rest)) = costs.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken & 1 << column == 0);
        free.map(|column| row[column] + brute_force(rest, taken | 1 << column)).min().unwrap()
    }

    #[test]
    fn assignment_matches_brute_force() {
        let mut rng = Pcg32::new(1, 1);
        for case in 0..1500 {
            let columns = 1 + rng.next_u32() as usize % 8;
            let rows = rng.next_u32() as usize % (columns + 1);
            // A narrow range makes many ties.
            let range = [3, 50, 100_000][case % 3];
            let mut cost = || slot_cost(rng.next_u32() % range, rng.next_u32().is_multiple_of(4));
            let costs: Vec<Vec<i64>> =
                (0..rows).map(|_| (0..columns).map(|_| cost()).collect()).collect();

            let assigned = &assign(rows, columns, |row, column| costs[row][column])[..rows];
            let used = assigned.iter().fold(0u32, |used, column| used | 1 << column);
            assert_eq!(used.count_ones() as usize, rows, "case {case}");
            let total: i64 = costs.iter().zip(assigned).map(|(row, &column)| row[column]).sum();
            assert_eq!(total, brute_force(&costs, 0), "case {case}");
        }
    }

    #[test]
    fn fault_15_followers_face_to_face_exchange_goals() {
        let (cells, goals) = ([1u32, 2], [3, 0]);
        let assigned =
            assign(2, 2, |who, goal| slot_cost(cells[who].abs_diff(goals[goal]), who == goal));
        assert_eq!([goals[assigned[0]], goals[assigned[1]]], [0, 3]);
    }

    #[test]
    fn ties_go_to_the_present_slot() {
        let assigned = assign(MAX, MAX, |who, slot| slot_cost(70, slot == MAX - 1 - who));
        assert!(assigned.into_iter().eq((0..MAX).rev()));
    }
}
