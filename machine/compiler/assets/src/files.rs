//! What the converters share in finding files, and in naming those that they refuse.

/// The path of `name`, which is relative to the folder of `file`.
pub fn beside(file: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
    let folder = match file.rfind('/') {
        Some(slash) if !is_absolute => &file[..=slash],
        _ => "",
    };
    let joined = format!("{folder}{name}");
    let mut parts = Vec::new();
    for part in joined.split('/') {
        match (part, parts.last()) {
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, ".." | "") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// What a file that a converter cannot read is instead.
pub fn describe(bytes: &[u8]) -> String {
    let text = x4k_cart::decode_text(&bytes[..bytes.len().min(512)]);
    let kind = match infer::get(bytes) {
        _ if bytes.is_empty() => "empty",
        _ if text.starts_with("version https://git-lfs") => {
            "a Git LFS pointer (run `git lfs pull`)"
        }
        _ if text.starts_with("gimp xcf") => "a GIMP file",
        _ if text.contains("<svg") => "an SVG drawing",
        _ if text.contains("<map ") => "a Tiled map, for `map!`",
        _ if text.contains("<tileset ") => "a Tiled tileset",
        _ if crate::graphics::is_json(bytes) => "JSON",
        Some(kind) => {
            let (ending, media_type) = (kind.extension(), kind.mime_type());
            return format!("a .{ending} file ({media_type})");
        }
        None if text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
            "of an unknown kind"
        }
        None => "text",
    };
    kind.to_owned()
}
