//! Reading numbers, vectors, spreads and curves.

use super::{
    field::{Blank, Rule, Value, check_keys},
    node::{Data, Node},
};
use crate::{
    base::{bounds::Bounds, error::Result, limits::MAX_KEYS},
    fire::effect::{Curve, Key, Spread},
    game::grid::Cell,
};

const SPREAD_KEYS: [&str; 2] = ["mean", "variance"];

fn number(node: &Node, Rule { key, bounds, .. }: Rule) -> Result<f64> {
    let value = match node.data {
        Data::Integer(value) => value as f64,
        Data::Float(value) => value,
        _ => return Err(node.mismatch(key, "a number")),
    };
    bounds.check(key, value).map_err(|fault| node.site.error(fault.message))?;
    Ok(value)
}

fn whole(node: &Node, rule: Rule) -> Result<i128> {
    match (&node.data, number(node, rule)?) {
        (&Data::Integer(exact), _) => Ok(exact),
        (_, value) if value.fract() == 0.0 => Ok(value as i128),
        (_, value) => {
            Err(node.site.error(format!("`{}` is {value}, but must be a whole number", rule.key)))
        }
    }
}

fn numbers<const N: usize>(node: &Node, rule: Rule) -> Result<[f64; N]> {
    let mut values = [0.0; N];
    match &node.data {
        Data::List(items) if items.len() == N => {
            for (value, item) in values.iter_mut().zip(items) {
                *value = number(item, rule)?;
            }
        }
        Data::Integer(_) | Data::Float(_) if rule.is_color => values.fill(number(node, rule)?),
        _ => return Err(node.mismatch(rule.key, &format!("a list of {N} numbers"))),
    }
    Ok(values)
}

/// The value itself, or the mean of a spread that does not vary.
fn fixed<'a>(node: &'a Node, key: &str) -> Result<&'a Node> {
    let is_zero = |node: &Node| matches!(node.data, Data::Integer(0) | Data::Float(0.0));
    if let Some(variance) = node.get("variance")
        && !is_zero(variance)
        && (variance.items().is_empty() || !variance.items().iter().all(is_zero))
    {
        let help = "it is one value for all particles: write it plainly".to_owned();
        return Err(variance.site.error_with(format!("`{key}` cannot have a variance"), help));
    }
    let Some(mean) = node.get("mean") else { return Ok(node) };
    check_keys(node, key, &SPREAD_KEYS)?;
    Ok(mean)
}

macro_rules! plain {
    ($($type:ty => |$node:ident, $rule:ident| $read:expr;)*) => {$(
        impl Value for $type {
            fn read(&mut self, node: &Node, $rule: Rule) -> Result<()> {
                let $node = fixed(node, $rule.key)?;
                *self = $read;
                Ok(())
            }
        }

        impl Blank for $type {
            fn blank() -> Self {
                Self::default()
            }
        }
    )*};
}

plain! {
    f32 => |node, rule| number(node, rule)? as f32;
    f64 => |node, rule| number(node, rule)?;
    u32 => |node, rule| narrow(node, rule)?;
    u64 => |node, rule| narrow(node, rule)?;
    [f32; 3] => |node, rule| numbers(node, rule)?.map(|value| value as f32);
    [f64; 3] => |node, rule| numbers(node, rule)?;
    [f64; 2] => |node, rule| numbers(node, rule)?;
    [u32; 2] => |node, rule| wholes(node, rule)?;
    [u32; 4] => |node, rule| wholes(node, rule)?;
    Cell => |node, rule| wholes::<i32, 2>(node, rule)?.into();
}

fn narrow<T: TryFrom<i128>>(node: &Node, rule: Rule) -> Result<T> {
    let value = whole(node, rule)?.try_into();
    value.map_err(|_| node.site.error(format!("`{}` is too large", rule.key)))
}

fn wholes<T: TryFrom<i128> + Copy + Default, const N: usize>(
    node: &Node,
    rule: Rule,
) -> Result<[T; N]> {
    numbers::<N>(node, rule)?;
    let mut values = [T::default(); N];
    for (value, item) in values.iter_mut().zip(node.items()) {
        *value = narrow(item, rule)?;
    }
    Ok(values)
}

impl Value for bool {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let Data::Boolean(value) = node.data else {
            return Err(node.mismatch(rule.key, "`true` or `false`"));
        };
        *self = value;
        Ok(())
    }
}

impl Value for String {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let Data::String(text) = &node.data else {
            return Err(node.mismatch(rule.key, "a string"));
        };
        self.clone_from(text);
        Ok(())
    }
}

impl Blank for String {
    fn blank() -> Self {
        Self::new()
    }
}

