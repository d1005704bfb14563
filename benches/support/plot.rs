//! A line plot with logarithmic axes, as SVG.

use std::ops::Range;

/// Told apart with any kind of colour vision.
const COLORS: [&str; 5] = ["#0072b2", "#009e73", "#d55e00", "#cc79a7", "#555555"];
const ACROSS: Range<f64> = 70.0..620.0;
const UP: Range<f64> = 350.0..60.0;

pub struct Plot<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub axes: [&'a str; 2],
    /// Each line's name and points, which must be positive.
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
}

struct Axis {
    decades: Range<f64>,
    pixels: Range<f64>,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone, pixels: Range<f64>) -> Self {
        let logarithms = values.filter(|&value| value > 0.0).map(f64::log10);
        let least = logarithms.clone().reduce(f64::min).unwrap_or(0.0);
        let most = logarithms.reduce(f64::max).unwrap_or(0.0);
        let margin = 0.05 * (most - least).max(1.0);
        Self { decades: least - margin..most + margin, pixels }
    }

    fn place(&self, value: f64) -> f64 {
        let along = (value.log10() - self.decades.start) / (self.decades.end - self.decades.start);
        self.pixels.start + along.clamp(0.0, 1.0) * (self.pixels.end - self.pixels.start)
    }

    /// The place and the label of each round value.
    fn ticks(&self) -> Vec<(f64, String)> {
        let Range { start, end } = self.decades;
        let multiples: &[u32] = if end - start > 3.0 { &[1] } else { &[1, 2, 5] };
        let decades = start.floor() as i32..=end.ceil() as i32;
        let rounds =
            decades.flat_map(|decade| multiples.iter().map(move |&multiple| (multiple, decade)));
        rounds
            .map(|(multiple, decade)| (f64::from(multiple) * 10_f64.powi(decade), decade))
            .filter(|(value, _)| self.decades.contains(&value.log10()))
            .map(|(value, decade)| {
                let label = match decade {
                    6.. => format!("{:.0}M", value / 1e6),
                    3.. => format!("{:.0}k", value / 1e3),
                    _ => format!("{value:.*}", -decade.min(0) as usize),
                };
                (self.place(value), label)
            })
            .collect()
    }
}

impl Plot<'_> {
    pub fn svg(&self) -> String {
        let values =
            |axis: usize| self.lines.iter().flat_map(|line| &line.1).map(move |point| point[axis]);
        let (across, up) = (Axis::around(values(0), ACROSS), Axis::around(values(1), UP));
        let (left, right, bottom, top) = (ACROSS.start, ACROSS.end, UP.start, UP.end);
        let height = bottom + 62.0 + 18.0 * self.lines.len() as f64;
        let mut svg = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 {height}" width="640" font-family="sans-serif" font-size="12">"#
            ),
            r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
            label([left, 26.0], r#"font-size="16""#, self.title),
            label([left, 45.0], r##"fill="#666""##, self.subtitle),
            label([left.midpoint(right), bottom + 38.0], r#"text-anchor="middle""#, self.axes[0]),
            label(
                [-top.midpoint(bottom), 20.0],
                r#"text-anchor="middle" transform="rotate(-90)""#,
                self.axes[1],
            ),
        ];
        for (x, text) in across.ticks() {
            svg.push(format!(r##"<path d="M{x:.1} {top}V{bottom}" stroke="#ddd"/>"##));
            svg.push(label([x, bottom + 17.0], r#"text-anchor="middle""#, &text));
        }
        for (y, text) in up.ticks() {
            svg.push(format!(r##"<path d="M{left} {y:.1}H{right}" stroke="#ddd"/>"##));
            svg.push(label([left - 7.0, y + 4.0], r#"text-anchor="end""#, &text));
        }
        for (index, ((name, points), color)) in
            self.lines.iter().zip(COLORS.iter().cycle()).enumerate()
        {
            let places = points.iter().map(|&[x, y]| (across.place(x), up.place(y)));
            let path: String = places.clone().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
            let stroke = format!(r#"fill="none" stroke="{color}" stroke-width="2""#);
            svg.push(format!(r#"<polyline points="{path}" {stroke}/>"#));
            svg.extend(places.map(|(x, y)| {
                format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{color}"/>"#)
            }));
            let y = bottom + 58.0 + 18.0 * index as f64;
            svg.push(format!(r#"<path d="M{left} {y}h24" {stroke}/>"#));
            svg.push(label([left + 32.0, y + 4.0], "", name));
        }
        svg.join("\n") + "\n</svg>\n"
    }
}

fn label([x, y]: [f64; 2], style: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{text}</text>"#)
}
