//! `pyrelight list`, `new` and `adapters`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pyrelight::{Diagnostic, Result, Scene, Source};

use super::{
    output::{Outputs, extension, require_extension, write_together},
    stats, terminal,
};

/// Written beside a new scene, for editors to complete and check it by.
const SCHEMA_FILE: &str = "pyrelight.schema.json";

#[derive(clap::Args)]
pub struct NewArgs {
    /// The built-in scene to copy; any other name gets a copy of campfire
    name: PathBuf,
    /// The file to write [default: NAME.toml]
    #[arg(short, long, value_name = "F.toml")]
    output: Option<PathBuf>,
    /// The built-in scene to copy, if NAME is not one; or a model to show burning
    #[arg(long, value_name = "SCENE")]
    from: Option<String>,
    /// Make a round fire this many metres across, in place of a copy
    #[arg(
        long,
        value_name = "M",
        requires = "power",
        conflicts_with = "from",
        allow_negative_numbers = true
    )]
    diameter: Option<f64>,
    /// The heat that the round fire releases, in kilowatts
    #[arg(long, value_name = "KW", requires = "diameter", allow_negative_numbers = true)]
    power: Option<f64>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub fn list() -> Result<()> {
    let width = Scene::builtins().map(|(name, _)| name.len()).max().unwrap_or_default();
    Scene::builtins()
        .try_for_each(|(name, about)| terminal::print(format_args!("{name:<width$}  {about}")))
}

pub fn adapters() -> Result<()> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapters = pyrelight::adapters(&instance);
    if adapters.is_empty() {
        // Its error says what to install.
        pyrelight::open_device(&instance, None, None)?;
    }
    adapters.iter().try_for_each(|adapter| terminal::print(stats::describe(&adapter.get_info())))
}

fn is_model(path: &Path) -> bool {
    ["obj", "gltf", "glb"].contains(&extension(path).as_str())
}

/// The scene that shows `model` burning. It names the model by its file's name alone.
fn burning(model: &Path, scene: &Path) -> Result<Source> {
    let source = Source::open(model)?;
    let folder = |path: &Path| fs::canonicalize(path.with_file_name(".")).ok();
    if folder(model) != folder(scene) {
        let diagnostic = Diagnostic::new("the new scene must be in the model's folder");
        return Err(diagnostic.in_file(model).with_help("name a file there with `-o`").into());
    }
    Ok(source)
}

pub fn new(args: &NewArgs) -> Result<()> {
    let path = match &args.output {
        Some(path) => path.clone(),
        None if extension(&args.name) == "toml" => args.name.clone(),
        None => args.name.with_added_extension("toml"),
    };
    require_extension(&path, &["toml"])?;
    let stem = args.name.file_stem().unwrap_or_default().to_string_lossy();
    let size = args.diameter.zip(args.power);
    let source = match (&args.from, size) {
        (_, Some((diameter, power))) => Source::pool_fire(diameter, power)?,
        (Some(name), _) if is_model(Path::new(name)) => burning(Path::new(name), &path)?,
        (Some(name), _) => Source::builtin(name)?,
        // With `-o`, the name can mean nothing but a scene.
        _ if args.output.is_some() => Source::builtin(&stem)?,
        _ => Source::builtin(&stem).or_else(|_| Source::builtin("campfire"))?,
    };

    let mut outputs = Outputs::sparing(None::<&Path>);
    let scene_file = outputs.claim_new(&path, args.force)?;
    let (schema_path, schema) = (path.with_file_name(SCHEMA_FILE), Scene::schema() + "\n");
    let schema_file = match fs::read(&schema_path) {
        Ok(present) if present == schema.as_bytes() => None,
        Ok(_) if !args.force => {
            terminal::warn(
                &Diagnostic::new("the schema is not this version's, and was left as it is")
                    .in_file(&schema_path)
                    .with_help("delete it, and the next `pyrelight new` writes it afresh"),
            );
            None
        }
        _ => Some(outputs.claim(&schema_path)?),
    };
    let text = format!("#:schema ./{SCHEMA_FILE}\n{}", source.text());
    let mut files: Vec<_> = schema_file.iter().map(|file| (file, schema.as_bytes())).collect();
    files.push((&scene_file, text.as_bytes()));
    write_together(&files)?;
    let origin =
        if size.is_some() { String::new() } else { format!(", a copy of {}", source.name()) };
    terminal::note(format_args!("wrote {}{origin}", path.display()));
    Ok(())
}
