//! Baking the document's flipbook and exporting it, both away from the frame.

pub mod cells;
pub mod export;
#[cfg(test)]
mod tests;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use pyrelight::{
    Error, Headless, Result, Scene,
    export::{Flipbook, Sheet},
};

use self::{
    cells::Background,
    export::{Format, Still},
};
use super::{
    document::Document,
    job::{Job, Progress},
};

/// The most cells along a side of a first, coarse sheet, and the most pixels along one of them.
const COARSE: (u32, u32) = (4, 128);

/// A device for other threads. One job has it at a time, and it keeps its compiled shaders.
#[derive(Clone, Default)]
struct SharedGpu {
    adapter: Option<String>,
    headless: Arc<Mutex<Option<Headless>>>,
}

impl SharedGpu {
    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Headless, &Progress) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let gpu = self.clone();
        Job::start(move |progress| {
            let mut kept = gpu.headless.lock().unwrap_or_else(PoisonError::into_inner);
            progress.report(0.0)?;
            let mut headless =
                kept.take().map_or_else(|| Headless::new(gpu.adapter.as_deref()), Ok)?;
            let outcome = work(&mut headless, progress);
            *kept = Some(headless).filter(|_| !matches!(outcome, Err(Error::Gpu { .. })));
            outcome
        })
    }
}

/// All that a sheet depends on: its settings, and the revision of the document.
type Recipe = (Flipbook, u64);

/// An export as the user asked for it, so that later edits neither change nor delay it.
struct Request {
    format: Format,
    path: PathBuf,
    flipbook: Flipbook,
    /// With its revision, once its flows are solved.
    scene: Option<(Scene, u64)>,
}

enum Export {
    /// For a sheet.
    Waiting(Box<Request>),
    /// It ends with what to tell the user.
    Writing(Job<String>),
}

#[derive(Default)]
pub struct Baker {
    pub flipbook: Flipbook,
    pub background: Background,
    pub still: Still,
    /// Whether the preview is showing, and so must follow each edit.
    pub is_watched: bool,
    gpu: SharedGpu,
    sheet: Option<(Recipe, Arc<Sheet>)>,
    bake: Option<(Recipe, Job<Sheet>)>,
    /// What is not to be baked again unasked, with its error if it was not just cancelled.
    halted: Option<(Recipe, Option<Error>)>,
    export: Option<Export>,
}

impl Baker {
    pub fn set_adapter(&mut self, name: &str) {
        self.gpu.adapter = Some(name.into());
    }

    /// The last sheet that was baked, which may be coarse or out of date.
    pub fn sheet(&self) -> Option<&Arc<Sheet>> {
        self.sheet.as_ref().map(|(_, sheet)| sheet)
    }

    pub fn is_up_to_date(&self, document: &Document) -> bool {
        self.has(&self.recipe(document))
    }