/// What a spread or a curve is made of: a number or a vector.
pub(super) trait Sample: Value + Copy + Default {
    fn parts(&self) -> &[f32];
}

impl Sample for f32 {
    fn parts(&self) -> &[f32] {
        std::slice::from_ref(self)
    }
}

impl Sample for [f32; 3] {
    fn parts(&self) -> &[f32] {
        self
    }
}

impl<T: Sample> Value for Spread<T> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        self.variance = T::default();
        if node.items().len() == 2 && self.mean.parts().len() == 1 {
            let message = format!("`{}` must be a number or a spread, not a list", rule.key);
            let help = "a range from 1 to 3 is `{ mean = 2, variance = 1 }`".to_owned();
            return Err(node.site.error_with(message, help));
        }
        if !node.is_table() {
            return self.mean.read(node, rule);
        }
        if node.has("start") || node.has("end") {
            let message = format!("`{}` cannot change over life", rule.key);
            return Err(node.site.error_with(message, "write `{ mean, variance }`".to_owned()));
        }
        check_keys(node, rule.key, &SPREAD_KEYS)?;
        if let Some(mean) = node.get("mean") {
            self.mean.read(mean, rule)?;
        }
        let Some(variance) = node.get("variance") else { return Ok(()) };
        let bounds = rule.bounds.of_variance();
        self.variance.read(variance, Rule { key: "variance", bounds, is_color: true, ..rule })?;
        let mut parts = self.mean.parts().iter().zip(self.variance.parts());
        parts
            .try_for_each(|(&mean, &variance)| rule.bounds.check_spread(rule.key, mean, variance))
            .map_err(|fault| variance.site.error(fault.message))
    }
}

impl Blank for Spread<f32> {
    fn blank() -> Self {
        Self::default()
    }
}

impl<T: Sample> Value for Curve<T> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let default = self.around(0.0).0;
        let spread = |node: Option<&Node>| {
            let mut spread = default;
            node.map_or(Ok(()), |node| spread.read(node, rule)).map(|()| spread)
        };
        check_keys(node, rule.key, &["start", "end", "mean", "variance"])?;
        *self = if node.has("start") || node.has("end") {
            check_keys(node, rule.key, &["start", "end"])?;
            Self::Linear { start: spread(node.get("start"))?, end: spread(node.get("end"))? }
        } else if node.items().first().is_some_and(|key| key.is_table() || !key.items().is_empty())
        {
            Self::Keys(read_keys(node, rule, spread)?)
        } else if matches!(node.data, Data::List(_)) && default.mean.parts().len() == 1 {
            let wanted = "a number, `{ start, end }` or a list of `[at, value]` keys";
            return Err(node.mismatch(rule.key, wanted));
        } else {
            Self::Constant(spread(Some(node))?)
        };
        Ok(())
    }
}

fn read_keys<T>(
    list: &Node,
    rule: Rule,
    spread: impl Fn(Option<&Node>) -> Result<Spread<T>>,
) -> Result<Vec<Key<T>>> {
    Rule { most: MAX_KEYS, ..rule }.check_count(list, list.items().len())?;
    let mut keys: Vec<Key<T>> = Vec::new();
    for item in list.items() {
        check_keys(item, rule.key, &["at", "value"])?;
        let (at_node, value) = match (item.items(), item.get("at"), item.get("value")) {
            ([at, value], ..) | (_, Some(at), Some(value)) => (at, value),
            _ => {
                return Err(
                    item.mismatch(rule.key, "made of `[at, value]` or `{ at, value }` keys")
                );
            }
        };
        let at = number(at_node, Rule { key: "at", bounds: Bounds::SHARE, ..rule })? as f32;
        if let Some(last) = keys.last().filter(|last| last.at >= at) {
            let message =
                format!("the keys of `{}` must rise, but {at} follows {}", rule.key, last.at);
            return Err(at_node.site.error(message));
        }
        keys.push(Key { at, value: spread(Some(value))? });
    }
    Ok(keys)
}

/// Temperature is the only curve that can be absent, and 1500 K leaves brightness as it is.
impl Blank for Curve<f32> {
    fn blank() -> Self {
        1500.0.into()
    }
}

/// Fails unless the `time` of each of `nodes` is later than the one before.
pub(super) fn check_rising(times: impl Iterator<Item = f64>, nodes: &[Node]) -> Result<()> {
    let mut last = f64::NEG_INFINITY;
    for (time, node) in times.zip(nodes) {
        if time <= last {
            let message = format!("the times must rise, but {time} follows {last}");
            return Err(node.nearest("time").site.error(message));
        }
        last = time;
    }
    Ok(())
}
