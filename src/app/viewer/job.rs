//! Work that takes too long for a frame, on a thread of its own.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU32, Ordering},
        mpsc::{self, Receiver, TryRecvError},
    },
    thread::{self, JoinHandle},
};

use pyrelight::{Error, Result};

/// The threads that may still be running, cancelled ones among them.
static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// What a job and its owner tell each other.
#[derive(Default)]
pub struct Progress {
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Notes the share that is done, and fails if the job should end.
    pub fn report(&self, share: f32) -> Result<()> {
        self.share.store(share.to_bits(), Ordering::Relaxed);
        if self.is_cancelled.load(Ordering::Relaxed) {
            return Err(Error::invalid("it was cancelled"));
        }
        Ok(())
    }
}

/// Dropping a job cancels it, without waiting.
pub struct Job<T> {
    progress: Arc<Progress>,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let (progress, (sender, outcome)) = (Arc::<Progress>::default(), mpsc::channel());
        let shared = progress.clone();
        // If the thread cannot start, the sender is dropped, which `poll` reports.
        let thread = thread::Builder::new().spawn(move || _ = sender.send(work(&shared)));
        let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
        threads.retain(|thread| !thread.is_finished());
        threads.extend(thread);
        Self { progress, outcome }
    }

    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.progress.share.load(Ordering::Relaxed))
    }

    /// The outcome, once there is one. The job is then spent.
    pub fn poll(&self) -> Option<Result<T>> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::invalid("the work broke off"))),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }
}

/// Waits for every thread, so that the process does not end in the middle of writing a file or of
/// a call to the GPU's driver.
pub fn wait_for_all() {
    let threads = std::mem::take(&mut *THREADS.lock().unwrap_or_else(PoisonError::into_inner));
    threads.into_iter().for_each(|thread| _ = thread.join());
}

/// Calls `is_done` until it says so.
#[cfg(test)]
pub fn until(mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 300, "a job did not end");
        thread::sleep(std::time::Duration::from_millis(2));
    }
}
