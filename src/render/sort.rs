//! Sorting, for the blend that depends on order.

use super::{
    batch_view::BatchView,
    gpu::{Commands, ComputePass, GrowingBuffer, Program, Resource, Variant, shader_files},
    layout::Merge,
    particle_program::look_program,
    view_plan::ViewPlan,
};
use crate::{
    base::{error::Result, layout::constants},
    fire::effect::Blend,
};

pub(super) static SORT_KEYS: Program =
    look_program!("sort keys", ["particles/sort_keys.wgsl"], [], String::new());
pub(super) static SORT: Program = Program {
    declarations: || constants![SORT_BLOCK],
    ..Program::new("sort", shader_files!["particles/sort.wgsl"])
};

/// Pairs that one workgroup holds.
const SORT_BLOCK: u32 = 512;

#[derive(Default)]
pub(super) struct Sorter {
    /// One for each sorted batch of the view.
    orders: Vec<GrowingBuffer>,
}

impl Sorter {
    /// Sorts the batches that need it. Returns the order of each view that has one.
    pub fn sort(
        &mut self,
        commands: &mut Commands<'_>,
        plan: &ViewPlan<'_>,
    ) -> Result<Vec<Option<Resource>>> {
        let sorted = |view: &BatchView<'_>| plan.look(view.batch).blend() == Blend::Alpha;
        self.orders
            .resize_with(plan.batches.iter().filter(|s| sorted(s)).count(), GrowingBuffer::default);
        let mut orders = vec![None; plan.batches.len()];
        if self.orders.is_empty() {
            return Ok(orders);
        }
        commands.compute("sort", |pass| {
            let wanted = plan.batches.iter().zip(&mut orders).filter(|(s, _)| sorted(s));
            for ((view, order), buffer) in wanted.zip(&mut self.orders) {
                let batch = view.batch;
                let buffer = buffer.reserve(pass.gpu, "sort keys", u64::from(batch.threads) * 8)?;
                let own = [("order", order.insert(buffer.into()).clone())];
                let resources = plan.resources(batch, &own);
                pass.dispatch(
                    (&SORT_KEYS, "sort_keys"),
                    &plan.variant(batch),
                    &resources,
                    batch.groups(),
                )?;
                bitonic_sort(pass, &own, batch.threads)?;
            }
            Ok(())
        })?;
        Ok(orders)
    }
}

fn bitonic_sort(pass: &mut ComputePass<'_>, order: &[(&str, Resource)], count: u32) -> Result<()> {
    let mut round = |entry: &'static str, distance: u32, mirrored: bool| {
        let merge =
            [("merge", pass.gpu.uniform(&Merge { count, distance, mirrored: mirrored.into() }))];
        let groups = [count.next_power_of_two().div_ceil(SORT_BLOCK), 1];
        pass.dispatch((&SORT, entry), &Variant::default(), &[&merge, order], groups)
    };
    round("merge_near", 0, true)?;
    for widest in SORT_BLOCK.ilog2()..count.next_power_of_two().ilog2() {
        for distance in (SORT_BLOCK.ilog2()..=widest).rev() {
            round("merge_far", 1 << distance, distance == widest)?;
        }
        round("merge_near", 0, false)?;
    }
    Ok(())
}
