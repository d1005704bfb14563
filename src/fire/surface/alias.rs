//! Walker's alias method, which picks by weight in constant time.

use glam::Vec2;

/// For each column, the chance of keeping it, and the one to take otherwise.
pub(super) struct AliasTable(Vec<(f64, usize)>);

impl AliasTable {
    /// Some weight must be above zero.
    pub fn new(weights: impl Iterator<Item = f32>) -> Self {
        let mut columns: Vec<_> = weights.map(f64::from).zip(0..).collect();
        let mean = columns.iter().map(|column| column.0).sum::<f64>() / columns.len() as f64;
        columns.iter_mut().for_each(|column| column.0 /= mean);
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).partition(|&index| columns[index].0 < 1.0);
        while let (Some(short), Some(&tall)) = (light.pop(), heavy.last()) {
            columns[short].1 = tall;
            columns[tall].0 -= 1.0 - columns[short].0;
            if columns[tall].0 < 1.0 {
                light.extend(heavy.pop());
            }
        }
        Self(columns)
    }

    pub fn columns(&self) -> impl Iterator<Item = Vec2> + '_ {
        self.0.iter().map(|&(kept, other)| Vec2::new(kept as f32, other as f32))
    }
}
