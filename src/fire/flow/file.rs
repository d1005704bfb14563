//! A flow as bytes.
//!
//! In order, little-endian: the magic, the version, the settings, the divergence, each frame's
//! range, the packed frames under deflate, and a CRC-32 of all that.

use miniz_oxide::{
    deflate::core::{
        CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
        create_comp_flags_from_zip_params,
    },
    inflate::decompress_to_vec_with_limit,
};

use super::{
    obstacle::{Obstacle, ObstacleKind},
    packing::{pack, unpack},
    settings::{FlowSettings, MAX_OBSTACLES},
    table::Flow,
};
use crate::base::error::{Error, Result};

const MAGIC: &[u8; 8] = b"PYREFLOW";
/// Goes up when the layout changes.
const VERSION: u32 = 1;
/// Goes up when the same settings give another table, so that caches are solved again.
const SOLVER_VERSION: u32 = 1;
/// No range is wider, so arithmetic on a table from a file stays finite.
const MAX_SPAN: f32 = 1e6;

fn damaged(cause: &str) -> Error {
    Error::invalid(format!("the flow is damaged: {cause}"))
}

/// What is left to read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn word(&mut self) -> Result<u32> {
        let (word, rest) = self.0.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*word))
    }

    fn numbers<'n>(&mut self, numbers: impl IntoIterator<Item = &'n mut f32>) -> Result<()> {
        for number in numbers {
            *number = f32::from_bits(self.word()?);
        }
        Ok(())
    }

    fn settings(&mut self) -> Result<FlowSettings> {
        let (cells, seed, looped) = (self.word()?, self.word()?, self.word()? != 0);
        let mut settings = FlowSettings { cells, seed, looped, ..FlowSettings::default() };
        self.numbers(settings.numbers().map(|(_, _, number)| number))?;
        let count = self.word()?;
        if count as usize > MAX_OBSTACLES {
            return Err(damaged("it has too many obstacles"));
        }
        for _ in 0..count {
            let kind = match self.word()? {
                0 => ObstacleKind::Box,
                1 => ObstacleKind::Sphere,
                _ => return Err(damaged("an obstacle is of no known kind")),
            };
            let mut vectors = [[0.0; 3]; 3];
            self.numbers(vectors.as_flattened_mut())?;
            let [position, size, rotation] = vectors;
            settings.obstacles.push(Obstacle { kind, position, size, rotation });
        }
        settings.check().map_err(|fault| damaged(&fault.message))?;
        Ok(settings)
    }
}

impl FlowSettings {
    fn words(&self) -> Vec<u32> {
        // Adding 0 turns -0 into 0, so that equal settings give equal words.
        let bits = |number: f32| (number + 0.0).to_bits();
        let mut words = vec![self.cells, self.seed, self.looped.into()];
        words.extend(self.clone().numbers().map(|(_, _, number)| bits(*number)));
        words.push(self.obstacles.len() as u32);
        for &Obstacle { kind, position, size, rotation } in &self.obstacles {
            words.push(kind as u32);
            words.extend([position, size, rotation].into_iter().flatten().map(bits));
        }
        words
    }

    /// A hash of every setting and of the solver's version, the same on every platform. It suits
    /// the name of a file in a cache.
    pub fn fingerprint(&self) -> u64 {
        let words = [VERSION, SOLVER_VERSION].into_iter().chain(self.words());
        // FNV-1a.
        words.flat_map(u32::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }
}

impl Flow {
    /// The flow and its settings, compressed without loss.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![VERSION];
        words.extend(self.settings().words());
        words.push(self.divergence().to_bits());
        words.extend(self.ranges().as_flattened().as_flattened().iter().map(|n| n.to_bits()));
        let mut bytes = MAGIC.to_vec();
        bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));

        let cells = self.settings().table_cells();
        let mut differences = Vec::with_capacity(4 * self.texels().len());
        for frame in self.texels().chunks(cells.iter().product()) {
            pack(cells, frame, &mut differences);
        }
        // Differences repeat only as runs of 0. Chance matches further back cost more than they save.
        let flags = create_comp_flags_from_zip_params(6, 0, CompressionStrategy::RLE as i32);
        let write = |chunk: &[u8]| {
            bytes.extend(chunk);
            true
        };
        compress_to_output(
            &mut CompressorOxide::new(flags),
            &differences,
            TDEFLFlush::Finish,
            write,
        );
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Bytes that are damaged, past a limit or from a
    /// newer Pyrelight are an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let not_a_flow = || Error::invalid("this is not a flow: it does not start with `PYREFLOW`");
        let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or_else(not_a_flow)?);
        let version = reader.word()?;
        if version != VERSION {
            return Err(Error::invalid(format!(
                "the flow is of version {version}, but this Pyrelight reads version {VERSION}"
            )));
        }
        let (body, sum) = reader.0.split_last_chunk().ok_or_else(|| damaged("it is cut short"))?;
        if crc32fast::hash(&bytes[..bytes.len() - sum.len()]) != u32::from_le_bytes(*sum) {
            return Err(damaged("its checksum is wrong, so it was cut short or altered"));
        }

        let mut reader = Reader(body);
        let settings = reader.settings()?;
        let divergence = f32::from_bits(reader.word()?);
        let mut ranges = vec![[[0.0; 4]; 2]; settings.frames()];
        reader.numbers(ranges.as_flattened_mut().as_flattened_mut())?;
        let mut numbers = ranges.as_flattened().as_flattened().iter();
        let is_heat_a_share = ranges.iter().all(|[low, span]| (low[3], span[3]) == (0.0, 1.0));
        if !is_heat_a_share || !numbers.all(|number| number.abs() <= MAX_SPAN) {
            return Err(damaged("a frame's range is impossible"));
        }

        let cells = settings.table_cells();
        let count: usize = cells.iter().product();
        let length = 4 * count * ranges.len();
        let differences = decompress_to_vec_with_limit(reader.0, length)
            .ok()
            .filter(|differences| differences.len() == length)
            .ok_or_else(|| damaged("its table is not of the size that its settings give"))?;
        let mut texels = vec![[0; 4]; length / 4];
        for (differences, frame) in differences.chunks(4 * count).zip(texels.chunks_mut(count)) {
            unpack(cells, differences, frame);
        }
        Ok(Self::new(settings, ranges, texels, divergence))
    }
}
