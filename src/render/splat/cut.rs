//! Lists of the wide particles that a surface may cut, which the splat leaves to the rasteriser.

use wgpu::BufferUsages;

use crate::{
    base::{error::Result, layout::constants},
    render::{
        batch_view::BatchView,
        gpu::{Commands, GrowingBuffer, Program, Resource, Variant, shader_files},
        quads::QUADS_PER_INSTANCE,
    },
};

pub(in crate::render) static LIST_CUT: Program = Program {
    declarations: || constants![CHUNK_WORDS, LIST_THREADS, QUADS_PER_INSTANCE],
    ..Program::new("list cut", shader_files!["splat/cut.wgsl", "splat/list_cut.wgsl"])
};

/// The particles in a chunk of `cut.wgsl`, and the words that it takes.
const CHUNK_PARTICLES: u32 = 32 * 32 * 32;
pub(super) const CHUNK_WORDS: u32 = 1 + 32 + 32 * 32;
/// In a workgroup. Each takes 32 particles.
const LIST_THREADS: u32 = 64;
/// Those of `CutList` before its threads.
const HEADER_BYTES: u64 = 32;

/// Those of one batch.
#[derive(Default)]
pub(super) struct CutParticles {
    bits: GrowingBuffer,
    list: GrowingBuffer,
}

impl CutParticles {
    /// Where the deposit notes them, emptied.
    pub fn begin(&mut self, commands: &mut Commands<'_>, view: &BatchView<'_>) -> Result<Resource> {
        let bytes = 4 * u64::from(view.batch.threads.div_ceil(CHUNK_PARTICLES) * CHUNK_WORDS);
        let bits = self.bits.reserve(commands.gpu, "cut particles", bytes)?;
        commands.clear(bits, 0..bytes);
        Ok(bits.into())
    }

    /// Their `CutList`, from the `bits` that the deposit has set.
    pub fn list(
        &mut self,
        commands: &mut Commands<'_>,
        view: &BatchView<'_>,
        bits: Resource,
    ) -> Result<Resource> {
        let bytes = HEADER_BYTES + 4 * u64::from(view.batch.threads);
        let list =
            self.list.reserve_for(commands.gpu, "cut particles", bytes, BufferUsages::INDIRECT)?;
        let resources = [("cut", bits), ("list", list.into())];
        let groups = [view.batch.threads.div_ceil(32 * LIST_THREADS), 1];
        commands.compute("quads", |pass| {
            pass.dispatch((&LIST_CUT, "list_cut"), &Variant::default(), &[&resources], groups)
        })?;
        Ok(list.into())
    }
}
