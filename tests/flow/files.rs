//! Flows as bytes.

use pyrelight::flow::{Flow, Obstacle, ObstacleKind};

use crate::support::{centres, solve, times};

fn example() -> Flow {
    solve(|settings| {
        (settings.cells, settings.duration) = (9, 0.25);
        settings.obstacles.push(Obstacle::new(ObstacleKind::Sphere, [0.3, 1.0, 0.0], [0.6; 3]));
    })
}

/// Gives altered bytes a valid checksum, so that the checks behind it are reached.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn error_of(bytes: &[u8]) -> String {
    Flow::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn a_round_trip_loses_nothing() {
    let flow = example();
    let bytes = flow.to_bytes();
    let read = Flow::from_bytes(&bytes).unwrap();
    assert_eq!((&read, read.divergence()), (&flow, flow.divergence()));
    for seconds in times(&flow, 5) {
        assert!(centres(&flow).iter().all(|&p| read.sample(p, seconds) == flow.sample(p, seconds)));
    }
    assert!(bytes.len() < centres(&flow).len() * 5 * 4 / 2, "it takes under half of the memory");
    assert_ne!(read, solve(|_| {}));
}

#[test]
fn every_cut_and_every_altered_byte_is_noticed() {
    let bytes = example().to_bytes();
    for place in 0..bytes.len() {
        assert!(Flow::from_bytes(&bytes[..place]).is_err());
        let mut altered = bytes.clone();
        altered[place] ^= 1 << (place % 8);
        assert!(Flow::from_bytes(&altered).is_err());
    }
    assert!(error_of(&bytes[..bytes.len() / 2]).contains("cut short"));
    assert!(error_of(b"format = 1").contains("not a flow"));
}

#[test]
fn newer_oversized_and_mismatched_files_say_so() {
    let with_word = |place: usize, word: u32| {
        let mut bytes = example().to_bytes();
        bytes[place..place + 4].copy_from_slice(&word.to_le_bytes());
        error_of(&resealed(bytes))
    };
    let (version, cells) = (8, 12);
    assert!(with_word(version, 2).contains("version 2"));
    assert!(with_word(cells, 1 << 30).contains("`cells`"));
    assert!(with_word(cells, 8).contains("not of the size"));
    assert!(with_word(cells, 10).contains("not of the size"));
}

#[test]
fn mutations_behind_a_valid_checksum_never_panic_or_give_nan() {
    let bytes = example().to_bytes();
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut accepted = 0;
    for round in 0..2000 {
        let mut mutant = bytes.clone();
        for _ in 0..=below(3) {
            // Half of the rounds keep to the settings and ranges.
            let place = below(if round % 2 == 0 { 320 } else { bytes.len() });
            mutant[place] = [0, 0x7f, 0xff, below(256) as u8][below(4)];
        }
        if let Ok(flow) = Flow::from_bytes(&resealed(mutant)) {
            accepted += 1;
            for seconds in [0.02, 0.12, 0.22] {
                let (velocity, heat) = flow.sample([0.1, 0.5, 0.2], seconds);
                assert!(velocity.iter().all(|v| v.is_finite()) && (0.0..=1.0).contains(&heat));
            }
        }
    }
    assert!((100..1900).contains(&accepted), "{accepted} were accepted");
}
