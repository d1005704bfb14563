//! The keys of `[style]`.

use crate::{
    base::{
        bounds::Bounds,
        error::{Result, quoted},
        limits::{MAX_IMAGE_SIDE, MAX_PALETTE_COLORS},
    },
    scene::{
        field::{Blank, Field, Record, Rule, Value, field},
        node::Node,
        style::{HexColor, Style},
    },
};

impl Record for Style {
    #[rustfmt::skip]
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            field("bands", &mut self.bands, "Colours such as \"#ff8a1f\", for the dimmest fire to the brightest. Without any, the fire keeps its own.")
                .at_most(MAX_PALETTE_COLORS),
            field("cutoff", &mut self.cutoff, "The alpha from which a pixel is solid. Below it, the pixel is clear.")
                .within(Bounds::new(0.01, 1.0)).slider(0.05, 0.9),
            field("outline", &mut self.outline, "The colour of a line round all that is solid."),
            field("thickness", &mut self.thickness, "Of the outline, as a share of the picture's shorter side. It is a pixel at least.")
                .within(Bounds::new(0.0, 0.03)).slider(0.0, 0.03),
            field("rows", &mut self.rows, "Draws in square blocks of whole pixels, about this many from top to bottom.")
                .within(Bounds::new(1.0, MAX_IMAGE_SIDE.into())).log_slider(16.0, 256.0),
        ]
    }
}

impl Value for HexColor {
    fn read(&mut self, node: &Node, Rule { key, .. }: Rule) -> Result<()> {
        let text = node.text().ok_or_else(|| node.mismatch(key, "a colour such as \"#ff8a1f\""))?;
        let digits = text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16));
        let channels = match digits.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[r, g, b]) => [r, g, b].map(|digit| 17 * digit),
            Some(&[r, r2, g, g2, b, b2]) => [16 * r + r2, 16 * g + g2, 16 * b + b2],
            _ => {
                let help = "write six hexadecimal digits, as in \"#ff8a1f\"".to_owned();
                return Err(node
                    .site
                    .error_with(format!("`{key}` cannot be {}", quoted(text)), help));
            }
        };
        self.0 = channels.map(|channel| channel as u8);
        Ok(())
    }
}

impl Blank for HexColor {
    fn blank() -> Self {
        Self([0; 3])
    }
}
