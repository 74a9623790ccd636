//! Writes Aseprite files by hand, independently of the library that reads them.

use crate::png_file::colour;

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;

pub type Chunk = Vec<u8>;

#[derive(Clone)]
pub struct Ase {
    pub size: (u16, u16),
    /// 8 is indexed, with index n colour n; 32 is RGBA.
    pub depth: u16,
    pub flags: u16,
    /// Each frame's milliseconds and chunks.
    pub frames: Vec<(u16, Vec<Chunk>)>,
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn sized(rest: Vec<u8>) -> Vec<u8> {
    [(rest.len() as u32 + 4).to_le_bytes().into(), rest].concat()
}

pub fn chunk(kind: u16, parts: &[Vec<u8>]) -> Chunk {
    sized([words(&[kind]), parts.concat()].concat())
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    /// 0 image, 1 group, 2 tilemap.
    pub kind: u16,
    pub level: u16,
    pub blend: u16,
    pub opacity: u16,
}

pub const LAYER: Layer = Layer {
    flags: VISIBLE,
    kind: 0,
    level: 0,
    blend: 0,
    opacity: 255,
};

impl Layer {
    pub fn chunk(self) -> Chunk {
        let fields = [
            self.flags,
            self.kind,
            self.level,
            0,
            0,
            self.blend,
            self.opacity,
            0,
        ];
        chunk(0x2004, &[words(&fields), string("Ink"), vec![0; 4]])
    }
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub corner: (i16, i16),
    pub opacity: u8,
    pub z: i16,
}

impl Cel {
    pub fn on(layer: u16) -> Self {
        Self {
            layer,
            corner: (0, 0),
            opacity: 255,
            z: 0,
        }
    }

    fn chunk(self, kind: u16, rest: &[Vec<u8>]) -> Chunk {
        let place = words(&[self.layer, self.corner.0 as u16, self.corner.1 as u16]);
        let form = words(&[kind, self.z as u16]);
        chunk(
            0x2005,
            &[place, vec![self.opacity], form, vec![0; 5], rest.concat()],
        )
    }

    pub fn image(self, (width, height): (u16, u16), samples: &[u8]) -> Chunk {
        self.chunk(2, &[words(&[width, height]), deflated(samples)])
    }

    pub fn raw(self, (width, height): (u16, u16), samples: &[u8]) -> Chunk {
        self.chunk(0, &[words(&[width, height]), samples.to_vec()])
    }

    pub fn linked(self, frame: u16) -> Chunk {
        self.chunk(1, &[words(&[frame])])
    }

    /// One row of tiles.
    pub fn tiles(self, tiles: &[u32]) -> Chunk {
        let longs = |longs: &[u32]| Vec::from_iter(longs.iter().flat_map(|it| it.to_le_bytes()));
        let masks = longs(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29]);
        let size = words(&[tiles.len() as u16, 1, 32]);
        self.chunk(3, &[size, masks, vec![0; 10], deflated(&longs(tiles))])
    }
}

/// Square tiles, from the top down.
pub fn tileset(side: u16, count: u16, samples: &[u8]) -> Chunk {
    let data = deflated(samples);
    let fields = words(&[0, 0, 6, 0, count, 0, side, side, 1]);
    let length = words(&[data.len() as u16, 0]);
    chunk(0x2023, &[fields, vec![0; 14], string(""), length, data])
}

/// Each is a name, its first and last frames, its direction and its repeats.
pub fn tags(tags: &[(&str, u16, u16, u8, u16)]) -> Chunk {
    let mut parts = vec![words(&[tags.len() as u16, 0, 0, 0, 0])];
    for &(name, first, last, direction, repeats) in tags {
        parts.extend([words(&[first, last]), vec![direction], words(&[repeats])]);
        parts.extend([vec![0; 10], string(name)]);
    }
    chunk(0x2018, &parts)
}

impl Ase {
    pub fn new(size: (u16, u16), depth: u16, chunks: Vec<Chunk>) -> Self {
        Self {
            size,
            depth,
            flags: 1,
            frames: vec![(100, chunks)],
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let (count, (width, height)) = (self.frames.len() as u16, self.size);
        let mut file = words(&[0xA5E0, count, width, height, self.depth, self.flags]);
        file.resize(124, 0);
        let entries = (0..256).flat_map(|index| [&[0, 0], &colour(index)[..], &[255]].concat());
        let range = words(&[256, 0, 0, 0, 255, 0, 0, 0, 0, 0]);
        let mut palette = Some(chunk(0x2019, &[range, entries.collect()]));
        for (milliseconds, chunks) in &self.frames {
            let chunks = Vec::from_iter(palette.take().into_iter().chain(chunks.clone()));
            let header = words(&[0xF1FA, chunks.len() as u16, *milliseconds, 0, 0, 0]);
            file.extend(sized([header, chunks.concat()].concat()));
        }
        sized(file)
    }
}
