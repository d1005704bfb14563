//! One palette for a whole animation, so that colours hold still from frame to frame.

use std::collections::HashMap;

use glam::Vec3;

use crate::base::image::Image;

/// Pixels sampled from all the frames together.
const SAMPLES: usize = 2_000_000;
/// Rounds of Lloyd's algorithm after the median cut.
const REFINEMENTS: usize = 4;
/// How much the eye minds an error in each channel.
const CHANNEL_WEIGHTS: Vec3 = Vec3::new(0.9, 1.0, 0.7);

pub(super) struct ColorTable {
    pub colors: Vec<[u8; 3]>,
    points: Vec<Vec3>,
    nearest: HashMap<[u8; 3], u8>,
}

#[derive(Clone, Copy)]
struct Sample {
    point: Vec3,
    weight: f32,
}

impl ColorTable {
    /// At most `size` colours, of which the first is exactly the commonest: the background.
    pub fn of(frames: &[Image], size: usize) -> Self {
        let counts = histogram(frames);
        let commonest = counts.iter().max_by_key(|(_, count)| count).map_or([0; 3], |it| it.0);
        // The root keeps a wide, dim glow from taking the colours that the small flame needs.
        let sample =
            |&(color, count)| Sample { point: point(color), weight: (count as f32).sqrt() };
        let mut samples: Vec<_> = counts.iter().map(sample).collect();
        let mut points = vec![point(commonest)];
        points.extend(median_cut(&mut samples, size - 1));
        for _ in 0..REFINEMENTS {
            let mut clusters = vec![Vec::new(); points.len()];
            for sample in &samples {
                clusters[nearest(&points, sample.point)].push(*sample);
            }
            for (point, cluster) in points.iter_mut().zip(&clusters).skip(1) {
                *point = centre(cluster).unwrap_or(*point);
            }
        }
        let color = |point: &Vec3| (*point / CHANNEL_WEIGHTS).to_array().map(|v| v.round() as u8);
        let colors: Vec<_> = points.iter().map(color).collect();
        let points = colors.iter().copied().map(point).collect();
        Self { colors, points, nearest: HashMap::new() }
    }

    /// The index of the entry that is most like `color`.
    pub fn index_of(&mut self, color: [u8; 3]) -> u8 {
        *self.nearest.entry(color).or_insert_with(|| nearest(&self.points, point(color)) as u8)
    }

    /// How far an entry is from `color`, in 8-bit steps.
    pub fn error(&self, index: u8, color: [u8; 3]) -> f32 {
        self.points[usize::from(index)].distance(point(color))
    }
}

fn point(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(f32::from)) * CHANNEL_WEIGHTS
}

/// Sorted by colour, so that the palette is the same on every run.
fn histogram(frames: &[Image]) -> Vec<([u8; 3], u32)> {
    let total: usize = frames.iter().map(|frame| frame.pixels().len()).sum();
    let pixels = frames.iter().flat_map(Image::pixels).step_by(total.div_ceil(SAMPLES) | 1);
    let mut colors: Vec<_> = pixels.map(|&[r, g, b, _]| [r, g, b]).collect();
    colors.sort_unstable();
    colors.chunk_by(PartialEq::eq).map(|run| (run[0], run.len() as u32)).collect()
}

/// Splits the box with the most error at its mean, along its worst axis, until there are `count`.
fn median_cut(samples: &mut [Sample], count: usize) -> Vec<Vec3> {
    let mut boxes = vec![(spread(samples), samples)];
    while boxes.len() < count {
        let error = |index: &usize| boxes[*index].0.max_element();
        let divisible = (0..boxes.len()).filter(|&index| boxes[index].1.len() > 1);
        let Some(worst) = divisible.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
        let (errors, samples) = boxes.swap_remove(worst);
        let axis = errors.max_position();
        let middle = centre(samples).unwrap_or_default()[axis];
        samples.sort_by(|a, b| a.point[axis].total_cmp(&b.point[axis]));
        let cut = samples.partition_point(|sample| sample.point[axis] <= middle);
        let (low, high) = samples.split_at_mut(cut.clamp(1, samples.len() - 1));
        boxes.extend([(spread(low), low), (spread(high), high)]);
    }
    boxes.iter().filter_map(|(_, samples)| centre(samples)).collect()
}

fn centre(samples: &[Sample]) -> Option<Vec3> {
    let weight: f32 = samples.iter().map(|sample| sample.weight).sum();
    let sum: Vec3 = samples.iter().map(|sample| sample.point * sample.weight).sum();
    (weight > 0.0).then(|| sum / weight)
}

/// The squared error along each axis, were all the samples given one colour.
fn spread(samples: &[Sample]) -> Vec3 {
    let centre = centre(samples).unwrap_or_default();
    samples.iter().map(|it| (it.point - centre) * (it.point - centre) * it.weight).sum()
}

fn nearest(points: &[Vec3], to: Vec3) -> usize {
    let distances = points.iter().map(|point| point.distance_squared(to)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
