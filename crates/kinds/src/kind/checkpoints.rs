//! The rounds at which a curve is recorded.

/// Evenly spaced checkpoints, for a linear axis.
const LINEAR: u64 = 100;
/// Round numbers that are close to evenly spaced over a decade of a log axis, in tenths.
const DECADE: [u64; 20] = [
    10, 11, 12, 14, 16, 18, 20, 22, 25, 28, 32, 36, 40, 45, 50, 56, 63, 71, 80, 90,
];
/// Beyond this horizon, every other number of [`DECADE`] is enough.
const DENSE_UP_TO: u64 = 1_000_000;

/// At most about 220 increasing rounds from 1 to `horizon`, which suit both a linear and a log
/// axis. They include every power of ten.
pub fn checkpoints(horizon: u64) -> Vec<u64> {
    let stride = if horizon <= DENSE_UP_TO { 1 } else { 2 };
    let logarithmic = (0..=horizon.ilog10()).flat_map(|power| {
        let tenths = DECADE.iter().step_by(stride);
        tenths.map(move |tenths| tenths * 10u64.pow(power) / 10)
    });
    let linear = (1..=LINEAR).map(|step| (horizon * step).div_ceil(LINEAR));
    let mut checkpoints: Vec<u64> = logarithmic
        .chain(linear)
        .filter(|&t| t <= horizon)
        .collect();
    checkpoints.sort_unstable();
    checkpoints.dedup();
    checkpoints
}
