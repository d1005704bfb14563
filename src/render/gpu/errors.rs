//! Failures of the device, as values.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    pin::pin,
    task::{Context, Poll, Waker},
};

use crate::base::error::{Error, Result};

/// Turns the errors of a stretch of wgpu calls into a value, where wgpu's default is a panic.
pub(super) struct ErrorScopes {
    // Scopes must be popped innermost first, and fields are dropped in order.
    memory: wgpu::ErrorScopeGuard,
    validation: wgpu::ErrorScopeGuard,
    /// Such as a shader that the driver fails to compile.
    internal: wgpu::ErrorScopeGuard,
}

impl ErrorScopes {
    pub fn new(device: &wgpu::Device) -> Self {
        let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
        let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
        Self {
            memory: device.push_error_scope(wgpu::ErrorFilter::OutOfMemory),
            validation,
            internal,
        }
    }

    /// Native backends answer at once. A browser answers later, and is not waited for.
    pub fn finish(self) -> Result<()> {
        let caught = [self.memory, self.validation, self.internal].map(|scope| {
            match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(error) => error,
                Poll::Pending => None,
            }
        });
        caught.into_iter().flatten().next().map_or(Ok(()), |e| Err(Error::gpu(e.to_string())))
    }
}

pub(super) fn device_lost() -> Error {
    Error::gpu("the device was lost")
}

/// Blocks until `submission`, or everything submitted, has run.
pub(crate) fn wait(device: &wgpu::Device, submission: Option<wgpu::SubmissionIndex>) -> Result<()> {
    if cfg!(target_family = "wasm") {
        return Err(Error::gpu("a browser cannot wait for the GPU, so it has no counts or times"));
    }
    let wait = wgpu::PollType::Wait { submission_index: submission, timeout: None };
    // wgpu panics if it meets the loss of the device while it waits.
    match catch_unwind(AssertUnwindSafe(|| device.poll(wait))) {
        Ok(polled) => polled.map(drop).map_err(|error| Error::gpu(error.to_string())),
        Err(_) => Err(device_lost()),
    }
}
