//! Reading and writing files, with errors that name them.

use std::io::Write;
use std::path::Path;

use super::{Error, Result};

/// An error about `path`.
pub fn error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(cause).about(path.display())
}

/// The extension in lower case, or "" without one.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Reads a text file, as UTF-8 unless its byte order mark says otherwise.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|cause| error(path, cause))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Refuses an `output` that is one of the `inputs` under any name.
pub fn check_apart<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing)) {
        return Err(error(output, "it is an input, so it is not written over; choose another name"));
    }
    Ok(())
}

/// Writes the whole file or leaves the old one: the bytes go to a neighbour, which is then renamed.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        // Follow a link, so that its target is replaced and not the link itself.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = target.metadata().ok();
        if existing.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or pipe, such as /dev/stdout, must not be renamed over.
            return std::fs::write(&target, bytes);
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        let mut neighbour =
            tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        if let Some(old) = existing {
            neighbour.as_file().set_permissions(old.permissions())?;
        }
        neighbour.write_all(bytes)?;
        neighbour.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => error(path, "cannot write it: its folder does not exist"),
        kind => error(path, format!("cannot write it: {kind}")),
    })
}
