//! What is said of one key of a file: its range, its unit and its meaning.

use super::bounds::Bounds;

/// What the reader must know of a key.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub key: &'static str,
    /// Of every number in the value.
    pub bounds: Bounds,
    /// Whether one number may stand for all three parts of a vector.
    pub is_color: bool,
    /// Entries in a list or in a table of names.
    pub most: usize,
}

impl Rule {
    pub const fn new(key: &'static str) -> Self {
        Self { key, bounds: Bounds::SIGNED, is_color: false, most: usize::MAX }
    }
}

/// One key of a table, and its value.
pub(crate) struct Field<V> {
    pub rule: Rule,
    pub value: V,
    pub is_required: bool,
    pub notes: Notes,
}

/// What only people and editors need to know of a key.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "export"), allow(dead_code))]
pub(crate) struct Notes {
    pub description: &'static str,
    pub unit: Option<&'static str>,
    pub slider: Option<[f64; 2]>,
    pub is_logarithmic: bool,
    pub is_path: bool,
    /// Whether the default depends on other keys, as the description then says.
    pub is_derived: bool,
    pub group: Option<&'static str>,
}

impl<V> Field<V> {
    pub fn new(key: &'static str, value: V, description: &'static str) -> Self {
        let notes = Notes { description, ..Notes::default() };
        Self { rule: Rule::new(key), value, is_required: false, notes }
    }

    /// The same key with another value.
    pub fn map<W>(self, change: impl FnOnce(V) -> W) -> Field<W> {
        let Self { rule, value, is_required, notes } = self;
        Field { rule, value: change(value), is_required, notes }
    }

    pub fn within(self, bounds: Bounds) -> Self {
        Self { rule: Rule { bounds, ..self.rule }, ..self }
    }

    pub fn at_most(self, most: usize) -> Self {
        Self { rule: Rule { most, ..self.rule }, ..self }
    }

    pub fn color(self) -> Self {
        Self { rule: Rule { is_color: true, ..self.rule }, ..self }.within(Bounds::LIGHT)
    }

    /// A share, from 0 to 1.
    pub fn share(self) -> Self {
        self.within(Bounds::SHARE).slider(0.0, 1.0)
    }

    /// A moment or a stretch of scene time.
    pub fn seconds(self) -> Self {
        self.within(Bounds::TIME).unit("s").slider(0.0, 10.0)
    }

    /// A place in the world.
    pub fn position(self) -> Self {
        self.within(Bounds::POSITION).unit("m").slider(-10.0, 10.0)
    }

    pub fn degrees(self) -> Self {
        self.unit("°").slider(-180.0, 180.0)
    }

    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { notes: Notes { unit: Some(unit), ..self.notes }, ..self }
    }

    pub fn slider(self, low: f64, high: f64) -> Self {
        Self { notes: Notes { slider: Some([low, high]), ..self.notes }, ..self }
    }

    pub fn log_slider(self, low: f64, high: f64) -> Self {
        Self { notes: Notes { is_logarithmic: true, ..self.notes }, ..self }.slider(low, high)
    }

    pub fn path(self) -> Self {
        Self { notes: Notes { is_path: true, ..self.notes }, ..self }
    }

    pub fn derived(self) -> Self {
        Self { notes: Notes { is_derived: true, ..self.notes }, ..self }
    }

    pub fn group(self, group: &'static str) -> Self {
        Self { notes: Notes { group: Some(group), ..self.notes }, ..self }
    }
}
