//! Each rule on made-up trees, to show that it can fail.

use crate::{rules, tree::Tree};

type Rule = fn(&Tree) -> Vec<String>;

/// A tree that keeps every rule.
const SOUND: [(&str, &str); 9] = [
    ("lib.rs", "mod base; mod fire; mod render; pub use base::Error; pub use fire::Fires;"),
    ("app/main.rs", "use pyrelight::Fires; fn main() { crate::run() }"),
    ("base/mod.rs", "pub struct Error;"),
    ("fire/mod.rs", "mod fires; mod track; pub use fires::Fires; pub use track::*;"),
    ("fire/fires.rs", "use super::Track; pub struct Fires;"),
    ("fire/track.rs", "use crate::base::Error; pub(in crate::fire) struct Track;"),
    ("game/mod.rs", "//! No wgpu::Device here.\nconst NOTE: &str = \"crate::fire::Fires\";"),
    ("render/mod.rs", "mod pool; pub struct Pool(wgpu::Buffer);"),
    ("render/pool.rs", "use crate::fire::{self, Fires}; fn f(_: fire::Track) {}"),
];

/// The sound tree, with `code` added to the file `name`.
fn with(name: &str, code: &str) -> Vec<(String, String)> {
    let mut sources = SOUND.map(|(name, text)| (name.to_owned(), text.to_owned())).to_vec();
    match sources.iter_mut().find(|(known, _)| known == name) {
        Some((_, text)) => *text += code,
        None => sources.push((name.into(), code.into())),
    }
    sources
}

#[track_caller]
fn assert_caught(rule: Rule, name: &str, codes: &[&str]) {
    assert_eq!(rule(&Tree::new(&SOUND)), [""; 0]);
    for code in codes {
        let faults = rule(&Tree::new(&with(name, code)));
        assert!(faults.iter().any(|fault| fault.starts_with(name)), "{code}: {faults:?}");
    }
}

#[test]
fn a_stray_file() {
    assert_caught(rules::stray_files, "util.rs", &[""]);
    assert_caught(rules::stray_files, "util/mod.rs", &[""]);
    assert_caught(rules::stray_files, "lib.rs", &["pub fn helper() {}"]);
    assert_caught(rules::stray_files, "app/main.rs", &["#[path = \"../base/mod.rs\"] mod base;"]);
}

#[test]
fn an_upward_import_however_it_is_written() {
    let codes = [
        "use crate::{base, render::Pool as P};",
        "pub use crate::render::*;",
        "use super::super::render;",
        "fn f(_: Vec<crate::render::Pool>) {}",
        "fn f() { use crate::render::Pool; }",
        "fn f() { assert!([crate::render::Pool::new()].is_empty()); }",
        "macro_rules! m { () => { $crate::render::Pool } }",
        "mod inner { use super::super::super::render::Pool; }",
        "#[cfg(not(test))] use crate::render::Pool;",
        "use crate::game::NOTE;",
    ];
    assert_caught(rules::upward_imports, "fire/track.rs", &codes);
}

#[test]
fn an_import_through_the_root() {
    let codes = ["use crate::Error;", "use super::*;", "fn f(_: crate::Fires) {}"];
    assert_caught(rules::imports_through_the_root, "render/mod.rs", &codes);
}

#[test]
fn a_cycle_even_through_a_re_export() {
    let codes = ["use super::fires::Fires;", "use super::Fires;", "fn f(_: crate::Fires) {}"];
    assert_caught(rules::cycles, "fire/track.rs", &codes);
    let three = rules::cycles(&Tree::new(&with("base/mod.rs", "use crate::fire::Fires;")));
    let expected = [
        "base/mod.rs -> fire/fires.rs",
        "fire/fires.rs -> fire/track.rs",
        "fire/track.rs -> base/mod.rs",
    ];
    assert_eq!(three, expected);

    let parent = ("game/mod.rs", "mod child; struct Parent; fn f() { child::g() }");
    let child = ("game/child.rs", "use super::Parent; pub fn g() {}");
    assert_eq!(rules::cycles(&Tree::new(&[parent, child])).len(), 2);
}

#[test]
fn wgpu_where_there_is_no_gpu() {
    let codes = ["use wgpu as gpu;", "struct S(::wgpu::Buffer);", "m!(wgpu::Color::BLACK);"];
    assert_caught(rules::wgpu_in_cpu_code, "fire/track.rs", &codes);
    assert_caught(rules::wgpu_in_cpu_code, "game/mod.rs", &codes);
}

#[test]
fn a_hidden_item() {
    let codes = [
        "#[doc(hidden)] pub use fire::Track;",
        "impl Error { #[doc(hidden)] pub fn f() {} }",
        "#[cfg_attr(unix, doc(hidden))] pub mod m {}",
    ];
    assert_caught(rules::hidden_items, "lib.rs", &codes);
}

#[test]
fn tests_are_exempt() {
    let code = "use crate::{Error, fire::Fires, render::Pool}; use wgpu::Device;";
    let inline = with("fire/track.rs", &format!("#[cfg(test)] mod tests {{ {code} }}"));
    let mut apart = with("fire/track.rs", "#[cfg(test)] mod tests;");
    apart.push(("fire/track/tests.rs".into(), code.into()));
    let rules: [Rule; 4] = [
        rules::upward_imports,
        rules::imports_through_the_root,
        rules::cycles,
        rules::wgpu_in_cpu_code,
    ];
    for rule in rules {
        assert!(rule(&Tree::new(&inline)).is_empty() && rule(&Tree::new(&apart)).is_empty());
        assert!(!rule(&Tree::new(&with("fire/track.rs", code))).is_empty());
    }
}
