//! The parameters of the layers of an instanced batch.

use std::collections::{BTreeMap, HashMap};

use crate::{
    base::error::Result,
    fire::particles::LayerPlan,
    render::gpu::{Gpu, Resource, Table},
};

#[derive(Default)]
pub(super) struct LayerTable {
    table: Table,
    pub resource: Option<Resource>,
    /// By the id of each plan.
    first_texels: HashMap<u64, u32>,
}

impl LayerTable {
    /// Uploads `plans`, unless it holds them all.
    pub fn hold<'a>(
        &mut self,
        gpu: &mut Gpu,
        plans: impl Iterator<Item = &'a LayerPlan> + Clone,
    ) -> Result<()> {
        if plans.clone().all(|plan| self.first_texels.contains_key(&plan.id)) {
            return Ok(());
        }
        let distinct: BTreeMap<u64, &LayerPlan> = plans.map(|plan| (plan.id, plan)).collect();
        let (mut texels, mut first_texels) = (Vec::<[u32; 4]>::new(), HashMap::new());
        for (id, plan) in distinct {
            first_texels.insert(id, texels.len() as u32);
            texels.extend(bytemuck::cast_slice::<_, [u32; 4]>(&[plan.params]));
            texels.extend(&plan.keys);
        }
        self.resource = Some(self.table.upload(gpu, "layers", &texels)?);
        self.first_texels = first_texels;
        Ok(())
    }

    /// 0 for a layer that is not instanced.
    pub fn first_texel(&self, plan: &LayerPlan) -> u32 {
        self.first_texels.get(&plan.id).copied().unwrap_or(0)
    }
}
