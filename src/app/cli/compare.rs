//! `pyrelight compare`.

use std::path::PathBuf;

use pyrelight::{Image, Result, compare, export};
use serde_json::json;

use super::{
    output::{Outputs, require_extension},
    status::Status,
    terminal, values,
};

#[derive(clap::Args)]
pub struct Args {
    /// The reference picture
    #[arg(value_name = "A.png")]
    reference: PathBuf,
    /// The picture to judge
    #[arg(value_name = "B.png")]
    test: PathBuf,
    /// Exit with 1 if the mean error over the lit pixels is above this
    #[arg(long, value_name = "E", default_value_t = 0.0, value_parser = values::share)]
    max: f64,
    /// Write a heat map of the error
    #[arg(short, long, value_name = "F.png")]
    output: Option<PathBuf>,
    /// Print the errors as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    args.output.iter().try_for_each(|path| require_extension(path, &["png"]))?;
    let (reference, test) = (Image::open(&args.reference)?, Image::open(&args.test)?);
    let heat_map =
        Outputs::sparing([&args.reference, &args.test]).claim_if(args.output.as_ref())?;
    let comparison = compare(&reference, &test)?;
    if let Some(output) = heat_map {
        output.write(export::encode_png(&comparison.heat_map)?)?;
    }
    let (lit_mean, mean) = (comparison.lit_mean, comparison.mean);
    terminal::answer(if args.json {
        json!({ "lit_mean": lit_mean, "mean": mean }).to_string()
    } else {
        format!("FLIP {lit_mean:.6} over the lit pixels, {mean:.6} over all")
    })?;
    let is_close = f64::from(lit_mean) <= args.max;
    if !is_close {
        terminal::note(format_args!("the images differ by more than {}", args.max));
    }
    Ok(Status::of_answer(is_close))
}
