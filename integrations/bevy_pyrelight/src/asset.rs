//! Effects as assets.

use std::{path::PathBuf, sync::Arc};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
};
use pyrelight::{Source, effect::Effect};

/// A kind of fire. A TOML file gives its first effect, and `FILE#NAME` any other.
///
/// Its pipelines are compiled as soon as it is an asset, so hold a handle from the loading screen on.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct FireEffect(pub Arc<Effect>);

impl FireEffect {
    /// A built-in effect, such as `explosion`.
    pub fn builtin(name: &str) -> pyrelight::Result<Self> {
        Effect::builtin(name).map(Self)
    }
}

#[derive(TypePath)]
pub(crate) struct EffectLoader {
    /// The folder of the default asset source. Pyrelight reads an effect's textures from there.
    root: PathBuf,
}

impl EffectLoader {
    pub fn new(app: &App) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        let folder = PathBuf::from(plugins.first().map_or("assets", |plugin| &plugin.file_path));
        #[cfg(not(any(target_family = "wasm", target_os = "android")))]
        let folder = bevy::asset::io::file::FileAssetReader::get_base_path().join(folder);
        Self { root: folder }
    }
}

impl AssetLoader for EffectLoader {
    type Asset = FireEffect;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<FireEffect> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let found = Source::from_bytes(self.root.join(context.path().path()), &bytes)?.effects()?;
        for file in found.files.iter().filter_map(|file| file.strip_prefix(&self.root).ok()) {
            // Reading it through Bevy is what makes a change to it reload the effect. It has been
            // read already, so a failure here costs only that.
            let _ = context.read_asset_bytes(AssetPath::from_path(file).into_owned()).await;
        }
        for effect in &found.effects {
            context.add_labeled_asset(effect.name.clone(), FireEffect(effect.clone()));
        }
        Ok(FireEffect(found.effects[0].clone()))
    }

    fn extensions(&self) -> &[&str] {
        &["fire.toml"]
    }
}
