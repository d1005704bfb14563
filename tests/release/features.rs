//! Cargo features. This reads the manifest, because a renamed feature would silently switch the
//! other tests off.

use std::collections::BTreeSet;

use toml::de::DeTable;

/// Each feature, and the others that it turned on.
const RELEASED: [(&str, &[&str]); 7] = [
    ("default", &["viewer", "cli"]),
    ("images", &[]),
    ("export", &["images"]),
    ("import", &["images"]),
    ("flip", &[]),
    ("cli", &["export", "import", "flip"]),
    ("viewer", &["cli"]),
];

#[test]
fn every_feature_exists_and_turns_on_what_it_did() {
    let manifest = DeTable::parse(include_str!("../../Cargo.toml")).unwrap().into_inner();
    let features = manifest["features"].get_ref();
    for (feature, implied) in RELEASED {
        assert!(features.get(feature).is_some(), "`{feature}` is gone");
        let (mut enabled, mut pending) = (BTreeSet::new(), vec![feature]);
        while let Some(name) = pending.pop() {
            let list = features.get(name).and_then(|list| list.get_ref().as_array());
            let names = list.into_iter().flatten().filter_map(|name| name.get_ref().as_str());
            pending.extend(names.filter(|&name| enabled.insert(name)));
        }
        assert!(implied.iter().all(|name| enabled.contains(name)), "`{feature}`: {enabled:?}");
    }
}
