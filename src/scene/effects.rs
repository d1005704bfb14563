//! Finding the effect that a name or a path stands for.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    Source, builtin,
    field::{Rule, read_new},
    flows::{Defined, Flows},
    format::read_keys,
    inputs::{Inputs, asked_at},
    keys::{EffectKeys, SceneKeys},
    node::{Entry, Node, Site},
    solids,
    words::{choices, quoted, same},
};
use crate::{
    base::{
        bounds::Fault,
        error::{Diagnostic, Error, Result},
        files,
    },
    fire::effect::{Effect, Shape},
};

impl Effect {
    /// An effect that a built-in scene defines, such as `campfire`. Each call gives the same one,
    /// so that its fires are drawn together; [`Arc::make_mut`] gives a copy to edit.
    pub fn builtin(name: &str) -> Result<Arc<Self>> {
        static MADE: Mutex<Vec<Arc<Effect>>> = Mutex::new(Vec::new());
        let entry = builtin::effect(name).ok_or_else(|| unknown(name, []))?;
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(effect) = made.iter().find(|effect| effect.name == entry.key) {
            return Ok(effect.clone());
        }
        let keys = read_new(&entry.value, Rule::new("effect"))?;
        let effect = Arc::new(build(
            (entry, keys),
            (&Source::new(name, ""), Defined::default()),
            &mut Inputs::default(),
            &mut Flows::default(),
        )?);
        made.push(effect.clone());
        Ok(effect)
    }

    /// The effect in a scene's text, which must have exactly one. Textures are relative to the
    /// current folder.
    pub fn from_toml(text: &str) -> Result<Arc<Self>> {
        let effects = defined_by(
            &Source::new("effect", text),
            &mut Inputs::default(),
            &mut Flows::default(),
        )?;
        pick(&effects, None).cloned()
    }
}

/// What [`Source::effects`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effects {
    /// In the order of the file. There is at least one.
    pub effects: Vec<Arc<Effect>>,
    /// The other files that were read for them, such as textures.
    pub files: Vec<PathBuf>,
}

impl Source {
    /// The effects that it defines. Its emitters and the rest of its scene are not loaded.
    pub fn effects(&self) -> Result<Effects> {
        let mut inputs = Inputs::default();
        let effects = defined_by(self, &mut inputs, &mut Flows::default())?;
        if effects.is_empty() {
            let file = self.path().unwrap_or(Path::new(self.name()));
            pick(&effects, None).map_err(|error| files::in_file(error, file))?;
        }
        Ok(Effects { effects, files: inputs.files })
    }
}

/// The effects of one scene. Each is made once, so that emitters share it.
pub(super) struct Library<'a> {
    flows: Flows<'a>,
    /// The scene's own, in file order.
    own: Vec<Arc<Effect>>,
    by_name: HashMap<String, Arc<Effect>>,
    by_reference: HashMap<(PathBuf, String), Arc<Effect>>,
    by_file: HashMap<PathBuf, Vec<Arc<Effect>>>,
}

impl<'a> Library<'a> {
    pub fn new(own: Vec<Arc<Effect>>, flows: Flows<'a>) -> Self {
        let by_name =
            own.iter().map(|effect| (effect.name.to_lowercase(), effect.clone())).collect();
        Self { flows, own, by_name, by_reference: HashMap::new(), by_file: HashMap::new() }
    }

    /// The effect that a file in `folder` means by `written`. Errors without a place get `site`.
    pub fn find(
        &mut self,
        written: &str,
        folder: &Path,
        site: &Site,
        inputs: &mut Inputs,
    ) -> Result<Arc<Effect>> {
        let (name, reference) = (written.to_lowercase(), (folder.to_owned(), written.to_owned()));
        if let Some(effect) = self.by_name.get(&name).or(self.by_reference.get(&reference)) {
            return Ok(effect.clone());
        }
        if builtin::effect(written).is_some() {
            return Effect::builtin(written);
        }
        let is_file = files::resolve(folder, written).is_file();
        if !is_file && !written.contains(['.', '/', '\\', '#']) {
            let own = self.own.iter().map(|effect| effect.name.as_str());
            return Err(asked_at(site, unknown(written, own)));
        }
        let (file, wanted) = match written.rsplit_once('#') {
            Some((file, name)) if !is_file => (file, Some(name)),
            _ => (written, None),
        };
        let path = inputs.find(folder, file, site)?;
        let effect = self.in_file(&path, wanted, inputs).map_err(|error| asked_at(site, error))?;
        self.by_reference.insert(reference, effect.clone());
        Ok(effect)
    }

