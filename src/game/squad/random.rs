//! The random numbers of one squad or monster.

use rand_pcg::{Pcg32, rand_core::Rng};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[u64; 2]", into = "[u64; 2]"))]
pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        // Streams that start from one state are correlated, so the state differs too.
        Self(Pcg32::new(seed ^ stream.wrapping_mul(0x9e37_79b9_7f4a_7c15), stream))
    }

    pub fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A number from 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }
}

impl From<[u64; 2]> for Random {
    fn from([state, stream]: [u64; 2]) -> Self {
        Self(Pcg32::from_state(state, stream))
    }
}

impl From<Random> for [u64; 2] {
    fn from(Random(generator): Random) -> Self {
        [generator.state(), generator.stream()]
    }
}
