//! `KEY=VALUE` edits to a scene's tree.

use std::sync::Arc;

use super::{
    builtin,
    node::{Data, Document, Entry, Node, Site},
    syntax::parse_value,
    words::{choices, quoted, same},
};
use crate::base::error::Result;

/// Deeper than any key of a scene.
const DEEPEST: usize = 16;

/// Applies one override to the tree of a scene.
pub(super) fn apply(root: &mut Node, text: &str) -> Result<()> {
    let document = Arc::new(Document { file: None, text: text.trim().into() });
    let site = Site { span: 0..document.text.len(), document };
    let (keys, value_start) = split(site.text()).ok_or_else(|| {
        site.error_with("expected KEY=VALUE", "write, for example, `post.bloom=0.2`".to_owned())
    })?;
    let value = read_value(&site.part(value_start..site.span.end))?;

    let mut node = root;
    for (depth, key) in keys.iter().enumerate() {
        let is_last = depth + 1 == keys.len();
        let names_effect_or_layer = same(&keys[0], "effect") && (depth == 1 || depth == 2);
        if names_effect_or_layer && !is_last && !node.has(key) {
            // Were it made here, a misspelt name would quietly add a layer.
            let copy = builtin::effect(key).filter(|_| depth == 1);
            let copy = copy.ok_or_else(|| no_such_name(node, key, depth == 1, &site))?;
            *child(node, &copy.key, false, &site)? = copy.value.clone();
        }
        if depth > 0 && !names_effect_or_layer {
            unfold(node, &keys[depth - 1], key, &site);
        }
        node = child(node, key, is_last, &site)?;
    }
    *node = value;
    Ok(())
}

/// The parts of the dotted key, which may be quoted, and the offset of the value.
fn split(text: &str) -> Option<(Vec<String>, usize)> {
    let (mut keys, mut rest) = (Vec::new(), text);
    while keys.len() < DEEPEST {
        let (key, after) = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split_once(quote)?,
            _ => rest.split_at(rest.find(['.', '=']).filter(|&end| end > 0)?),
        };
        keys.push(key.trim().to_owned());
        let (mark, after) = after.trim_start().split_at_checked(1)?;
        rest = after.trim_start();
        match mark {
            "=" => return Some((keys, text.len() - rest.len())),
            "." => {}
            _ => return None,
        }
    }
    None
}

/// A TOML value, or else a loosely written number, or a bare word as a string.
fn read_value(site: &Site) -> Result<Node> {
    let text = site.text();
    match parse_value(site) {
        Err(_) if !text.starts_with(['[', '{', '"', '\'']) => {
            // TOML has no `.5`, `5.` or `007`, but people type them.
            let float = text.parse().ok().filter(|number: &f64| number.is_finite());
            let number = text.parse().ok().map(Data::Integer).or(float.map(Data::Float));
            let data = number.unwrap_or_else(|| Data::String(text.into()));
            Ok(Node { data, site: site.clone() })
        }
        value => value,
    }
}

/// Rewrites a short form as the table that it stands for, so that `key` can be set in it.
fn unfold(node: &mut Node, name: &str, key: &str, site: &Site) {
    let is_spread = node.has("mean") || node.has("variance");
    let is_keys = node.items().first().is_some_and(|key| key.is_table() || !key.items().is_empty());
    let kept: &[&str] = match (&node.data, key.to_lowercase().as_str()) {
        (Data::Table(entries), "0") if entries.is_empty() && !same(name, "legend") => {
            node.data = Data::List(Vec::new());
            return;
        }
        (Data::Table(_), "start" | "end") if is_spread => &["start", "end"],
        (Data::Table(_), _) => return,
        (Data::String(_), _) if same(name, "shape") => &["kind"],
        (Data::String(_) | Data::Boolean(_), _) => &[],
        (_, "mean" | "variance") if !is_keys => &["mean"],
        (_, "start" | "end") if !is_keys => &["start", "end"],
        _ => return,
    };
    let entry = |&key: &&str| Entry { key: key.into(), site: site.clone(), value: node.clone() };
    *node = Node { data: Data::Table(kept.iter().map(entry).collect()), site: site.clone() };
}

/// The value at `key`, which starts as an empty table if it is new. A list that has items grows
/// only by a whole one, so that a miscounted index is not taken for a new item.
fn child<'a>(node: &'a mut Node, key: &str, is_whole: bool, site: &Site) -> Result<&'a mut Node> {
    let empty = Node { data: Data::Table(Vec::new()), site: site.clone() };
    match &mut node.data {
        Data::Table(entries) => {
            let index = entries.iter().position(|entry| same(&entry.key, key));
            let index = index.unwrap_or_else(|| {
                entries.push(Entry { key: key.into(), site: site.clone(), value: empty });
                entries.len() - 1
            });
            Ok(&mut entries[index].value)
        }
        Data::List(items) => {
            let count = items.len();
            let end = count + usize::from(is_whole || count == 0);
            let index =
                key.parse::<usize>().ok().filter(|&index| index < end).ok_or_else(|| {
                    let message = format!("{} is not an index into a list of {count}", quoted(key));
                    site.error_with(message, "count from 0, as in `emitter.0.scale`".to_owned())
                })?;
            items.extend((index == count).then_some(empty));
            Ok(&mut items[index])
        }
        _ => Err(site.error(format!("the value that should hold {} is not a table", quoted(key)))),
    }
}

fn no_such_name(
    table: &Node,
    name: &str,
    is_effect: bool,
    site: &Site,
) -> crate::base::error::Error {
    let mut known: Vec<_> = table.entries().iter().map(|entry| entry.key.as_str()).collect();
    if is_effect {
        known.extend(
            builtin::effect_names().filter(|name| !table.has(name)).map(|name| -> &str { name }),
        );
    }
    let kind = if is_effect { "effect" } else { "layer" };
    site.error_with(format!("there is no {kind} called {}", quoted(name)), choices(name, &known))
}