    /// What is going on, and the share of it that is done.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let share = self.bake.as_ref().map(|(_, job)| job.share());
        match &self.export {
            Some(Export::Writing(job)) => Some(("Exporting", job.share())),
            Some(Export::Waiting(..)) => Some(("Baking to export", share.unwrap_or_default())),
            None => share.map(|share| ("Baking", share)),
        }
    }

    pub fn is_exporting(&self) -> bool {
        self.export.is_some()
    }

    /// If baking has stopped: the error, or none if it was cancelled.
    pub fn halted(&self) -> Option<Option<&Error>> {
        self.halted.as_ref().map(|(_, error)| error.as_ref())
    }

    pub fn resume(&mut self) {
        self.halted = None;
    }

    /// Ends the bake and the export. An export writes all its files or none.
    pub fn cancel(&mut self, document: &Document) {
        (self.export, self.bake) = (None, None);
        self.halted = Some((self.recipe(document), None)).filter(|(recipe, _)| !self.has(recipe));
    }

    /// Drops the sheet of a scene that has been closed, and an export that waits for its flows.
    pub fn forget(&mut self) {
        self.sheet = None;
        self.export.take_if(|it| matches!(it, Export::Waiting(request) if request.scene.is_none()));
    }

    /// Writes the sheet, or a GIF of it, as soon as it is baked.
    pub fn export(&mut self, format: Format, path: PathBuf) {
        let request = Request { format, path, flipbook: self.flipbook.clone(), scene: None };
        (self.export, self.halted) = (Some(Export::Waiting(request.into())), None);
    }

    pub fn export_still(&mut self, world: pyrelight::World, path: PathBuf) {
        // It would have to wait for the device.
        self.bake = None;
        let still = self.still;
        let job = self.gpu.start(move |gpu, progress| still.write(gpu, &world, &path, progress));
        self.export = Some(Export::Writing(job));
    }

    /// Takes in what is done, and starts what is due. Returns how an export ended, if one did.
    pub fn poll(&mut self, document: &Document) -> Option<Result<String>> {
        if let Some(Export::Writing(job)) = &self.export {
            return job.poll().inspect(|_| self.export = None);
        }
        if let Some(outcome) = self.bake.as_ref().and_then(|(_, job)| job.poll())
            && let Some((recipe, _)) = self.bake.take()
        {
            match outcome {
                Ok(sheet) => {
                    self.sheet = Some(((sheet.flipbook().clone(), recipe.1), sheet.into()))
                }
                Err(error) if self.export.take().is_some() => return Some(Err(error)),
                Err(error) => self.halted = Some((recipe, Some(error))),
            }
        }
        let (solver, mut wanted) = (document.solver(), self.recipe(document));
        let is_solved = solver.progress().is_none() && solver.failure().is_none();
        let mut scene = is_solved.then(|| document.scene());
        if let Some(Export::Waiting(request)) = &mut self.export
            && request.scene.is_none()
        {
            if solver.failure().is_some() {
                self.export = None;
                return Some(Err(Error::invalid(
                    "a flow cannot be solved, so nothing was exported",
                )));
            }
            request.scene = Some((scene?.clone(), document.revision()));
        }
        if let Some(Export::Waiting(request)) = &self.export
            && let Some((fixed, revision)) = &request.scene
        {
            (wanted, scene) = ((request.flipbook.clone(), *revision), Some(fixed));
        }
        self.bake.take_if(|(recipe, _)| *recipe != wanted);
        self.halted.take_if(|(recipe, _)| *recipe != wanted);
        let is_idle = self.bake.is_none() && self.halted.is_none();
        if self.has(&wanted) {
            self.write();
        } else if let Some(scene) = scene
            && is_idle
            && (self.is_watched || self.is_exporting())
        {
            self.start(wanted, scene.clone());
        }
        None
    }

    fn recipe(&self, document: &Document) -> Recipe {
        (self.flipbook.clone(), document.revision())
    }

    fn has(&self, recipe: &Recipe) -> bool {
        self.sheet.as_ref().is_some_and(|(baked, _)| baked == recipe)
    }

    fn start(&mut self, recipe: Recipe, scene: Scene) {
        let is_first = self.sheet.is_none() && !self.is_exporting();
        let flipbook = if is_first { coarse(&recipe.0) } else { recipe.0.clone() };
        let job = self.gpu.start(move |headless, progress| {
            let cells = flipbook.cells() as f32;
            flipbook.bake(headless, &scene, |done| progress.report(done as f32 / cells))
        });
        self.bake = Some((recipe, job));
    }

    /// Starts the export that was waiting for the sheet, if one was.
    fn write(&mut self) {
        if let (Some(Export::Waiting(request)), Some(sheet)) = (&self.export, self.sheet()) {
            let (format, path, sheet, behind) =
                (request.format, request.path.clone(), sheet.clone(), self.background);
            let job = Job::start(move |progress| match format {
                Format::Gif => export::write_gif(&sheet, behind, &path, progress),
                _ => export::write_sheet(&sheet, &path, progress),
            });
            self.export = Some(Export::Writing(job));
        }
    }
}

/// Something to look at soon.
fn coarse(flipbook: &Flipbook) -> Flipbook {
    let mut coarse = flipbook.clone();
    let shrink = flipbook.cell[0].max(flipbook.cell[1]).div_ceil(COARSE.1).max(1);
    coarse.grid = flipbook.grid.map(|cells| cells.min(COARSE.0));
    (coarse.cell, coarse.padding) =
        (flipbook.cell.map(|side| side / shrink), flipbook.padding / shrink);
    if coarse.check().is_ok() { coarse } else { flipbook.clone() }
}
