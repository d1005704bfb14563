//! egui takes one click from each frame's events, and a slow frame can gather several.

use egui::Event;

/// Holds back what follows a click, for the frames after it.
#[derive(Default)]
pub struct ClickQueue(Vec<Event>);

impl ClickQueue {
    /// Leaves in `events` those that this frame should have.
    pub fn ration(&mut self, events: &mut Vec<Event>) {
        self.0.append(events);
        // A drag must begin in a frame of its own, or it would take hold of what it ends on.
        let mut button = None;
        let must_wait = |event: &Event| match (button, event) {
            (Some(false), _) | (Some(true), Event::PointerMoved(_)) => true,
            (_, Event::PointerButton { pressed, .. }) => {
                button = Some(*pressed);
                false
            }
            _ => false,
        };
        let count = self.0.iter().position(must_wait).unwrap_or(self.0.len());
        events.extend(self.0.drain(..count));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
