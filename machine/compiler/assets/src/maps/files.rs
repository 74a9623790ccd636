//! The files that a map refers to.

use x4k_cart::decode_text_strictly;

use super::level::Reference;
use crate::Error;

const MAX_FILES: usize = 1024;
const MAX_BYTES: usize = 64 << 20;

pub type Read<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Error>;

pub fn decode(path: &str, file: &[u8]) -> Result<String, Error> {
    decode_text_strictly(file).map_err(|error| Error::in_file(path, error))
}

pub struct Files<'a> {
    read: Read<'a>,
    count: usize,
    bytes: usize,
}

impl<'a> Files<'a> {
    pub fn new(read: Read<'a>) -> Self {
        Self {
            read,
            count: 0,
            bytes: 0,
        }
    }

    pub fn bytes(&mut self, file: &Reference) -> Result<Vec<u8>, Error> {
        let bytes = (self.read)(&file.path).map_err(|error| file.error(error))?;
        self.count += 1;
        self.bytes += bytes.len();
        if self.count > MAX_FILES || self.bytes > MAX_BYTES {
            return Err(file.error(format!(
                "a map may refer to {MAX_FILES} files, of {} MiB in all",
                MAX_BYTES >> 20
            )));
        }
        Ok(bytes)
    }

    pub fn text(&mut self, file: &Reference) -> Result<String, Error> {
        decode(&file.path, &self.bytes(file)?)
    }
}
