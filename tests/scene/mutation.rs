//! Damaged input is refused or loaded, and never panics.

use pyrelight::{Error, Scene, Source};

use crate::support::*;

#[rustfmt::skip]
const SNIPPETS: &[&str] = &[
    "0", "-1", "0.5", "1e-30", "1e7", "-1e7", "1e39", "nan", "-inf", "true", "false", "''", "'é'",
    "99999999999999999999999999999999999999999", "[]", "{}", "[[]]", "[0, 0]", "[0, 0, 0]", "[{}]",
    "{ mean = 1, variance = 2 }", "{ start = 0 }", "'.'", "'\"'", "1,5", "\n", "\r", "\\", "#", "'''",
    "\"", "=", ".", "‹", "\u{feff}", "\0",
];

/// A xorshift generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % end
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.below(items.len())]
    }
}

fn mutate(text: &mut String, dice: &mut Dice) {
    let at = text.floor_char_boundary(dice.below(text.len()));
    let until =
        |from: usize, ends: &[char]| text[from..].find(ends).map_or(text.len(), |end| from + end);
    let (span, new) = match dice.below(4) {
        0 => (at..text.floor_char_boundary(at + dice.below(4)), dice.pick(SNIPPETS)),
        1 => (text[..at].rfind('\n').unwrap_or(0)..until(at, &['\n']), ""),
        kind => {
            // A whole new value, which mostly leaves the syntax intact.
            let start = (until(at, &['=']) + 1).min(text.len());
            let ends: &[char] = if kind == 2 { &['\n'] } else { &['\n', ',', '}'] };
            (start..until(start, ends), dice.pick(SNIPPETS))
        }
    };
    text.replace_range(span, new);
}

fn source() -> Source {
    let source = Source::open(in_repository("tests/scene/format1.toml")).unwrap();
    if cfg!(feature = "images") {
        return source;
    }
    source.with_text(Source::open("plume").unwrap().text().into())
}

#[test]
fn mutated_scenes() {
    let (source, mut dice, mut loaded) = (source(), Dice(0x5eed), 0);
    for _ in 0..2000 {
        let mut text = source.text().to_owned();
        (0..=dice.below(2)).for_each(|_| mutate(&mut text, &mut dice));
        match Scene::parse(&source.with_text(text.clone()), &[]) {
            Ok(scene) => loaded += usize::from(scene.time().is_finite()),
            Err(Error::Input(error)) => assert!(error.place.is_some(), "{error}\n{text}"),
            Err(error) => panic!("{error}\n{text}"),
        }
    }
    assert!((100..1900).contains(&loaded), "{loaded} loaded, so one side is hardly tried");
}

#[test]
fn random_overrides() {
    let starts = ["", "", "effect.hearth.flame.", "effect.plume.flame.", "emitter.2.", "camera."];
    let words = [
        "0", "1", "size", "start", "mean", "variance", "shape", "kind", "effect", "emitter",
        "grid", "keys", "map", "legend", "rows", "atlas", "position", "é", "'", "\"a.b\"", "",
    ];
    let (source, mut dice) = (source(), Dice(0xf1e));
    for _ in 0..1000 {
        let keys: Vec<_> = (0..=dice.below(3)).map(|_| dice.pick(&words)).collect();
        let edit = format!("{}{}={}", dice.pick(&starts), keys.join("."), dice.pick(SNIPPETS));
        let result = Scene::parse(&source, std::slice::from_ref(&edit));
        assert!(matches!(result, Ok(_) | Err(Error::Input(_))), "{edit:?}: {result:?}");
    }
}
