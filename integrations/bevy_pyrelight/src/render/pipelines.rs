//! Compiles each effect away from the frame, as Bevy does its own pipelines.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use pyrelight::{Renderer, Resolution, Sampling, Target, effect::Effect};

use super::extract::Frame;

/// `RenderPlugin::synchronous_pipeline_compilation`.
#[derive(Resource)]
pub(super) struct WaitsForPipelines(pub bool);

/// An effect's address, and all else that picks its pipelines.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    effect: usize,
    format: wgpu::TextureFormat,
    samples: [Option<u32>; 2],
    resolution: Resolution,
    switches: [bool; 7],
}

enum State {
    Compiling(Task<pyrelight::Result<()>>),
    Ready,
    Failed,
}

/// The weak pointer keeps the address taken.
#[derive(Default)]
pub(super) struct Pipelines(HashMap<Key, (Weak<Effect>, State)>);

impl Pipelines {
    pub fn forget_dropped(&mut self) {
        self.0.retain(|_, (effect, _)| effect.strong_count() > 0);
    }

    /// Whether `effect` can be drawn on `target` without a hitch. The first call starts compiling.
    pub fn is_ready(
        &mut self,
        (renderer, frame, waits): (&Renderer, &Frame, bool),
        effect: &Arc<Effect>,
        target: &Target<'_>,
    ) -> bool {
        let settings = frame.fires.settings();
        let key = Key {
            effect: Arc::as_ptr(effect).addr(),
            format: target.format,
            samples: [Some(target.color), target.depth]
                .map(|it| Some(it?.texture().sample_count())),
            resolution: frame.resolution,
            switches: [
                target.post.bloom > 0.0,
                target.linear,
                target.backdrop.is_some(),
                target.motion.is_some(),
                settings.detail.sampling == Sampling::Even,
                settings.detail.cull > 0.0,
                settings.wind.variance == [0.0; 3],
            ],
        };
        let finished = |result: pyrelight::Result<()>| match result {
            Ok(()) => State::Ready,
            Err(cause) => {
                error!("the fire effect {:?} cannot be drawn: {cause}", effect.name);
                State::Failed
            }
        };
        let (_, state) = self.0.entry(key).or_insert_with(|| {
            let work = renderer.precompile(effect, settings, target);
            let state = match waits {
                true => finished(work.run()),
                false => State::Compiling(AsyncComputeTaskPool::get().spawn(async { work.run() })),
            };
            (Arc::downgrade(effect), state)
        });
        if let State::Compiling(task) = state
            && let Some(result) = check_ready(task)
        {
            *state = finished(result);
        }
        matches!(state, State::Ready)
    }
}
