//! A file manager's half of X11's drag and drop.

use std::{error::Error, path::Path};

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, CreateWindowAux,
            EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
        },
    },
    wrapper::ConnectionExt as _,
};

const VERSION: u32 = 5;

/// Returns once the window `target` has taken the file.
pub fn drop_file(display: &str, target: u32, path: &Path) -> Result<(), Box<dyn Error>> {
    let (x, screen) = x11rb::connect(Some(display))?;
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, root) = (x.generate_id()?, x.setup().roots[screen].root);
    let plain = CreateWindowAux::new();
    x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &plain)?;
    x.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME)?;
    let watch = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    x.change_window_attributes(target, &watch)?;
    let tell = |name, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, target, atom(name), data);
        x.send_event(false, target, EventMask::NO_EVENT, message).map(drop)
    };
    tell("XdndEnter", [source, VERSION << 24, atom("text/uri-list"), 0, 0])?;
    tell("XdndPosition", [source, 0, 0, CURRENT_TIME, atom("XdndActionCopy")])?;
    let finished = atom("XdndFinished");
    loop {
        x.flush()?;
        match x.wait_for_event()? {
            Event::SelectionRequest(request) => {
                let (window, property) = (request.requestor, request.property);
                let uri = format!("file://{}\r\n", path.display());
                x.change_property8(
                    PropMode::REPLACE,
                    window,
                    property,
                    request.target,
                    uri.as_bytes(),
                )?;
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    sequence: 0,
                    time: request.time,
                    requestor: window,
                    selection: request.selection,
                    target: request.target,
                    property,
                };
                x.send_event(false, window, EventMask::NO_EVENT, answer)?;
                tell("XdndDrop", [source, 0, CURRENT_TIME, 0, 0])?;
            }
            Event::ClientMessage(message) if message.type_ == finished => return Ok(()),
            Event::DestroyNotify(_) | Event::Error(_) => return Err("the window has gone".into()),
            _ => {}
        }
    }
}
