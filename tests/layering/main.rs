//! The shape of `src`: which folder may use which, and no cycles between files.
//!
//! Code under `#[cfg(test)]` is exempt from every rule.

mod examples;
mod parse;
mod rules;
mod tree;

use std::{path::Path, sync::LazyLock};

use tree::Tree;

#[track_caller]
fn assert_holds(rule: fn(&Tree) -> Vec<String>) {
    static SRC: LazyLock<Tree> = LazyLock::new(|| {
        let tree = Tree::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let imports = tree.files.iter().map(|file| tree.imports(file).count()).sum::<usize>();
        assert!(imports > tree.files.len(), "only {imports} imports were found");
        tree
    });
    let faults = rule(&SRC);
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn every_file_is_in_one_of_the_eight_folders() {
    assert_holds(rules::stray_files);
}

#[test]
fn each_folder_uses_only_those_below_it() {
    assert_holds(rules::upward_imports);
}

#[test]
fn no_import_goes_through_the_crate_root() {
    assert_holds(rules::imports_through_the_root);
}

#[test]
fn no_files_import_one_another_in_a_cycle() {
    assert_holds(rules::cycles);
}

#[test]
fn fire_and_game_never_name_wgpu() {
    assert_holds(rules::wgpu_in_cpu_code);
}

#[test]
fn nothing_public_is_hidden_from_the_docs() {
    assert_holds(rules::hidden_items);
}
