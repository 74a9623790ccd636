//! PDX files: the samples of an MXDRV tune, already in the chip's code.
//!
//! A file starts with banks of 96 entries, each the offset and the length of a sample as longs.

use x4k_sdk::sound::format;

pub const BANK: usize = 96;

/// Entry `number` as a sample in a score, or `None` if it is empty.
pub fn sample(file: &[u8], number: usize) -> Result<Option<Vec<u8>>, String> {
    let entries = file.as_chunks::<8>().0.iter().map(|entry| {
        let entry = u64::from_be_bytes(*entry);
        ((entry >> 32) as usize, entry as u32 as usize)
    });
    // Nothing counts the banks: they end where the first sample begins.
    let used = entries
        .clone()
        .take(number + 1)
        .filter(|entry| entry.1 != 0);
    let table_end = used.fold(file.len(), |end, (offset, _)| end.min(offset));
    let at = 8 * number;
    let Some((offset, length)) = entries.take(table_end / 8).nth(number) else {
        return Err(format!(
            "it has no entry {} in bank {}, or is not a PDX file",
            number % BANK,
            number / BANK
        ));
    };
    if length == 0 {
        return Ok(None);
    }
    let code = file.get(offset..).and_then(|rest| rest.get(..length));
    let code = code.ok_or_else(|| {
        format!("at byte {at}: this entry's {length} bytes at {offset} lie outside the file")
    })?;
    let sample = super::framed(code);
    match sample.len() <= format::MAX_SAMPLE_BYTES as usize {
        true => Ok(Some(sample)),
        false => Err(format!(
            "at byte {at}: this entry's {length} bytes are too many"
        )),
    }
}
