//! The scenes that the README and the manual print.

use pyrelight::{Scene, Source};

#[test]
fn every_whole_scene_in_the_manual_loads() {
    for page in [
        include_str!("../../README.md"),
        include_str!("../../docs/tutorial.md"),
        include_str!("../../docs/contact.md"),
        include_str!("../../docs/realism.md"),
        include_str!("../../docs/gameplay.md"),
    ] {
        let blocks = page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
        let scenes: Vec<_> = blocks.filter(|block| block.starts_with("format")).collect();
        assert!(!scenes.is_empty());
        for text in scenes {
            Scene::parse(&Source::new("page", text), &[]).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}
