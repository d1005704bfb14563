//! Scene time, as the viewer plays it.

use pyrelight::limits::MAX_TIME;

pub const SPEEDS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// A longer frame is a stall, and catching up with it would only cause the next.
const LONGEST_FRAME: f64 = 0.25;

pub struct Clock {
    time: f64,
    pub is_playing: bool,
    pub speed: f64,
    /// The length of the timeline, in seconds.
    pub length: f64,
    /// Whether play returns to 0 at the end of the timeline, instead of lengthening it.
    pub is_looping: bool,
}

impl Clock {
    /// Plays from `time`. A scene that `ends` plays again and again.
    pub fn new(time: f64, ends: Option<f64>) -> Self {
        let length = ends.map_or(10.0, |end| (end + 0.5).ceil());
        let mut clock =
            Self { time, is_playing: true, speed: 1.0, length, is_looping: ends.is_some() };
        clock.set(time);
        clock
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn set(&mut self, time: f64) {
        self.time = time.clamp(0.0, MAX_TIME);
        while self.length < self.time {
            self.length = (2.0 * self.length).min(MAX_TIME);
        }
    }

    pub fn pause_at(&mut self, time: f64) {
        self.is_playing = false;
        self.set(time);
    }

    /// Lets so many seconds of real time pass.
    pub fn advance(&mut self, seconds: f64) {
        if self.is_playing {
            let time = self.time + seconds.min(LONGEST_FRAME) * self.speed;
            self.set(if self.is_looping { time % self.length } else { time });
        }
    }

    /// Pauses on the tick that is `ticks` from the nearest.
    pub fn step(&mut self, ticks: f64, tick_rate: f64) {
        self.pause_at(((self.time * tick_rate).round() + ticks) / tick_rate);
    }

    /// Goes up or down the list of speeds.
    pub fn shift_speed(&mut self, steps: isize) {
        let index = SPEEDS.partition_point(|&speed| speed < self.speed);
        self.speed = SPEEDS[index.saturating_add_signed(steps).min(SPEEDS.len() - 1)];
    }
}
