//! The rules. Each returns a line for every place that breaks it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{parse::File, tree::Tree};

/// Each folder of `src`, and the others that it may use.
const LAYERS: [(&str, &[&str]); 8] = [
    // A crate of its own, so the compiler holds it to the public API.
    ("app", &[]),
    ("export", &["world", "scene", "render", "fire", "game", "base"]),
    ("world", &["scene", "render", "fire", "game", "base"]),
    ("scene", &["fire", "game", "base"]),
    ("render", &["fire", "base"]),
    ("fire", &["base"]),
    ("game", &["base"]),
    ("base", &[]),
];
const WITHOUT_GPU: [&str; 2] = ["fire", "game"];

fn may_use(folder: &str) -> Option<&'static [&'static str]> {
    LAYERS.iter().find(|(name, _)| *name == folder).map(|&(_, below)| below)
}

fn files_where(tree: &Tree, is_at_fault: impl Fn(&File) -> bool, fault: &str) -> Vec<String> {
    let files = tree.files.iter().filter(|file| is_at_fault(file));
    files.map(|file| format!("{} {fault}", file.name)).collect()
}

/// The imports for which `is_at_fault(folder of the file, first segment of the path)`.
fn imports_where(tree: &Tree, is_at_fault: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let mut faults = Vec::new();
    for file in tree.files.iter().filter(|file| may_use(file.folder()).is_some()) {
        for (_, path) in tree.imports(file) {
            if is_at_fault(file.folder(), path.first().map_or("", String::as_str)) {
                faults.push(format!("{} uses crate::{}", file.name, path.join("::")));
            }
        }
    }
    faults
}

/// `lib.rs` may only re-export, and `#[path]` would put a file into another folder's module.
pub fn stray_files(tree: &Tree) -> Vec<String> {
    let is_outside = |file: &File| file.name != "lib.rs" && may_use(file.folder()).is_none();
    let has_code = |file: &File| file.name == "lib.rs" && !file.definitions.is_empty();
    [
        files_where(tree, is_outside, "is in none of the folders"),
        files_where(tree, has_code, "defines something"),
        files_where(tree, |file| file.has_path_attribute, "has #[path]"),
    ]
    .concat()
}

pub fn upward_imports(tree: &Tree) -> Vec<String> {
    imports_where(tree, |from, to| {
        from != to && may_use(to).is_some() && !may_use(from).unwrap().contains(&to)
    })
}

pub fn imports_through_the_root(tree: &Tree) -> Vec<String> {
    imports_where(tree, |_, to| may_use(to).is_none())
}

pub fn wgpu_in_cpu_code(tree: &Tree) -> Vec<String> {
    let names_wgpu = |file: &File| file.mentions.iter().any(|it| it.path.contains(&"wgpu".into()));
    files_where(tree, |file| WITHOUT_GPU.contains(&file.folder()) && names_wgpu(file), "names wgpu")
}

pub fn hidden_items(tree: &Tree) -> Vec<String> {
    files_where(tree, |file| file.has_hidden_item, "has #[doc(hidden)]")
}

/// Every import that is part of a cycle. A re-export is no import: whoever uses it imports the
/// defining file.
pub fn cycles(tree: &Tree) -> Vec<String> {
    let mut graph = BTreeMap::new();
    for file in &tree.files {
        let imports = tree.imports(file).filter(|(mention, _)| !mention.is_reexport);
        let used = imports.filter_map(|(_, path)| tree.defining_file(&path));
        let others = used.map(|used| used.name.as_str()).filter(|&name| name != file.name);
        graph.insert(file.name.as_str(), others.collect::<BTreeSet<_>>());
    }
    let leads_to = |from: &str, goal: &str| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(name) = pending.pop() {
            pending.extend(graph[name].iter().copied().filter(|&next| seen.insert(next)));
        }
        seen.contains(goal)
    };
    let edges = graph.iter().flat_map(|(&from, used)| used.iter().map(move |&to| (from, to)));
    let circular = edges.filter(|&(from, to)| leads_to(to, from));
    circular.map(|(from, to)| format!("{from} -> {to}")).collect()
}
