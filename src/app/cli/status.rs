//! Exit statuses.

use pyrelight::Error;

use super::{interrupt, terminal};

/// How a command ended. A later variant is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// There is no path, or the images differ.
    No = 1,
    BadInput = 2,
    /// The GPU, the display or a file failed.
    Failed = 3,
    Interrupted = interrupt::EXIT_STATUS as isize,
}

impl Status {
    /// For a command that answers a question.
    pub fn of_answer(is_yes: bool) -> Self {
        if is_yes { Self::Done } else { Self::No }
    }

    /// Prints `error` and returns its status. A closed pipe and an interrupt are not printed.
    pub fn report(error: &Error) -> Self {
        let status = match error {
            _ if terminal::is_closed_pipe(error) => return Self::Done,
            _ if interrupt::is_requested() => return Self::Interrupted,
            Error::Input(_) => Self::BadInput,
            _ => Self::Failed,
        };
        terminal::error(error);
        status
    }
}

#[cfg(test)]
mod tests {
    use pyrelight::{Headless, Scene, World};

    use super::*;

    #[test]
    fn a_lost_device_is_status_3() {
        let world = World::new(&Scene::open("plume").unwrap()).unwrap();
        let mut headless = Headless::new(None).unwrap();
        headless.device().destroy();
        let error = headless.render(&world, [8, 8]).unwrap_err();
        assert!(error.to_string().contains("the device was lost"), "{error}");
        assert_eq!(Status::report(&error) as u8, 3);
    }
}
