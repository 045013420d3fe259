//! Records to bytes and back, bit for bit.
//!
//! A regret is a sum of gaps, so it is usually within rounding of a short decimal, and near the
//! regret before it. Such a number takes one to three bytes; any other takes nine.
//! docs/resuming.md gives the layout.

/// The scales that may make a record's numbers whole.
const SCALES: [f64; 7] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6];
/// The scale is chosen by trying each on about this many numbers, spread over one record.
const SAMPLE: usize = 24;
/// The low four bits of a code are the distance from the decimal in units of the last place, plus
/// this; or one of the two values below.
const ULPS: u64 = 6;
const REPEAT: u64 = 14;
const RAW: u64 = 15;
/// Scaled numbers stay under this, so that a code fits in eight bytes.
const LARGEST: f64 = (1u64 << 49) as f64;
const MOST_BYTES: usize = 9;
/// Adding this rounds a scaled number to a whole one, which the low bits of the sum then hold.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// Codes under this take at most three bytes.
const SHORT: u64 = 1 << 21;
/// Numbers are encoded this many at a time, into a buffer that cannot overflow.
const CHUNK: usize = 64;

/// The bytes of `records`, each of `width` numbers.
pub fn encode(records: &[f64], width: usize) -> Vec<u8> {
    let sample = records[..width].iter().step_by(width.div_ceil(SAMPLE));
    let sample: Vec<f64> = sample.copied().collect();
    let shortest = (0..SCALES.len()).min_by_key(|&places| encode_at(places, &sample).len());
    encode_at(shortest.unwrap_or(0), records)
}

fn encode_at(places: usize, numbers: &[f64]) -> Vec<u8> {
    let scale = SCALES[places];
    let mut bytes = Vec::with_capacity(1 + 2 * numbers.len());
    bytes.push(places as u8);
    let (mut last_whole, mut last_bits) = (0i64, 0u64);
    let mut buffer = [0; CHUNK * MOST_BYTES];
    for chunk in numbers.chunks(CHUNK) {
        let mut end = 0;
        for &number in chunk {
            let (scaled, bits) = (number * scale, number.to_bits());
            // The shorter a run, the more of its record repeats, and the more this saving counts.
            if std::mem::replace(&mut last_bits, bits) == bits {
                buffer[end] = REPEAT as u8;
                end += 1;
                continue;
            }
            let rounded = scaled + ROUNDER;
            let whole = rounded
                .to_bits()
                .wrapping_sub(ROUNDER.to_bits())
                .cast_signed();
            let decimal = ((rounded - ROUNDER) / scale).to_bits();
            let distance = bits.wrapping_sub(decimal).wrapping_add(ULPS);

            if distance < REPEAT && scaled.abs() < LARGEST {
                let step = whole - std::mem::replace(&mut last_whole, whole);
                let code = (step << 1 ^ step >> 63).cast_unsigned() << 4 | distance;
                end += write_code(&mut buffer[end..], code);
            } else {
                buffer[end] = RAW as u8;
                buffer[end + 1..end + MOST_BYTES].copy_from_slice(&bits.to_le_bytes());
                end += MOST_BYTES;
            }
        }
        bytes.extend_from_slice(&buffer[..end]);
    }
    bytes
}

/// Writes `code` in LEB128 at the start of `room`, and returns its length.
#[inline]
fn write_code(room: &mut [u8], mut code: u64) -> usize {
    if code < SHORT {
        // The usual lengths are hard to predict, so they take no branch.
        let (second, third) = (u64::from(code >= 1 << 7), u64::from(code >= 1 << 14));
        let digits = code & 0x7f | code << 1 & 0x7f00 | code << 2 & 0x7f_0000;
        room[..4].copy_from_slice(&((digits | second << 7 | third << 15) as u32).to_le_bytes());
        return (1 + second + third) as usize;
    }
    let mut length = 0;
    while code >= 0x80 {
        room[length] = code as u8 | 0x80;
        (code, length) = (code >> 7, length + 1);
    }
    room[length] = code as u8;
    length + 1
}

/// The `count` numbers in `bytes`, if that is what they hold.
pub fn decode(bytes: &[u8], count: usize) -> Option<Vec<f64>> {
    let (&places, mut bytes) = bytes.split_first()?;
    let scale = SCALES.get(usize::from(places))?;
    let mut numbers = Vec::with_capacity(count.min(bytes.len()));
    let (mut whole, mut bits) = (0i64, 0u64);
    for _ in 0..count {
        match take_code(&mut bytes)? {
            REPEAT => {}
            RAW => bits = u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?),
            code => {
                whole = whole.wrapping_add((code >> 5) as i64 ^ -((code >> 4 & 1) as i64));
                let decimal = (whole as f64 / scale).to_bits();
                bits = decimal.wrapping_add(code & 15).wrapping_sub(ULPS);
            }
        }
        numbers.push(f64::from_bits(bits));
    }
    bytes.is_empty().then_some(numbers)
}

fn take_code(bytes: &mut &[u8]) -> Option<u64> {
    let mut code = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        code |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(code);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_number_comes_back_bit_for_bit_at_every_scale() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut numbers = vec![-0.0, 0.0, 5e-324, -5e-324, f64::NAN, f64::NAN, f64::MAX];
        numbers.extend([f64::INFINITY, f64::NEG_INFINITY, LARGEST, 1.0 - LARGEST]);
        for _ in 0..20_000 {
            let whole = rng.random::<i64>() >> rng.random_range(0..64);
            let decimal = whole as f64 / SCALES[rng.random_range(0..SCALES.len())];
            let near = (decimal.to_bits()).wrapping_add_signed(rng.random_range(-9..=9));
            numbers.extend([near, near, rng.random()].map(f64::from_bits));
        }
        let bits = |numbers: &[f64]| numbers.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
        for places in 0..SCALES.len() {
            let bytes = encode_at(places, &numbers);
            assert!(bits(&decode(&bytes, numbers.len()).unwrap()) == bits(&numbers));
            assert!(decode(&bytes[..bytes.len() - 1], numbers.len()).is_none());
            assert!(decode(&bytes, numbers.len() - 1).is_none());
        }
    }

    #[test]
    fn a_regret_curve_takes_about_two_bytes_a_point() {
        let curve: Vec<_> = (0..200).map(|n| f64::from(n * 7) * (0.1 - 0.02)).collect();
        assert!(encode(&curve, curve.len()).len() <= 401);
    }
}
