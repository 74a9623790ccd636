//! Encodes for the MSM6258: four bits a sample, each a move of a 12-bit level by a step that adapts.

use x4k_audio::AdpcmDecoder;

/// A step up and a step down, which leave a decoder at rest as it was.
pub const SILENCE: u8 = 0x80;

const STEP_SIZES: usize = 49;
const DOWNWARD: u8 = 8;

/// The samples that are searched at a time, which bounds the memory.
const BLOCK: usize = 8192;

/// The best way yet found to a step size.
#[derive(Clone, Copy)]
struct Path {
    squared_error: u64,
    decoder: AdpcmDecoder,
}

/// Two levels to a byte. An odd one at the end is left out.
///
/// Taking the nearest level each time would leave the step too small for every attack. This keeps
/// the best path to each step size, so it can grow the step beforehand.
pub fn encode(levels: &[i16]) -> Vec<u8> {
    let mut decoder = AdpcmDecoder::default();
    let nibbles =
        Vec::from_iter((levels.chunks(BLOCK)).flat_map(|block| search(&mut decoder, block)));
    (nibbles.as_chunks().0.iter())
        .map(|[first, second]| second << 4 | first)
        .collect()
}

fn search(decoder: &mut AdpcmDecoder, levels: &[i16]) -> Vec<u8> {
    let unreached = [Path {
        squared_error: u64::MAX,
        decoder: *decoder,
    }; STEP_SIZES];
    let mut paths = unreached;
    paths[usize::from(decoder.index())].squared_error = 0;
    // For each sample and step size: the step size before, and the nibble that led from it.
    let mut origins = vec![[(0, 0); STEP_SIZES]; levels.len()];
    for (&level, origins) in levels.iter().zip(&mut origins) {
        let mut longer = unreached;
        for path in paths.iter().filter(|path| path.squared_error != u64::MAX) {
            for nibble in choices(path.decoder, level) {
                let mut decoder = path.decoder;
                let error = u64::from((16 * decoder.decode(nibble)).abs_diff(level));
                let squared_error = path.squared_error + error * error;
                let index = usize::from(decoder.index());
                if squared_error < longer[index].squared_error {
                    longer[index] = Path {
                        squared_error,
                        decoder,
                    };
                    origins[index] = (path.decoder.index(), nibble);
                }
            }
        }
        paths = longer;
    }
    let best = paths.iter().min_by_key(|path| path.squared_error);
    *decoder = best.map_or(*decoder, |path| path.decoder);
    let mut nibbles = vec![0; levels.len()];
    let mut index = decoder.index();
    for (nibble, origins) in nibbles.iter_mut().zip(&origins).rev() {
        (index, *nibble) = origins[usize::from(index)];
    }
    nibbles
}

/// For each step size that can come next, the nibble that goes there and ends nearest `level`.
/// The four smallest moves all lead to the same one.
fn choices(decoder: AdpcmDecoder, level: i16) -> [u8; 5] {
    let distance = i32::from(level) - 16 * i32::from(decoder.level());
    let sign = if distance < 0 { DOWNWARD } else { 0 };
    let small = (distance.abs() / (4 * i32::from(decoder.step()))).min(3) as u8;
    [sign | small, sign | 4, sign | 5, sign | 6, sign | 7]
}
