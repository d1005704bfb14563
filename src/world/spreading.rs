//! A scene's fuel, ignitions and wind as a [`Wildfire`].

use crate::{
    base::error::{Error, Result},
    fire::Settings,
    game::spread::{Embers, SpreadError, Wildfire},
    scene::Spreading,
};

pub(super) fn refused(error: SpreadError) -> Error {
    Error::invalid(error.to_string())
}

/// The part of a wind that blows along the ground.
pub(super) fn level([x, _, z]: [f32; 3]) -> [f32; 2] {
    [x, z]
}

pub(super) fn wildfire(
    spreading: &Spreading,
    settings: &Settings,
) -> Result<Wildfire, SpreadError> {
    let (map, keys) = (spreading.fuel.clone(), &settings.wind_keys);
    let mut fire = match spreading.embers {
        Some(embers) => Wildfire::with_embers(map, Embers { seed: settings.seed, ..embers })?,
        None => Wildfire::new(map),
    };
    fire.set_wind(0.0, level(keys.first().map_or(settings.wind.mean, |key| key.value)))?;
    // Commands are given nearly in order of time, since an early one shifts all the later ones.
    let mut ignitions = spreading.ignitions.iter().peekable();
    for pair in keys.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|key| (key.time, level(key.value)));
        fire.ramp_wind(from, to)?;
        while let Some(&(time, cell)) = ignitions.next_if(|&&(time, _)| time <= to.0) {
            fire.ignite(time, cell)?;
        }
    }
    ignitions.try_for_each(|&(time, cell)| fire.ignite(time, cell))?;
    Ok(fire)
}
