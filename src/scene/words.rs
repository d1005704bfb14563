//! Names as people type them.

pub(super) use crate::base::error::quoted;

/// Whether two names differ at most in letter case.
pub(super) fn same(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        a.to_lowercase() == b.to_lowercase()
    }
}

/// Suggests the name that `written` is most likely a slip for.
pub(super) fn did_you_mean<S: AsRef<str>>(written: &str, known: &[S]) -> Option<String> {
    let written = written.to_lowercase();
    let length = written.chars().count();
    let distances = known.iter().map(AsRef::as_ref).filter_map(|name| {
        // The comparison is quadratic, so it is kept to names that could be close.
        let comparable = length <= 100 && name.len() <= 4 * length + 8;
        comparable.then(|| (strsim::osa_distance(&written, &name.to_lowercase()), name))
    });
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= length.div_ceil(3) && distance < length)
        .then(|| format!("did you mean {}?", quoted(name)))
}

/// Suggests a name or, if none is close, lists them.
pub(super) fn choices<S: AsRef<str>>(written: &str, known: &[S]) -> Option<String> {
    const MOST: usize = 40;
    did_you_mean(written, known).or_else(|| {
        let names: Vec<_> = known.iter().take(MOST).map(|name| quoted(name.as_ref())).collect();
        let more = if known.len() > MOST { ", …" } else { "" };
        (!names.is_empty()).then(|| format!("the choices are {}{more}", names.join(", ")))
    })
}
