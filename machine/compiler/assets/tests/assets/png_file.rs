//! Writes PNG files of every flavour by hand, independently of the library that reads them.

pub const GREY: u8 = 0;
pub const RGB: u8 = 2;
pub const INDEXED: u8 = 3;
pub const GREY_ALPHA: u8 = 4;
pub const RGBA: u8 = 6;

/// The first dot and the spacing of each pass of Adam7.
const PASSES: [[usize; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

#[derive(Clone, Default)]
pub struct Png {
    pub width: usize,
    pub height: usize,
    pub kind: u8,
    pub depth: u8,
    pub interlaced: bool,
    pub palette: Vec<u8>,
    pub transparency: Vec<u8>,
}

impl Png {
    pub fn encode(&self, samples: impl Fn(usize, usize) -> Vec<u16>) -> Vec<u8> {
        let passes: &[_] = if self.interlaced {
            &PASSES
        } else {
            &[[0, 0, 1, 1]]
        };
        let mut rows = Vec::new();
        for &[left, top, across, down] in passes {
            for y in (top..self.height).step_by(down) {
                let bits: Vec<u8> = ((left..self.width).step_by(across))
                    .flat_map(|x| samples(x, y))
                    .flat_map(|sample| {
                        (0..self.depth)
                            .rev()
                            .map(move |bit| (sample >> bit) as u8 & 1)
                    })
                    .collect();
                let byte =
                    |bits: &[u8]| (0..8).fold(0, |byte, at| byte << 1 | bits.get(at).unwrap_or(&0));
                rows.push(0);
                rows.extend(bits.chunks(8).map(byte));
            }
        }
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut packer, &rows).unwrap();

        let size = [self.width, self.height].map(|side| (side as u32).to_be_bytes());
        let form = [self.depth, self.kind, 0, 0, self.interlaced.into()];
        let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
        for (name, data) in [
            (b"IHDR", [size.as_flattened(), &form].concat()),
            (b"PLTE", self.palette.clone()),
            (b"tRNS", self.transparency.clone()),
            (b"IDAT", packer.finish().unwrap()),
            (b"IEND", Vec::new()),
        ] {
            if !data.is_empty() || name == b"IEND" {
                let body = [&name[..], &data].concat();
                file.extend((data.len() as u32).to_be_bytes());
                file.extend(&body);
                file.extend(crc32fast::hash(&body).to_be_bytes());
            }
        }
        file
    }
}

/// A colour that differs, even on the console, for each number up to 1023.
pub fn colour(number: usize) -> [u8; 3] {
    [number % 32, number / 32, 16].map(|five_bits| (five_bits << 3 | five_bits >> 3) as u8)
}

/// The console's word for [`colour`].
pub fn word(number: usize) -> u16 {
    ((number / 32) << 11 | (number % 32) << 6 | 16 << 1) as u16
}

/// An RGBA file whose dots are numbered colours; 0 is transparent.
pub fn rgba(width: usize, height: usize, dot: impl Fn(usize, usize) -> usize) -> Vec<u8> {
    let png = Png {
        width,
        height,
        kind: RGBA,
        depth: 8,
        ..Png::default()
    };
    png.encode(|x, y| {
        let [red, green, blue] = colour(dot(x, y)).map(u16::from);
        vec![red, green, blue, if dot(x, y) == 0 { 0 } else { 255 }]
    })
}

/// An indexed file whose index n is colour n; 0 is transparent.
pub fn indexed(width: usize, height: usize, dot: impl Fn(usize, usize) -> usize) -> Vec<u8> {
    let png = Png {
        width,
        height,
        kind: INDEXED,
        depth: 8,
        palette: (0..256).flat_map(colour).collect(),
        transparency: vec![0],
        ..Png::default()
    };
    png.encode(|x, y| vec![dot(x, y) as u16])
}
