//! Custom properties.

use super::element::Element;
use crate::Error;
use crate::maps::level::{Fields, MAX_NAME_LENGTH, Value};

/// Tiled 1.9 calls it `class`, and the versions around it `type`.
pub fn class(element: &Element) -> Option<&str> {
    element.get("class").or(element.get("type"))
}

/// An element's properties, and its class as one more.
pub fn read(element: &Element) -> Result<Fields, Error> {
    let mut fields = Fields::default();
    if let Some(class) = class(element) {
        fields.set("class", class);
    }
    add(element, "", &mut fields)?;
    Ok(fields)
}

/// The members of a class are named after it: `loot_count`.
fn add(element: &Element, prefix: &str, fields: &mut Fields) -> Result<(), Error> {
    for property in (element.all("properties")).flat_map(|list| list.all("property")) {
        let name = format!("{prefix}{}", property.get("name").unwrap_or(""));
        if name.chars().count() > MAX_NAME_LENGTH {
            return Err(property.error(format!(
                "its name is over {MAX_NAME_LENGTH} characters long"
            )));
        }
        add(property, &name, fields)?;
        if let Some(value) = value(property)? {
            fields.set(&name, value);
        }
    }
    Ok(())
}

/// A colour that is not set has no value, and nor has a class as a whole.
fn value(property: &Element) -> Result<Option<Value>, Error> {
    Ok(match property.get("type").unwrap_or("string") {
        "bool" => property.flag("value")?.map(Value::Bool),
        "int" | "object" => property.integer("value")?.map(Value::Integer),
        "float" => property.real("value")?.map(Value::Real),
        "color" => property.colour("value")?.map(Value::Colour),
        "string" | "file" => Some(property.get("value").unwrap_or(&property.text).into()),
        "list" => {
            let items = (property.all("item")).filter_map(|item| value(item).transpose());
            Some(Value::List(items.collect::<Result<_, _>>()?))
        }
        "class" => None,
        other => return Err(property.error(format!("`{other}` is not a type of property"))),
    })
}
