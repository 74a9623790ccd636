//! Tilesets, embedded or in files of their own.

use super::element::Element;
use super::properties;
use crate::Error;
use crate::maps::level::{MAX_ID, Picture, Tile, Tileset, check_size, short_name};

pub fn read(element: &Element, first_id: u32) -> Result<Tileset, Error> {
    let short = |element: &Element, name| Ok(element.integer::<i16>(name)?.map_or(0, i32::from));
    let length = |name| Ok::<_, Error>(element.integer::<u16>(name)?.map_or(0, i32::from));
    let picture = picture(element)?;
    let tile_size = (length("tilewidth")?, length("tileheight")?);
    if picture.is_some() {
        check_size("a tile", tile_size.0.into(), tile_size.1.into())
            .map_err(|problem| element.error(problem))?;
    }
    let offset = match element.child("tileoffset") {
        Some(offset) => (short(offset, "x")?, short(offset, "y")?),
        None => (0, 0),
    };
    let tiles = element.all("tile").map(|tile| {
        let number = u32::from(tile.required::<u16>("id")?);
        Ok((number, read_tile(tile)?))
    });
    Ok(Tileset {
        name: short_name(element.get("name").unwrap_or("")),
        first_id,
        count: element.integer("tilecount")?.unwrap_or(0).min(MAX_ID),
        picture,
        tile_size,
        margin: length("margin")?,
        spacing: length("spacing")?,
        columns: None,
        stands_on_square: true,
        offset,
        object_pivot: object_pivot(element.get("objectalignment").unwrap_or("")),
        is_stretched: element.get("tilerendersize") == Some("grid"),
        tiles: tiles.collect::<Result<_, Error>>()?,
    })
}

fn read_tile(tile: &Element) -> Result<Tile, Error> {
    let length = |name| Ok::<_, Error>(tile.integer::<u16>(name)?.map(i32::from));
    let (x, y) = (length("x")?.unwrap_or(0), length("y")?.unwrap_or(0));
    let size = length("width")?.zip(length("height")?);
    let first_frame = (tile.child("animation")).and_then(|animation| animation.child("frame"));
    Ok(Tile {
        fields: properties::read(tile)?,
        picture: picture(tile)?,
        part: size.map(|(width, height)| [x, y, width, height]),
        shown_as: (first_frame.map(|frame| frame.required("tileid"))).transpose()?,
    })
}

/// The picture of a tileset, a tile or an image layer.
pub fn picture(owner: &Element) -> Result<Option<Picture>, Error> {
    let Some(image) = owner.child("image") else {
        return Ok(None);
    };
    if image.child("data").is_some() {
        return Err(image.error("the picture is embedded; save it as a file of its own"));
    }
    let key = image.colour("trans")?;
    Ok((image.reference("source")).map(|file| Picture { file, key }))
}

fn object_pivot(alignment: &str) -> (f64, f64) {
    let along = |start, end| match (alignment.contains(start), alignment.contains(end)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    match alignment {
        "" | "unspecified" => (0.0, 1.0),
        _ => (along("left", "right"), along("top", "bottom")),
    }
}
