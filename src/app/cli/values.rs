//! Parsers for the values of options.

use std::{
    ops::{Range, RangeInclusive},
    str::FromStr,
};

use pyrelight::{
    grid::Cell,
    limits::{MAX_IMAGE_SIDE, MAX_TIME},
};

type Parsed<T> = Result<T, String>;

/// `WxH`, in pixels.
pub fn size(text: &str) -> Parsed<[u32; 2]> {
    sides(text, "640x360")
}

/// `CxR`, in cells.
pub fn grid(text: &str) -> Parsed<[u32; 2]> {
    sides(text, "8x8")
}

fn sides(text: &str, example: &str) -> Parsed<[u32; 2]> {
    let size: [u32; 2] = pair(&text.to_lowercase().replace('×', "x"), "x")
        .ok_or_else(|| format!("expected two whole numbers with an x between, as in {example}"))?;
    if size.iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)) {
        Ok(size)
    } else {
        Err(format!("each side must be from 1 to the limit of {MAX_IMAGE_SIDE}"))
    }
}

/// `A..B`, without B.
pub fn frames(text: &str) -> Parsed<Range<u32>> {
    let [start, end] = pair(text, "..").ok_or("expected a range of frames, as in 0..60")?;
    if start < end { Ok(start..end) } else { Err("the range is empty: A..B stops before B".into()) }
}

/// `X,Y`.
pub fn cell(text: &str) -> Parsed<Cell> {
    let [x, y] = pair(text, ",").ok_or("expected two whole numbers, as in 3,4")?;
    Ok(Cell::new(x, y))
}

pub fn seconds(text: &str) -> Parsed<f64> {
    number(text, 0.0..=MAX_TIME)
}

pub fn fps(text: &str) -> Parsed<f64> {
    number(text, 0.01..=1000.0)
}

pub fn share(text: &str) -> Parsed<f64> {
    number(text, 0.0..=1.0)
}

fn number(text: &str, range: RangeInclusive<f64>) -> Parsed<f64> {
    match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        Err(_) if text.contains(',') => Err("write a decimal point, not a comma".into()),
        _ => Err(format!("expected a number from {} to {}", range.start(), range.end())),
    }
}

fn pair<T: FromStr>(text: &str, between: &str) -> Option<[T; 2]> {
    let (first, second) = text.split_once(between)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}
