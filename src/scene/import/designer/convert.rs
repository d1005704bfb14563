//! An emitter's settings as a layer: in metres, in the xy plane, with y up.

use super::{engine::Engine, fields::Fields};
use crate::{
    base::error::Result,
    fire::effect::{Curve, Layer, Orbit, Spread},
    scene::import::imported::Options,
};

const METRES_PER_POINT: f32 = 0.01;
/// Colours run to 1, so a file that passes this is on another scale, such as 0 to 255.
const MAX_COLOR: f32 = 100.0;
/// As a final size or radius: keep the first. To Starling it is a number like any other.
const UNCHANGED: f32 = -1.0;

/// Every file carries the keys of both modes; those of the other one are leftovers.
const MODE_KEYS: &[&str] = &[
    "speed",
    "speedVariance",
    "gravityx",
    "gravityy",
    "radialAcceleration",
    "radialAccelVariance",
    "tangentialAcceleration",
    "tangentialAccelVariance",
    "sourcePositionVariancex",
    "sourcePositionVariancey",
    "rotationIsDir",
    "maxRadius",
    "maxRadiusVariance",
    "minRadius",
    "minRadiusVariance",
    "rotatePerSecond",
    "rotatePerSecondVariance",
];

const EDITOR_KEYS: &[&str] = &[
    "sourcePositionx",
    "sourcePositiony",
    "configName",
    "metaData",
    "blendAdditive",
    "textureUuid",
    "spriteFrameUuid",
];

/// Sets the motion, size, rotation and colour of `layer`.
pub(super) fn apply(fields: &mut Fields, options: &Options, layer: &mut Layer) -> Result<()> {
    fields.ignore(MODE_KEYS);
    fields.ignore(EDITOR_KEYS);
    let flag = y_flag(fields)?;
    let is_down = flag.or(options.y_down).unwrap_or(fields.engine == Engine::Starling);
    let up = if is_down { -1.0 } else { 1.0 };
    match fields.number("emitterType")? as i32 {
        0 if flag == Some(true) && fields.engine == Engine::Cocos => {
            gravity_mode(fields, 1.0, layer)?;
            reverse(layer);
        }
        0 => gravity_mode(fields, up, layer)?,
        1 => radius_mode(fields, up, layer)?,
        _ => return Err(fields.fault("emitterType", "must be 0 (gravity) or 1 (radius)").into()),
    }
    appearance(fields, layer)?;

    let stay = "is not honoured: live particles stay behind when their emitter moves";
    if fields.number("positionType")? as i32 == 2 {
        fields.warn("positionType", stay);
    }
    if fields.flag("absolutePosition")? {
        fields.warn("absolutePosition", stay);
    }
    Ok(())
}

/// Whether y points down, if the file says.
fn y_flag(fields: &mut Fields) -> Result<Option<bool>> {
    Ok(match fields.optional("yCoordFlipped")? {
        Some(1.0) => Some(false),
        Some(-1.0) => Some(true),
        Some(_) => {
            fields.warn("yCoordFlipped", "is neither 1 nor -1, and is ignored");
            None
        }
        None => None,
    })
}

/// In a flipped file cocos2d-x moves each particle against its velocity, along x as well as y. That
/// is the same as negating its launch and every acceleration.
fn reverse(layer: &mut Layer) {
    if let Some(heading) = &mut layer.heading {
        heading.mean = (heading.mean + 180.0).rem_euclid(360.0);
    }
    layer.force.mean = layer.force.mean.map(|part| -part);
    layer.radial = scaled(layer.radial, -1.0);
    layer.tangential = scaled(layer.tangential, -1.0);
}

fn scaled(value: Spread<f32>, factor: f32) -> Spread<f32> {
    Spread::new(value.mean * factor, value.variance * factor.abs())
}

fn metres(fields: &mut Fields, mean: &str, variance: &str) -> Result<Spread<f32>> {
    Ok(scaled(fields.spread(mean, variance)?, METRES_PER_POINT))
}

fn heading(fields: &mut Fields, turn: f32, up: f32) -> Result<Spread<f32>> {
    let angle = fields.spread("angle", "angleVariance")?;
    Ok(Spread::new(((angle.mean + turn) * up).rem_euclid(360.0), angle.variance))
}

