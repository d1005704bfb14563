//! A control: a plain value, or `{ keys = [{ time, value }, ...] }`.

use crate::{
    base::{bounds::Bounds, error::Result, limits::MAX_KEYFRAMES},
    fire::Keyframe,
    scene::{
        field::{Blank, Destination, Field, Rule, Value, check_keys, read_new},
        node::{Data, Node},
        values::{Sample, check_rising},
    },
};

pub(in crate::scene) struct Control<'a, P, T> {
    pub plain: &'a mut P,
    keys: &'a mut Vec<Keyframe<T>>,
}

pub(super) fn control<'a, P: Value, T: Sample + Blank>(
    key: &'static str,
    (plain, keys): (&'a mut P, &'a mut Vec<Keyframe<T>>),
    description: &'static str,
) -> Field<'a> {
    Field::new(key, Destination::Owned(Box::new(Control { plain, keys })), description)
}

impl<P: Value, T: Sample + Blank> Value for Control<'_, P, T> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let Some(list) = node.get("keys") else { return self.plain.read(node, rule) };
        if list.items().is_empty() {
            return Err(list.mismatch("keys", "a list of one or more `{ time, value }`"));
        }
        Rule { key: "keys", most: MAX_KEYFRAMES, ..rule }.check_count(list, list.items().len())?;
        for item in list.items() {
            check_keys(item, "keys", &["time", "value"])?;
            let (Some(time), Some(value)) = (item.get("time"), item.get("value")) else {
                return Err(item.mismatch("keys", "made of `{ time, value }`"));
            };
            let time = read_new(time, Rule { bounds: Bounds::TIME, ..Rule::new("time") })?;
            self.keys.push(Keyframe::new(time, read_new(value, rule)?));
        }
        check_rising(self.keys.iter().map(|key| key.time), list.items())?;
        // Beside its keys, the wind may still have the variance of its gusts.
        check_keys(node, rule.key, &["keys", "variance"])?;
        match node.entries().iter().find(|entry| !entry.key.eq_ignore_ascii_case("keys")) {
            Some(entry) => self.plain.read(
                &Node { data: Data::Table(vec![entry.clone()]), site: node.site.clone() },
                rule,
            ),
            None => Ok(()),
        }
    }
}
