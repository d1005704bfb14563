//! The files of a map: where they are, who asked for them, and their way into the `tiled` crate.

use std::{
    collections::HashMap,
    io::{self, Cursor},
    path::{Path, PathBuf},
};

use super::{cells::Chunk, json_refusal, screen};
use crate::{
    base::{
        error::{Diagnostic, Error, Result},
        files,
        limits::MAX_FILE_BYTES,
    },
    scene::import::{
        text::{cause, printable, quoted},
        xml::Xml,
    },
};

/// Tilesets, templates and images that one map reads.
const MAX_FILES: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Map,
    Tileset,
    Template,
    Image,
}

impl Kind {
    /// Also the name of the root element.
    pub fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Tileset => "tileset",
            Self::Template => "template",
            Self::Image => "image",
        }
    }
}

struct Request {
    kind: Kind,
    path: PathBuf,
    written: String,
    asked_by: PathBuf,
}

/// What is gathered from a map's files on their way in. The `tiled` crate knows a file only by
/// its ticket: an index into `requests`, written as a path.
#[derive(Default)]
pub(super) struct Sources {
    requests: Vec<Request>,
    /// By the asking file's folder and the path as written.
    tickets: HashMap<(Kind, PathBuf, String), usize>,
    text_bytes: u64,
    failure: Option<Error>,
    /// Of each of the map's tilesets.
    pub first_gids: Vec<u32>,
    /// Of each tile layer, in the order of the file.
    pub layers: Vec<Vec<Chunk>>,
    pub cell_count: usize,
    /// Those that have been read.
    pub files: Vec<PathBuf>,
}

pub(super) fn read(path: &Path) -> Result<(tiled::Map, Sources)> {
    let map =
        Request { kind: Kind::Map, path: path.into(), written: "".into(), asked_by: path.into() };
    let mut loader =
        tiled::Loader::with_reader(Sources { requests: vec![map], ..Sources::default() });
    let map = loader.load_tmx_map("0");
    let (_, mut sources) = loader.into_inner();
    match (map, sources.failure.take()) {
        (_, Some(failure)) => Err(failure),
        (Ok(map), None) => Ok((map, sources)),
        (Err(error), None) => Err(sources.fault(printable(error)).into()),
    }
}

impl Sources {
    /// A message about the map.
    pub fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).in_file(&self.requests[0].path)
    }

    /// The ticket of the file that `asked_by` means by `written`.
    pub fn ticket(&mut self, kind: Kind, asked_by: &Path, written: &str) -> usize {
        let folder = asked_by.parent().unwrap_or(Path::new(""));
        *self.tickets.entry((kind, folder.into(), written.into())).or_insert_with(|| {
            let (path, written) = (folder.into(), written.into());
            self.requests.push(Request { kind, path, written, asked_by: asked_by.into() });
            self.requests.len() - 1
        })
    }

    /// Reads the file of `ticket` with `read`. A failure names the file that asked for it.
    pub fn open<T>(
        &mut self,
        ticket: &Path,
        read: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<(Kind, PathBuf, T)> {
        let request =
            ticket.to_str().and_then(|ticket| self.requests.get(ticket.parse::<usize>().ok()?));
        let request = request.ok_or_else(|| self.fault("it refers to a file that has no name"))?;
        if self.files.len() > MAX_FILES {
            return Err(self.fault(format!("it reads over the limit of {MAX_FILES} files")).into());
        }
        let path = match request.kind {
            Kind::Map => request.path.clone(),
            _ => files::resolve(&request.path, &request.written),
        };
        let content = read(&path).map_err(|error| match error {
            Error::Input(ref fault) if request.kind != Kind::Map && fault.place.is_none() => {
                let (kind, name, help) =
                    (request.kind.name(), quoted(&request.written), fault.help.clone());
                let message = format!("cannot read the {kind} {name}: {}", cause(error));
                Diagnostic { help, ..Diagnostic::new(message).in_file(&request.asked_by) }.into()
            }
            other => other,
        })?;
        let kind = request.kind;
        if !self.files.contains(&path) {
            self.files.push(path.clone());
        }
        Ok((kind, path, content))
    }

    fn document(&mut self, ticket: &Path) -> Result<String> {
        let (kind, path, text) = self.open(ticket, |path| files::read_text(path))?;
        self.text_bytes += text.len() as u64;
        if self.text_bytes > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(self
                .fault(format!("its files add up to over the limit of {limit} MiB"))
                .into());
        }
        if text.trim_start().starts_with('{') {
            return Err(json_refusal(&path).into());
        }
        screen::document(&Xml::parse(&path, &text)?, kind, self)
    }
}

impl tiled::ResourceReader for Sources {
    type Resource = Cursor<String>;
    type Error = io::Error;

    fn read_from(&mut self, ticket: &Path) -> io::Result<Cursor<String>> {
        self.document(ticket).map(Cursor::new).map_err(|failure| {
            self.failure.get_or_insert(failure);
            io::ErrorKind::InvalidData.into()
        })
    }
}
