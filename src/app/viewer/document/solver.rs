//! Solving a scene's `[flow.NAME]` tables away from the frame. Until a table is solved, the scene
//! rides the one that it had before, and then a coarse one.

use std::{
    ops::ControlFlow,
    sync::{Arc, OnceLock},
};

use pyrelight::{
    Error, Result, Scene, Source,
    flow::{Flow, FlowSettings},
};

use crate::{
    cli::flows::cached,
    viewer::job::{Job, Progress},
};

/// Solved tables that are kept for undo.
const REMEMBERED: usize = 8;
/// Cells across a coarse table.
const COARSE_CELLS: u32 = 14;

#[derive(Clone)]
enum State {
    /// The table is of other settings.
    Stale,
    Coarse,
    Solved,
    Failed(Arc<Error>),
}

/// A flow that the scene asks for, and the table that it rides.
#[derive(Clone)]
pub struct Ridden {
    settings: FlowSettings,
    table: Arc<Flow>,
    state: State,
}

struct Solve {
    /// Of the flow among those that are ridden.
    index: usize,
    settings: FlowSettings,
    is_coarse: bool,
    job: Job<Arc<Flow>>,
}

#[derive(Default)]
pub struct Solver {
    /// The newest last.
    solved: Vec<Arc<Flow>>,
    /// In the order in which the scene asks for them.
    pub(super) ridden: Vec<Ridden>,
    solve: Option<Solve>,
}

impl Solver {
    /// Reads a scene without solving anything, and says which flows it rides.
    pub fn parse(&self, source: &Source, overrides: &[String]) -> Result<(Scene, Vec<Ridden>)> {
        let mut ridden = Vec::new();
        let scene = Scene::parse_with(source, overrides, |settings| {
            let flow = self.best(settings, ridden.len())?;
            ridden.push(flow.clone());
            Ok(flow.table)
        })?;
        Ok((scene, ridden))
    }

    fn best(&self, settings: &FlowSettings, index: usize) -> Result<Ridden> {
        if let Some(known) = self.ridden.iter().find(|flow| flow.settings == *settings) {
            return Ok(known.clone());
        }
        let solved = self.solved.iter().find(|table| table.settings() == settings);
        let (table, state) = match (solved, self.ridden.get(index)) {
            (Some(table), _) => (table.clone(), State::Solved),
            (None, Some(before)) => (before.table.clone(), State::Stale),
            (None, None) => (still_air()?, State::Stale),
        };
        Ok(Ridden { settings: settings.clone(), table, state })
    }

    /// Takes a finished table and starts on the next. Says whether there is anything new.
    pub fn poll(&mut self) -> bool {
        // A coarse solve runs to its end, or a drag would cancel each one and show none.
        self.solve.take_if(|solve| {
            let flow = self.ridden.get(solve.index);
            flow.is_none_or(|flow| !solve.is_coarse && flow.settings != solve.settings)
        });
        let outcome = self.solve.as_ref().and_then(|solve| solve.job.poll());
        let is_news = outcome.is_some();
        if let Some(outcome) = outcome
            && let Some(solve) = self.solve.take()
        {
            self.accept(&solve, outcome);
        }
        if self.solve.is_none() {
            self.solve = self.next_solve();
        }
        is_news
    }

    fn accept(&mut self, solve: &Solve, outcome: Result<Arc<Flow>>) {
        let flow = &mut self.ridden[solve.index];
        let is_current = flow.settings == solve.settings;
        match outcome {
            // Undo may have gone back to a solved table meanwhile.
            _ if matches!(flow.state, State::Solved) => {}
            Ok(table) if *table.settings() == flow.settings => {
                self.solved.drain(..(self.solved.len() + 1).saturating_sub(REMEMBERED));
                self.solved.push(table.clone());
                (flow.table, flow.state) = (table, State::Solved);
            }
            Err(error) if !solve.is_coarse => flow.state = State::Failed(error.into()),
            // A coarse grid can fail where the real one does not, so its error is not shown.
            coarse => {
                flow.table = coarse.unwrap_or_else(|_| flow.table.clone());
                flow.state = if is_current { State::Coarse } else { State::Stale };
            }
        }
    }

    fn next_solve(&self) -> Option<Solve> {
        let first = |is_due: fn(&State) -> bool| self.ridden.iter().position(|f| is_due(&f.state));
        let stale = first(|state| matches!(state, State::Stale));
        let index = stale.or_else(|| first(|state| matches!(state, State::Coarse)))?;
        let (settings, is_coarse) = (self.ridden[index].settings.clone(), stale.is_some());
        let mut solved = settings.clone();
        if is_coarse {
            (solved.cells, solved.refinement) = (solved.cells.min(COARSE_CELLS), 1.0);
        }
        let job = Job::start(move |progress| solve(&solved, is_coarse, progress));
        Some(Solve { index, settings, is_coarse, job })
    }

    /// The share that is done of the present solve, while any flow lacks its table.
    pub fn progress(&self) -> Option<f32> {
        let fine = self.solve.as_ref().filter(|solve| !solve.is_coarse);
        let is_due = |flow: &Ridden| matches!(flow.state, State::Stale | State::Coarse);
        self.ridden.iter().any(is_due).then(|| fine.map_or(0.0, |solve| solve.job.share()))
    }

    /// Why a flow has no table, if its solve failed.
    pub fn failure(&self) -> Option<&Error> {
        self.ridden.iter().find_map(|flow| match &flow.state {
            State::Failed(error) => Some(&**error),
            _ => None,
        })
    }
}

fn solve(settings: &FlowSettings, is_coarse: bool, progress: &Progress) -> Result<Arc<Flow>> {
    // A pool of its own, which leaves a core and the shared pool to the frame.
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().max(2) - 1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Error::invalid(format!("a solve cannot start: {error}")))?;
    let report = |share| match progress.report(share) {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    };
    // Tests keep out of the user's cache.
    pool.install(|| match is_coarse || cfg!(test) {
        true => Flow::solve_with(settings, report).map(Arc::new),
        false => cached(settings, report),
    })
}

/// What is ridden before there is anything better. It is too small to take any time.
fn still_air() -> Result<Arc<Flow>> {
    static TABLE: OnceLock<Arc<Flow>> = OnceLock::new();
    if let Some(table) = TABLE.get() {
        return Ok(table.clone());
    }
    let mut settings = FlowSettings::default();
    (settings.cells, settings.warm_up, settings.duration) = (8, 0.0, 0.05);
    (settings.fuel, settings.source_speed) = (0.0, 0.0);
    let table = Flow::solve(&settings)?;
    Ok(TABLE.get_or_init(|| table.into()).clone())
}
