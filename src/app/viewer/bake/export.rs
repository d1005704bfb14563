//! The files that the viewer exports. Each writer returns what to tell the user.

use std::path::{Path, PathBuf};

use pyrelight::{
    Headless, Result, World,
    export::{
        Alpha, Flipbook, MAX_GIF_FPS, Sheet, SheetPaths, check_writable, encode_gif, encode_png,
        to_8_bit, write_all_atomic, write_atomic,
    },
};

use super::cells::{Background, Layer, flattened};
use crate::viewer::job::Progress;

/// The most frames of a GIF, and the most pixels along its side.
const MOST_GIF: (f64, u32) = (500.0, 1024);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Sheet,
    Gif,
    Still,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sheet => "sheet",
            Self::Gif => "GIF",
            Self::Still => "still",
        }
    }

    pub fn extension(self) -> &'static str {
        if self == Self::Gif { "gif" } else { "png" }
    }

    /// Every file that an export to `path` writes. Fails if one cannot be written.
    pub fn files(self, flipbook: &Flipbook, path: &Path) -> Result<Vec<PathBuf>> {
        if self != Self::Sheet {
            return check_writable(path).map(|()| vec![path.into()]);
        }
        let paths = SheetPaths::new(path);
        flipbook.check_paths(&paths).and_then(|()| flipbook.files(&paths))
    }
}

/// How a picture of the view is exported.
#[derive(Clone, Copy)]
pub struct Still {
    pub size: [u32; 2],
    pub is_transparent: bool,
}

impl Default for Still {
    fn default() -> Self {
        Self { size: [1920, 1080], is_transparent: false }
    }
}

impl Still {
    pub fn write(
        self,
        headless: &mut Headless,
        world: &World,
        path: &Path,
        progress: &Progress,
    ) -> Result<String> {
        let image = match self.is_transparent {
            true => to_8_bit(&headless.render_transparent(world, self.size)?, Alpha::Straight)?,
            false => headless.render(world, self.size)?,
        };
        progress.report(0.7)?;
        write_one(path, encode_png(&image)?, progress)
    }
}

pub fn write_sheet(sheet: &Sheet, path: &Path, progress: &Progress) -> Result<String> {
    let files = sheet.encode(&SheetPaths::new(path))?;
    progress.report(1.0)?;
    write_all_atomic(files.iter().map(|(path, bytes)| (path, bytes)))?;
    let others =
        files[1..].iter().filter_map(|(path, _)| Some(path.file_name()?.to_string_lossy()));
    Ok(format!("Exported {}, with {}", path.display(), others.collect::<Vec<_>>().join(", ")))
}

/// The sheet's cells as they play over `background`.
pub fn write_gif(
    sheet: &Sheet,
    background: Background,
    path: &Path,
    progress: &Progress,
) -> Result<String> {
    let most = (sheet.seconds * MAX_GIF_FPS).floor().clamp(1.0, MOST_GIF.0);
    // Cells of unequal length need frames between them.
    let count =
        if sheet.flipbook().retime { most } else { most.min(sheet.flipbook().cells().into()) };
    let frame = |number: u32| {
        progress.report(0.5 * number as f32 / count as f32)?;
        let cell = sheet.cell_at((f64::from(number) + 0.5) / count * sheet.seconds);
        flattened((sheet, Layer::Colors), Some(cell), background, MOST_GIF.1)
    };
    let frames = (0..count as u32).map(frame).collect::<Result<Vec<_>>>()?;
    write_one(path, encode_gif(&frames, (count / sheet.seconds).min(MAX_GIF_FPS))?, progress)
}

fn write_one(path: &Path, bytes: Vec<u8>, progress: &Progress) -> Result<String> {
    progress.report(1.0)?;
    write_atomic(path, bytes).map(|()| format!("Exported {}", path.display()))
}