/// `up` is 1 if the file's y points up, and -1 if down.
fn gravity_mode(fields: &mut Fields, up: f32, layer: &mut Layer) -> Result<()> {
    let x = metres(fields, "gravityx", "sourcePositionVariancex")?;
    let y = metres(fields, "gravityy", "sourcePositionVariancey")?;
    layer.force = [x.mean, y.mean * up, 0.0].into();
    layer.position = Spread::new([0.0; 3], [x.variance, y.variance, 0.0]);
    layer.heading = Some(heading(fields, 0.0, up)?);
    layer.speed = metres(fields, "speed", "speedVariance")?;
    layer.radial = metres(fields, "radialAcceleration", "radialAccelVariance")?;
    layer.tangential =
        scaled(metres(fields, "tangentialAcceleration", "tangentialAccelVariance")?, up);
    if fields.flag("rotationIsDir")? {
        fields.warn("rotationIsDir", "is not honoured: sprites start at `rotationStart`");
    }
    Ok(())
}

fn radius_mode(fields: &mut Fields, up: f32, layer: &mut Layer) -> Result<()> {
    // cocos2d-x reads these as whole numbers in a file from Particle Designer 2, which has a name.
    if fields.engine == Engine::Cocos && !fields.text("configName").unwrap_or_default().is_empty() {
        for key in ["maxRadius", "minRadius", "rotatePerSecond"] {
            fields.truncate(key)?;
        }
    }
    // The format measures from the far side: angle 0 is to the left of the emitter.
    layer.heading = Some(heading(fields, 180.0, up)?);
    layer.orbit = Some(Orbit {
        radius: length_over_life(fields, ["maxRadius", "minRadius"], Fields::spread)?,
        speed: scaled(fields.spread("rotatePerSecond", "rotatePerSecondVariance")?, up),
    });
    Ok(())
}

fn length_over_life(
    fields: &mut Fields,
    [first, last]: [&str; 2],
    read: fn(&mut Fields, &str, &str) -> Result<Spread<f32>>,
) -> Result<Curve<f32>> {
    let start = scaled(read(fields, first, &format!("{first}Variance"))?, METRES_PER_POINT);
    let variance = format!("{last}Variance");
    if fields.engine != Engine::Starling && fields.number(last)? == UNCHANGED {
        fields.ignore(&[&variance]);
        return Ok(Curve::Constant(start));
    }
    Ok(line(start, scaled(read(fields, last, &variance)?, METRES_PER_POINT)))
}

/// Equal ends that vary are still drawn separately, so only fixed ones make a constant.
fn line<T: Copy + Default + PartialEq>(start: Spread<T>, end: Spread<T>) -> Curve<T> {
    if start == end && start.variance == T::default() {
        Curve::Constant(start)
    } else {
        Curve::Linear { start, end }
    }
}

fn appearance(fields: &mut Fields, layer: &mut Layer) -> Result<()> {
    layer.size =
        length_over_life(fields, ["startParticleSize", "finishParticleSize"], Fields::amount)?;
    layer.rotation = line(
        fields.spread("rotationStart", "rotationStartVariance")?,
        fields.spread("rotationEnd", "rotationEndVariance")?,
    );
    let (start, finish) = (color(fields, "start")?, color(fields, "finish")?);
    layer.color = line(start.0, finish.0);
    layer.alpha = line(start.1, finish.1);
    Ok(())
}

/// The colour and the alpha at one end of life.
fn color(fields: &mut Fields, end: &str) -> Result<(Spread<[f32; 3]>, Spread<f32>)> {
    let mut channel = |name: &str| -> Result<_> {
        let key = format!("{end}Color{name}");
        let value = fields.amount(&key, &format!("{end}ColorVariance{name}"))?;
        if value.max() > MAX_COLOR {
            return Err(fields
                .fault(&key, "and its variance are far above 1, which is full")
                .into());
        }
        Ok(value)
    };
    let rgb = [channel("Red")?, channel("Green")?, channel("Blue")?];
    Ok((Spread::new(rgb.map(|c| c.mean), rgb.map(|c| c.variance)), channel("Alpha")?))
}