    fn in_file(
        &mut self,
        path: &Path,
        name: Option<&str>,
        inputs: &mut Inputs,
    ) -> Result<Arc<Effect>> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.into());
        if !self.by_file.contains_key(&identity) {
            let source = Source::of_file(path)?;
            source.texture.iter().try_for_each(|(_, image)| inputs.count(image))?;
            self.by_file.insert(identity.clone(), defined_by(&source, inputs, &mut self.flows)?);
            inputs.record(source.texture_file);
            inputs.warnings.extend(source.warnings);
        }
        pick(&self.by_file[&identity], name).cloned().map_err(|error| files::in_file(error, path))
    }
}

/// The effects of a file that is read for them alone. Its emitters are not followed, so no file
/// leads to another.
fn defined_by(
    source: &Source,
    inputs: &mut Inputs,
    flows: &mut Flows<'_>,
) -> Result<Vec<Arc<Effect>>> {
    let tree = source.tree()?;
    build_all(&tree, &mut read_keys(&tree)?, source, inputs, flows)
}

/// Makes the effects of the scene `tree` from their keys, which it takes.
pub(super) fn build_all(
    tree: &Node,
    keys: &mut SceneKeys,
    source: &Source,
    inputs: &mut Inputs,
    flows: &mut Flows<'_>,
) -> Result<Vec<Arc<Effect>>> {
    solids::obstruct(&keys.colliders, tree, &mut keys.flows.0)?;
    let entries = tree.nearest("effect").entries().iter().zip(std::mem::take(&mut keys.effects.0));
    let defined =
        Defined { names: tree.get("flow").map_or(&[], Node::entries), settings: &keys.flows.0 };
    entries.map(|effect| build(effect, (source, defined), inputs, flows).map(Arc::new)).collect()
}

fn build(
    (entry, keys): (&Entry, EffectKeys),
    (source, defined): (&Source, Defined<'_>),
    inputs: &mut Inputs,
    flows: &mut Flows<'_>,
) -> Result<Effect> {
    let mut effect = Effect::new(&entry.key, []);
    for (mut keys, entry) in keys.0.into_iter().zip(entry.value.entries()) {
        let site = &entry.value.nearest("texture").site;
        keys.layer.texture = match &source.texture {
            _ if keys.texture.is_empty() => None,
            Some((name, image)) if *name == keys.texture => Some(image.clone()),
            _ => Some(inputs.image(source.folder(), &keys.texture, site)?),
        };
        if let Some(advection) = &mut keys.layer.flow {
            let node = entry.value.nearest("flow");
            let found = flows.find(node, defined, source.folder());
            let (table, file) =
                found.map_err(|error| asked_at(&node.nearest("table").site, error))?;
            advection.table = Some(table);
            inputs.record(file);
        }
        let file = entry.value.nearest("shape.file");
        let name = entry.value.nearest("shape").get("file").and_then(Node::text);
        match (&mut keys.layer.shape, name) {
            (Shape::Mesh { mesh, .. }, Some(name)) => {
                *mesh = Some(inputs.mesh(source.folder(), name, &file.site)?)
            }
            (Shape::Image { image, .. }, Some(name)) => {
                *image = Some(inputs.image(source.folder(), name, &file.site)?)
            }
            _ => {}
        }
        let named = |mut fault: Fault| {
            if let Some(name) = name {
                fault.message = format!("{}: {}", quoted(name), fault.message);
            }
            entry.value.blame(fault)
        };
        keys.layer.shape.check_file().map_err(named)?;
        keys.layer.check_flipbook().map_err(|fault| entry.value.blame(fault))?;
        effect.layers.push(keys.layer);
    }
    for (index, entry) in entry.value.entries().iter().enumerate() {
        effect.check_family(index).map_err(|fault| entry.value.blame(fault))?;
    }
    Ok(effect)
}

fn pick<'a>(effects: &'a [Arc<Effect>], name: Option<&str>) -> Result<&'a Arc<Effect>> {
    let names = || effects.iter().map(|effect| effect.name.as_str()).collect::<Vec<_>>();
    match (effects, name) {
        ([], _) => Err(Error::invalid("there is no `[effect.NAME]` in it")),
        ([only], None) => Ok(only),
        ([first, ..], None) => {
            let example = quoted(&format!("FILE#{}", first.name));
            let message = format!("there are {} effects in it, not one", effects.len());
            Err(Diagnostic::new(message).with_help(format!("pick one, as in {example}")).into())
        }
        (_, Some(name)) => {
            effects.iter().find(|effect| same(&effect.name, name)).ok_or_else(|| {
                let message = format!("there is no effect called {} in it", quoted(name));
                Diagnostic { help: choices(name, &names()), ..Diagnostic::new(message) }.into()
            })
        }
    }
}

fn unknown<'a>(name: &str, own: impl IntoIterator<Item = &'a str>) -> Error {
    let mut known: Vec<&str> = own.into_iter().collect();
    for builtin in builtin::effect_names() {
        if !known.contains(&builtin) {
            known.push(builtin);
        }
    }
    let message = format!("there is no effect called {}", quoted(name));
    Diagnostic { help: choices(name, &known), ..Diagnostic::new(message) }.into()
}
