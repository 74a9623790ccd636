//! A snapshot's machine taken apart and put together, by docs/formats.md alone.

#[derive(Clone, PartialEq, Eq)]
pub struct Section {
    pub tag: [u8; 4],
    pub version: u16,
    pub contents: Vec<u8>,
}

pub fn split(machine: &[u8]) -> Vec<Section> {
    let mut rest = machine.strip_prefix(b"SECT").unwrap();
    std::iter::from_fn(|| {
        let header = rest.split_off(..10)?;
        let length = u32::from_be_bytes(header[6..].try_into().unwrap());
        Some(Section {
            tag: header[..4].try_into().unwrap(),
            version: u16::from_be_bytes([header[4], header[5]]),
            contents: rest.split_off(..length as usize).unwrap().to_vec(),
        })
    })
    .collect()
}

pub fn join(sections: &[Section]) -> Vec<u8> {
    let mut machine = b"SECT".to_vec();
    for section in sections {
        machine.extend(section.tag);
        machine.extend(section.version.to_be_bytes());
        machine.extend((section.contents.len() as u32).to_be_bytes());
        machine.extend_from_slice(&section.contents);
    }
    machine
}
