//! The keyboard: one table for handling keys, for menus and for the list that `?` shows.

use egui::{Context, Event, Grid, Key, KeyboardShortcut, Modifiers, RichText, Ui};

use super::{controls::heading, theme::ACCENT};
use crate::viewer::{
    bake::export::Format,
    editor::{Command, Destination, Editor},
};

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Shift is ignored where it is not asked for, so a key with it comes before the same without.
static BINDINGS: [(Modifiers, Key, Command, &str); 26] = [
    (PLAIN, Key::Space, Command::Play, "Play or pause"),
    (PLAIN, Key::Comma, Command::Step(-1), "One tick back"),
    (PLAIN, Key::Period, Command::Step(1), "One tick on"),
    (PLAIN, Key::OpenBracket, Command::Speed(-1), "Slower"),
    (PLAIN, Key::CloseBracket, Command::Speed(1), "Faster"),
    (PLAIN, Key::Home, Command::Rewind, "Back to time 0"),
    (PLAIN, Key::T, Command::Still, "Pause at the scene's still"),
    (PLAIN, Key::Delete, Command::Remove, "Remove what is selected"),
    (PLAIN, Key::C, Command::ResetCamera, "The scene's own camera"),
    (PLAIN, Key::K, Command::KeepCamera, "Keep this view in the scene"),
    (PLAIN, Key::V, Command::NextView, "Next debug view"),
    (PLAIN, Key::G, Command::Overlays, "Overlays"),
    (PLAIN, Key::X, Command::Split, "Full against thinned detail"),
    (PLAIN, Key::H, Command::Panels, "Panels"),
    (PLAIN, Key::P, Command::Screenshot, "Screenshot"),
    (CTRL, Key::N, Command::Gallery, "New fire…"),
    (CTRL, Key::O, Command::Browse, "Open…"),
    (CTRL_SHIFT, Key::S, Command::SaveAs, "Save as…"),
    (CTRL, Key::S, Command::Save, "Save"),
    (CTRL, Key::E, Command::Export(Format::Sheet), "Export sheet…"),
    (CTRL_SHIFT, Key::Z, Command::Redo, "Redo"),
    (CTRL, Key::Z, Command::Undo, "Undo"),
    (CTRL, Key::Q, Command::Leave(Destination::Quit), "Quit"),
    (PLAIN, Key::F9, Command::RestartGpu, "Restart the GPU"),
    (PLAIN, Key::Questionmark, Command::Keys, "Keys"),
    (PLAIN, Key::F1, Command::Keys, ""),
];

/// Second shortcuts, as other programs have them.
static ALIASES: [(Modifiers, Key, Command, &str); 3] = [
    (CTRL, Key::Y, Command::Redo, ""),
    (PLAIN, Key::Backspace, Command::Remove, ""),
    (PLAIN, Key::F12, Command::Screenshot, ""),
];

/// Keys that the viewport handles itself, listed here for the help.
const POINTER: [(&str, &str); 11] = [
    ("Drag", "Orbit"),
    ("Right or Shift drag", "Pan"),
    ("Scroll, pinch", "Zoom"),
    ("Shift scroll", "Pan"),
    ("Click the ground", "Send the leader there; with Ignite, light it"),
    ("Click a leader", "Take over its squad"),
    ("Arrows, WASD", "Walk the leader"),
    ("F", "Place a fire at the pointer"),
    ("Drag a fire's ring", "Move it; with Ctrl, up and down"),
    ("Click a number", "Type it"),
    ("Right-click a name", "Reset it to its default"),
];

/// `deferred` holds a command for one frame, in which a text field commits its value.
pub fn obey(context: &Context, editor: &mut Editor, deferred: &mut Option<Command>) {
    if let Some(command) = deferred.take() {
        editor.run(command);
    }
    if editor.prompt.is_some() {
        return;
    }
    if context.text_edit_focused() {
        *deferred = finish_typing(context);
        return;
    }
    // In the order of typing, since one slow frame can gather several keys.
    context.input_mut(|input| {
        input
            .events
            .retain(|event| command_of(event).map(|command| editor.run(command.clone())).is_none());
    });
}

fn command_of(event: &Event) -> Option<&'static Command> {
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    let mut bindings = BINDINGS.iter().chain(&ALIASES);
    let binding = bindings.find(|bound| bound.1 == key && modifiers.matches_logically(bound.0));
    binding.map(|(_, _, command, _)| command)
}

/// Turns a key that saves or leaves into Enter, and returns its command.
fn finish_typing(context: &Context) -> Option<Command> {
    context.input_mut(|input| {
        input.events.iter_mut().find_map(|event| {
            let command = command_of(event).filter(|command| {
                matches!(
                    command,
                    Command::Save | Command::SaveAs | Command::Browse | Command::Leave(_)
                )
            })?;
            *event = Event::Key {
                key: Key::Enter,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers: PLAIN,
            };
            Some(command.clone())
        })
    })
}

/// A command's name, and its key.
pub fn describe(context: &Context, command: &Command) -> (&'static str, String) {
    let binding = BINDINGS.iter().find(|binding| binding.2 == *command);
    binding.map_or_else(Default::default, |&(modifiers, key, _, name)| {
        let symbol = key.symbol_or_name();
        let is_mark = modifiers.is_none() && symbol.is_ascii() && !",.".contains(symbol);
        (
            name,
            if is_mark {
                symbol.into()
            } else {
                context.format_shortcut(&KeyboardShortcut::new(modifiers, key))
            },
        )
    })
}

pub fn hint(context: &Context, command: &Command) -> String {
    let (name, key) = describe(context, command);
    format!("{name}  ({key})")
}

pub fn list(ui: &mut Ui) {
    let named = BINDINGS.iter().filter(|binding| !binding.3.is_empty());
    let keys: Vec<_> =
        named.map(|binding| describe(ui, &binding.2)).map(|(name, key)| (key, name)).collect();
    let pointer = POINTER.map(|(how, what)| (how.to_owned(), what));
    let (playing, files) = keys.split_at(15);
    let section = |ui: &mut Ui, title: &str, rows: &[(String, &str)]| {
        heading(ui, title);
        Grid::new(title).spacing([14.0, 0.0]).show(ui, |ui| {
            for (how, what) in rows {
                ui.label(RichText::new(how).color(ACCENT));
                ui.label(*what);
                ui.end_row();
            }
        });
    };
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| section(ui, "Pointer", &pointer));
        ui.add_space(18.0);
        ui.vertical(|ui| section(ui, "Time and view", playing));
        ui.add_space(18.0);
        ui.vertical(|ui| section(ui, "Files", files));
    });
}
