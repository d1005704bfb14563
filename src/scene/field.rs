//! Tables whose keys are listed once, for both the reader and the schema.

use super::{
    node::{Data, Node},
    words::{choices, quoted, same},
};
pub(super) use crate::base::field::Rule;
use crate::base::{self, error::Result};

/// A value that can say how it is written.
#[cfg(feature = "export")]
pub(super) trait Describe {
    /// The schema of this type, with the value as its default.
    fn describe(&mut self, rule: Rule) -> serde_json::Value;
}

/// Without the schema there is nothing to describe.
#[cfg(not(feature = "export"))]
pub(super) trait Describe {}
#[cfg(not(feature = "export"))]
impl<T> Describe for T {}

/// What a key may hold.
pub(super) trait Value: Describe {
    /// Replaces the default in `self` by what `node` says.
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()>;
}

/// A value that can stand in a list or be switched on.
pub(super) trait Blank: Value + Sized {
    /// Whether `true` stands for the blank value.
    const HAS_SWITCH: bool = false;

    fn blank() -> Self;
}

/// A table with fixed keys.
pub(super) trait Record {
    /// Every key, bound to the place that its value goes to.
    fn fields(&mut self) -> Vec<Field<'_>>;
}

impl Rule {
    pub(super) fn check_count(self, node: &Node, count: usize) -> Result<()> {
        let Self { key, most, .. } = self;
        if count <= most {
            return Ok(());
        }
        Err(node.site.error(format!("`{key}` has {count} entries, above the limit of {most}")))
    }
}

/// One key of a [`Record`].
pub(super) type Field<'a> = base::field::Field<Destination<'a>>;

/// Where a key's value goes.
pub(super) enum Destination<'a> {
    Borrowed(&'a mut dyn Value),
    Owned(Box<dyn Value + 'a>),
}

impl Destination<'_> {
    pub fn get(&mut self) -> &mut dyn Value {
        match self {
            Self::Borrowed(value) => *value,
            Self::Owned(value) => value.as_mut(),
        }
    }
}

pub(super) fn field<'a>(
    key: &'static str,
    value: &'a mut dyn Value,
    description: &'static str,
) -> Field<'a> {
    Field::new(key, Destination::Borrowed(value), description)
}

/// Fails if the table `node` has a key that is not `known`.
pub(super) fn check_keys(node: &Node, table: &str, known: &[&str]) -> Result<()> {
    let is_known = |key: &str| known.iter().any(|known| same(known, key));
    match node.entries().iter().find(|entry| !is_known(&entry.key)) {
        None => Ok(()),
        Some(entry) => Err(entry.site.error_with(
            format!("unknown key {} in `{table}`", quoted(&entry.key)),
            misplaced(&entry.key).or_else(|| choices(&entry.key, known)),
        )),
    }
}

/// In TOML a key belongs to the header above it, which surprises people who add one at the end.
fn misplaced(key: &str) -> Option<String> {
    let key =
        ["format", "tick_rate", "wind", "background"].into_iter().find(|top| same(top, key))?;
    Some(format!("`{key}` is a key of the whole scene: move it above the first `[header]`"))
}

pub(super) fn read_fields(node: &Node, table: &str, fields: Vec<Field<'_>>) -> Result<()> {
    if !node.is_table() {
        return Err(node.mismatch(table, "a table"));
    }
    check_keys(node, table, &fields.iter().map(|field| field.rule.key).collect::<Vec<_>>())?;
    for Field { rule, mut value, is_required, .. } in fields {
        match node.get(rule.key) {
            Some(child) => value.get().read(child, rule)?,
            None if is_required => {
                return Err(node.site.error(format!("this `{table}` has no `{}`", rule.key)));
            }
            None => {}
        }
    }
    Ok(())
}

impl<T: Record> Value for T {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        read_fields(node, rule.key, self.fields())
    }
}

impl<T: Record + Default> Blank for T {
    const HAS_SWITCH: bool = true;

    fn blank() -> Self {
        Self::default()
    }
}

/// `false` switches off whatever can be absent.
impl<T: Blank> Value for Option<T> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        *self = match node.data {
            Data::Boolean(false) => None,
            Data::Boolean(true) if T::HAS_SWITCH => Some(T::blank()),
            _ => Some(read_new(node, rule)?),
        };
        Ok(())
    }
}

impl<T: Blank> Value for Vec<T> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let key = rule.key;
        match &node.data {
            Data::List(items) => rule.check_count(node, items.len())?,
            Data::Table(_) if node.site.text().starts_with('[') => {
                let message = format!("`{key}` must be a list of tables, not one table");
                return Err(node.site.error_with(message, "double the brackets".to_owned()));
            }
            _ => return Err(node.mismatch(key, "a list")),
        }
        *self = node.items().iter().map(|item| read_new(item, rule)).collect::<Result<_>>()?;
        Ok(())
    }
}

/// A table whose keys are names of the user's choosing. The values are in the order of its entries.
pub(super) struct Named<T>(pub Vec<T>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Blank> Value for Named<T> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        if !node.is_table() {
            return Err(node.mismatch(rule.key, "a table of named tables"));
        }
        rule.check_count(node, node.entries().len())?;
        let values = node.entries().iter().map(|entry| read_new(&entry.value, rule));
        self.0 = values.collect::<Result<_>>()?;
        Ok(())
    }
}

pub(super) fn read_new<T: Blank>(node: &Node, rule: Rule) -> Result<T> {
    let mut value = T::blank();
    value.read(node, rule)?;
    Ok(value)
}

/// One of a few words, each of which stands for a `T`.
pub(super) struct Choice<T: 'static> {
    pub words: &'static [(&'static str, T)],
}

impl<T: Clone> Choice<T> {
    pub fn read(&self, node: &Node, key: &str) -> Result<T> {
        let known: Vec<_> = self.words.iter().map(|&(word, _)| word).collect();
        read_word(node, key, &known).map(|index| self.words[index].1.clone())
    }
}

/// Which of the `known` words `node` is.
pub(super) fn read_word(node: &Node, key: &str, known: &[&str]) -> Result<usize> {
    let Data::String(written) = &node.data else {
        return Err(node.mismatch(key, &format!("a word such as \"{}\"", known[0])));
    };
    known.iter().position(|word| same(word, written)).ok_or_else(|| {
        let message = format!("`{key}` cannot be {}", quoted(written));
        node.site.error_with(message, choices(written, known))
    })
}

/// Spells the variants of an enum.
macro_rules! words {
    ($type:ty, $words:expr) => {
        const _: () = {
            use $crate::scene::{field, node::Node};
            const CHOICE: field::Choice<$type> = field::Choice { words: &$words };

            impl field::Value for $type {
                fn read(
                    &mut self,
                    node: &Node,
                    rule: field::Rule,
                ) -> $crate::base::error::Result<()> {
                    CHOICE.read(node, rule.key).map(|value| *self = value)
                }
            }

            #[cfg(feature = "export")]
            impl field::Describe for $type {
                fn describe(&mut self, _: field::Rule) -> serde_json::Value {
                    CHOICE.describe(self)
                }
            }
        };
    };
}
pub(super) use words;
