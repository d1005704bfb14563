//! Numbers as the command and the viewer show them.

/// A share from 0 to 1 as a percentage, to a tenth and to at least two figures. It is rounded down,
/// so a share reads as 0 or 100 only if it is.
pub fn percent(share: f32) -> String {
    // The nudge keeps 0.7, which is stored as 0.69999999, from reading as 69.9.
    let percent = 100.0 * f64::from(share) * (1.0 + 5e-8);
    let decimals = if percent > 0.0 { (1.0 - percent.log10().floor()).max(1.0) } else { 1.0 };
    let scale = 10f64.powf(decimals);
    format!("{:.*}", decimals as usize, (percent * scale).floor() / scale)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_share_never_reads_as_none_or_all_unless_it_is() {
        let shares = [0.0, 2.56e-6, 0.004_27, 0.5, 0.7, 1f32.next_down(), 1.0];
        let expected = ["0.0", "0.00025", "0.42", "50.0", "70.0", "99.9", "100.0"];
        assert_eq!(shares.map(super::percent), expected);
    }
}
