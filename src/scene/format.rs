//! Reading a file of a known format.

use super::{
    field::{Rule, read_new},
    keys::{FORMAT, SceneKeys},
    node::{Data, Node},
};
use crate::base::error::Result;

/// Reads every key of a file, and checks all that needs no other file.
pub(super) fn read_keys(tree: &Node) -> Result<SceneKeys> {
    check_format(tree)?;
    let keys: SceneKeys = read_new(tree, Rule::new("scene"))?;
    keys.settings.detail.check_keys().map_err(|fault| tree.nearest("detail").blame(fault))?;
    keys.lighting.outside.check_keys().map_err(|fault| tree.nearest("lighting").blame(fault))?;
    for (flow, entry) in keys.flows.0.iter().zip(tree.nearest("flow").entries()) {
        flow.check().map_err(|fault| entry.value.blame(fault))?;
    }
    Ok(keys)
}

/// Comes first, since a newer file's other keys would only mislead.
pub(super) fn check_format(tree: &Node) -> Result<()> {
    let Some(format) = tree.get("format") else {
        let help = format!("start the file with `format = {FORMAT}`");
        return Err(tree.site.error_with("there is no `format`", help));
    };
    let version = match format.data {
        Data::Integer(version) => version as f64,
        Data::Float(version) if version.is_finite() => version,
        _ => return Ok(()),
    };
    if version > FORMAT.into() {
        let message =
            format!("format {version} is newer than this Pyrelight, which reads {FORMAT}");
        return Err(format.site.error_with(message, "update Pyrelight".to_owned()));
    }
    Ok(())
}
