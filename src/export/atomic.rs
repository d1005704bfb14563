//! Files that appear whole or not at all.

use std::{
    fs::{self, OpenOptions},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use crate::base::error::{Error, Result};

/// Writes a file under a temporary name and renames it, so that a failure or a kill leaves what
/// was at `path` as it was. A symbolic link is followed; a pipe or a device is written directly.
pub fn write_atomic(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_all_atomic([(path, bytes)])
}

/// As [`write_atomic`], for content that is made as it is written, so that it need not fit in
/// memory. `write` is given a buffered file. If it fails, its error is returned and nothing is left
/// behind.
pub fn write_atomic_with(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let staged = stage(path, write)?;
    staged.map_or(Ok(()), AtomicWriteFile::commit).map_err(|error| Error::io(path, error))
}

/// As [`write_atomic`], for files that belong together, such as a sheet and its sidecar. All are on
/// the disk before the first is renamed, so a full disk changes none. They are renamed in order.
pub fn write_all_atomic(
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> Result<()> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        let failed = |error| Error::io(path.as_ref(), error);
        let file = stage(path.as_ref(), |file| file.write_all(bytes.as_ref()).map_err(failed))?;
        staged.extend(file.map(|file| (path, file)));
    }
    staged
        .into_iter()
        .try_for_each(|(path, file)| file.commit().map_err(|error| Error::io(path.as_ref(), error)))
}

/// Fails if [`write_atomic`] could not begin to write `path`: its folder is missing or read-only,
/// or `path` is a folder or a read-only file. Call it before long work. It changes nothing.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let probe = |target| AtomicWriteFile::open(target)?.discard();
    file_to_replace(path)
        .and_then(|target| target.map_or(Ok(()), probe))
        .map_err(|error| Error::io(path, error))
}

/// Fills a temporary file, which is removed unless it is committed. A pipe or a device has none.
fn stage(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<Option<AtomicWriteFile>> {
    let failed = |error| Error::io(path, error);
    let fill = |file: &mut dyn Write| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.flush().map_err(failed)
    };
    let Some(target) = file_to_replace(path).map_err(failed)? else {
        fill(&mut OpenOptions::new().append(true).open(path).map_err(failed)?)?;
        return Ok(None);
    };
    let mut file = AtomicWriteFile::open(target).map_err(failed)?;
    fill(&mut file)?;
    // A full disk may show only now, while dropping the file still removes it.
    file.sync_all().map_err(failed)?;
    Ok(Some(file))
}

/// The regular file that `path` stands for, or `None` for a pipe or a device.
fn file_to_replace(path: &Path) -> io::Result<Option<PathBuf>> {
    // These name an open descriptor. Its file may be a regular one, but is the shell's to keep.
    let streams = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    let is_stream = streams.iter().any(|stream| path.starts_with(stream));
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(found) if is_stream || !found.is_file() => Ok(None),
        Ok(found) if found.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        Ok(_) => fs::canonicalize(path).map(Some),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => match path.parent() {
            Some(folder) if !Path::new(".").join(folder).is_dir() => {
                let message = format!("there is no folder {}", folder.display());
                Err(io::Error::new(ErrorKind::NotFound, message))
            }
            _ => Ok(Some(path.into())),
        },
    }
}
