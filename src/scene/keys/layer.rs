//! The keys of `[effect.NAME.LAYER]`.

use crate::{
    base::{error::Result, limits::MAX_LAYERS},
    fire::effect::{
        Blend, Collide, Event, Layer,
        keys::{KeyValue, Keys, Kinds, LayerKey, OptionalTable},
    },
    scene::{
        field::{
            Blank, Choice, Destination, Field, Record, Rule, Value, field, read_fields, read_new,
            read_word, words,
        },
        node::{Data, Node},
        words::quoted,
    },
};

/// The layers of one effect, in file order.
#[derive(Default)]
pub(in crate::scene) struct EffectKeys(pub Vec<LayerKeys>);

#[derive(Default)]
pub(in crate::scene) struct LayerKeys {
    pub layer: Layer,
    pub texture: String,
}

impl Value for EffectKeys {
    fn read(&mut self, node: &Node, _: Rule) -> Result<()> {
        if !node.is_table() {
            return Err(node.mismatch("effect.NAME", "a table of layers"));
        }
        let count = node.entries().len();
        if count > MAX_LAYERS && node.entries().iter().all(|entry| entry.value.is_table()) {
            let message = format!("the effect has {count} layers, above the limit of {MAX_LAYERS}");
            return Err(node.entries()[MAX_LAYERS].site.error(message));
        }
        for entry in node.entries() {
            if !entry.value.is_table() {
                let help = "put a layer's keys under `[effect.NAME.LAYER]`".to_owned();
                let message = format!("an effect holds layers, and {} is none", quoted(&entry.key));
                return Err(entry.site.error_with(message, help));
            }
            let mut keys: LayerKeys = read_new(&entry.value, Rule::new("layer"))?;
            keys.layer.name.clone_from(&entry.key);
            if entry.value.has("burst") && !entry.value.has("rate") {
                keys.layer.rate = 0.0.into();
            }
            keys.layer.check_keys().map_err(|fault| entry.value.blame(fault))?;
            self.0.push(keys);
        }
        Ok(())
    }
}

impl Blank for EffectKeys {
    fn blank() -> Self {
        Self::default()
    }
}

impl Record for LayerKeys {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = fields_of(self.layer.keys());
        if let Some(texture) = fields.iter_mut().find(|field| field.rule.key == "texture") {
            texture.value = Destination::Borrowed(&mut self.texture);
        }
        fields
    }
}

/// A table of a layer's keys, as the reader and the schema take it.
pub(in crate::scene) fn fields_of(keys: Vec<LayerKey<'_>>) -> Vec<Field<'_>> {
    keys.into_iter().map(|key| key.map(|(value, _)| destination(value))).collect()
}

fn destination(value: KeyValue<'_>) -> Destination<'_> {
    Destination::Borrowed(match value {
        KeyValue::Flag(value) => value,
        KeyValue::Count(value) => value,
        KeyValue::Number(value) => value,
        KeyValue::Vector(value) => value,
        KeyValue::Spread(value) => value,
        KeyValue::OptionalSpread(value) => value,
        KeyValue::VectorSpread(value) => value,
        KeyValue::Curve(value) => value,
        KeyValue::OptionalCurve(value) => value,
        KeyValue::ColorCurve(value) => value,
        KeyValue::Blend(value) => value,
        KeyValue::Collide(value) => value,
        KeyValue::Event(value) => value,
        KeyValue::Name(value) => value,
        KeyValue::Lengths(value) => return Destination::Owned(Box::new(Lengths(value))),
        KeyValue::File => return Destination::Owned(Box::new(String::new())),
        KeyValue::Table(table) => return Destination::Owned(Box::new(SwitchedTable(table))),
        KeyValue::Kinds(table) => return Destination::Owned(Box::new(KindTable(table))),
    })
}

words!(
    Blend,
    [
        ("add", Blend::Add),
        ("smoke", Blend::Smoke),
        ("alpha", Blend::Alpha),
        ("screen", Blend::Screen),
        ("haze", Blend::Haze),
    ]
);

words!(Event, [("life", Event::Life), ("death", Event::Death), ("hit", Event::Hit)]);

pub(in crate::scene) const RESPONSES: Choice<Collide> = Choice {
    words: &[
        ("auto", Collide::Auto),
        ("slide", Collide::Slide),
        ("bounce", Collide::Bounce),
        ("die", Collide::Die),
        ("off", Collide::Off),
    ],
};

impl Value for Collide {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        *self = match node.data {
            Data::Boolean(false) => Self::Off,
            Data::Boolean(true) => Self::Auto,
            _ => RESPONSES.read(node, rule.key)?,
        };
        Ok(())
    }
}

/// One number, or a list of up to three.
pub(in crate::scene) struct Lengths<'a>(pub &'a mut [f32; 3]);

impl Value for Lengths<'_> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let given = match &node.data {
            Data::List(items) if (1..=3).contains(&items.len()) => &items[..],
            Data::List(_) => return Err(node.mismatch(rule.key, "one, two or three numbers")),
            _ => std::slice::from_ref(node),
        };
        *self.0 = [0.0; 3];
        self.0.iter_mut().zip(given).try_for_each(|(length, node)| length.read(node, rule))
    }
}

/// A table that `true` and `false` switch on and off.
pub(in crate::scene) struct SwitchedTable<'a>(pub &'a mut dyn OptionalTable);

impl Value for SwitchedTable<'_> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        self.0.switch_off();
        match node.data {
            Data::Boolean(false) => {}
            Data::Boolean(true) => drop(self.0.switch_on()),
            _ => read_fields(node, rule.key, fields_of(self.0.switch_on()))?,
        }
        Ok(())
    }
}

/// A `kind`, or a table with one.
pub(in crate::scene) struct KindTable<'a>(pub &'a mut dyn Kinds);

impl Value for KindTable<'_> {
    fn read(&mut self, node: &Node, rule: Rule) -> Result<()> {
        let kinds = self.0.kinds();
        if !node.is_table() {
            return read_word(node, rule.key, &kinds).map(|index| self.0.set_kind(index));
        }
        let kind = node.get("kind").ok_or_else(|| {
            let help = "write, for example, `kind = \"disc\"`".to_owned();
            node.site.error_with(format!("this `{}` has no `kind`", rule.key), help)
        })?;
        self.0.set_kind(read_word(kind, "kind", &kinds)?);
        let mut word = String::new();
        let mut fields = fields_of(self.0.keys());
        fields.push(field("kind", &mut word, ""));
        read_fields(node, rule.key, fields)
    }
}
