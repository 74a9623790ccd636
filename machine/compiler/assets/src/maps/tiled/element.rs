//! Tiled's XML and JSON files as one kind of tree, in the XML's terms.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;
use std::str::FromStr;

use serde_json::Value as Json;

use crate::Error;
use crate::maps::level::{Reference, Rgba, parse_colour};

const MAX_DEPTH: usize = 32;
const MAX_XML_NODES: u32 = 1 << 20;
const MAX_JSON_ELEMENTS: usize = 1 << 18;

#[derive(Clone)]
pub struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub text: String,
    pub children: Vec<Element>,
    file: Rc<str>,
    /// A line of XML, or the way to a JSON object.
    pub place: String,
}

impl Element {
    /// Reads a file of either kind, whose root must be a `map`, `tileset` or `template`.
    pub fn parse(path: &str, text: &str, root: &str) -> Result<Self, Error> {
        let element = match text.trim_start().chars().next() {
            Some('{') => Self::parse_json(path, text, root)?,
            Some('<') => Self::parse_xml(path, text)?,
            Some(_) => return Err(Error::in_file(path, "it is neither XML nor JSON")),
            None => return Err(Error::in_file(path, "it is empty")),
        };
        match element.name == root {
            true => Ok(element),
            false => Err(element.error(format!(
                "expected a Tiled {root}, found a `{}`",
                element.name
            ))),
        }
    }

    fn new(name: &str, file: &Rc<str>, place: String) -> Self {
        Self {
            name: name.to_owned(),
            attributes: BTreeMap::new(),
            text: String::new(),
            children: Vec::new(),
            file: file.clone(),
            place,
        }
    }

    fn parse_xml(path: &str, text: &str) -> Result<Self, Error> {
        let options = roxmltree::ParsingOptions {
            // Old maps name a DTD. Entities of one's own could swell a file without bound.
            allow_dtd: !text.contains("<!ENTITY"),
            nodes_limit: MAX_XML_NODES,
            ..Default::default()
        };
        let document = roxmltree::Document::parse_with_options(text, options)
            .map_err(|error| Error::in_file(path, format!("not readable XML: {error}")))?;
        let line_ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
        Self::from_xml(document.root_element(), &path.into(), &line_ends, 0)
    }

    fn from_xml(
        node: roxmltree::Node,
        file: &Rc<str>,
        line_ends: &[usize],
        depth: usize,
    ) -> Result<Self, Error> {
        let line = 1 + line_ends.partition_point(|&end| end < node.range().start);
        let mut element = Self::new(node.tag_name().name(), file, format!("line {line}"));
        element.check_depth(depth)?;
        for attribute in node.attributes() {
            element.set(attribute.name(), attribute.value());
        }
        for child in node.children() {
            if child.is_element() {
                let child = Self::from_xml(child, file, line_ends, depth + 1)?;
                element.children.push(child);
            } else if child.is_text() {
                element.text.extend(child.text());
            }
        }
        Ok(element)
    }

    fn check_depth(&self, depth: usize) -> Result<(), Error> {
        match depth < MAX_DEPTH {
            true => Ok(()),
            false => Err(self.error(format!("it is nested more than {MAX_DEPTH} deep"))),
        }
    }

    fn parse_json(path: &str, text: &str, root: &str) -> Result<Self, Error> {
        let json: Json = serde_json::from_str(text)
            .map_err(|error| Error::in_file(path, format!("not readable JSON: {error}")))?;
        if text.matches('{').count() > MAX_JSON_ELEMENTS {
            let problem = format!("it has more than {MAX_JSON_ELEMENTS} JSON objects");
            return Err(Error::in_file(path, problem));
        }
        let name = json["type"].as_str().unwrap_or(root);
        let mut element = Self::new(name, &path.into(), root.to_owned());
        element.fill(&json, 0)?;
        element.attributes.remove("type");
        Ok(element)
    }

    /// Takes a JSON object's scalars as attributes, and gives the rest the XML's shape.
    fn fill(&mut self, json: &Json, depth: usize) -> Result<(), Error> {
        self.check_depth(depth)?;
        let members = (json.as_object()).ok_or_else(|| self.error("expected an object"))?;
        for (key, value) in members {
            match (key.as_str(), value) {
                ("data", Json::String(text)) => self.text.clone_from(text),
                ("data", Json::Array(ids)) => {
                    self.text = Vec::from_iter(ids.iter().map(Json::to_string)).join(",");
                }
                ("value", Json::Object(members)) => {
                    let mut properties = self.inner("properties", key);
                    for (name, value) in members {
                        let mut member = self.inner("property", key);
                        let json = serde_json::json!({ "name": name, "value": value });
                        member.fill(&json, depth + 1)?;
                        member.set("type", type_of(value));
                        properties.children.push(member);
                    }
                    self.children.push(properties);
                }
                ("polygon" | "polyline", Json::Array(points)) => {
                    let pair = |point: &Json| format!("{},{}", point["x"], point["y"]);
                    let mut shape = self.inner(key, key);
                    shape.set("points", &Vec::from_iter(points.iter().map(pair)).join(" "));
                    self.children.push(shape);
                }
                (_, Json::Array(items)) => self.fill_list(key, items, depth)?,
                ("tileoffset" | "objectgroup" | "object" | "tileset" | "text", Json::Object(_)) => {
                    let mut child = self.inner(key, key);
                    child.fill(value, depth + 1)?;
                    child.text = child.attributes.remove("text").unwrap_or_default();
                    self.children.push(child);
                }
                ("properties" | "tiles" | "tileproperties", Json::Object(_)) => {
                    return Err(self.error("this is JSON from before Tiled 1.2; save it again"));
                }
                (_, Json::Object(_) | Json::Null) => {}
                (_, Json::String(text)) => self.set(key, text),
                (_, scalar) => self.set(key, &scalar.to_string()),
            }
        }
        if let Some(source) = self.attributes.remove("image") {
            let mut image = self.inner("image", "image");
            image.set("source", &source);
            if let Some(key) = self.get("transparentcolor") {
                image.set("trans", key);
            }
            self.children.push(image);
        }
        if self.name == "layer" {
            let mut data = self.inner("data", "data");
            data.set("encoding", self.get("encoding").unwrap_or("csv"));
            data.set("compression", self.get("compression").unwrap_or(""));
            data.text = std::mem::take(&mut self.text);
            data.children = (self.children.extract_if(.., |child| child.name == "chunk")).collect();
            self.children.push(data);
        }
        Ok(())
    }

    fn fill_list(&mut self, key: &str, items: &[Json], depth: usize) -> Result<(), Error> {
        let mut children = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let name = match (key, item["type"].as_str()) {
                ("layers", Some("tilelayer")) => "layer",
                ("layers", Some(kind @ ("objectgroup" | "imagelayer" | "group"))) => kind,
                ("layers", _) => return Err(self.error(format!("layer {index} has no known type"))),
                ("tilesets" | "tiles" | "objects" | "chunks", _) => &key[..key.len() - 1],
                ("properties", _) => "property",
                ("animation", _) => "frame",
                ("value", _) => "item",
                _ => return Ok(()),
            };
            let mut child = self.inner(name, &format!("{key}[{index}]"));
            child.fill(item, depth + 1)?;
            if key == "layers" {
                child.attributes.remove("type");
            }
            children.push(child);
        }
        if matches!(key, "properties" | "animation") {
            children = vec![Self {
                children,
                ..self.inner(key, key)
            }];
        }
        self.children.append(&mut children);
        Ok(())
    }

    fn inner(&self, name: &str, step: &str) -> Self {
        Self::new(name, &self.file, format!("{}.{step}", self.place))
    }

    fn set(&mut self, name: &str, value: &str) {
        self.attributes.insert(name.to_owned(), value.to_owned());
    }

    pub fn error(&self, problem: impl Display) -> Error {
        Error::in_file(&self.file, format!("{}: {problem}", self.place))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// An attribute that is not empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        let value = self.attributes.get(name)?;
        (!value.is_empty()).then_some(value.as_str())
    }

    fn parsed<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let wrong = |text| self.error(format!("`{name}` is `{text}`; expected {expected}"));
        (self.get(name))
            .map(|text| parse(text.trim()).ok_or_else(|| wrong(text)))
            .transpose()
    }

    pub fn integer<T: FromStr>(&self, name: &str) -> Result<Option<T>, Error> {
        let expected = format!("a whole number that fits `{}`", std::any::type_name::<T>());
        self.parsed(name, &expected, |text| text.parse().ok())
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T, Error> {
        (self.integer(name)?).ok_or_else(|| self.error(format!("`{name}` is missing")))
    }

    pub fn real(&self, name: &str) -> Result<Option<f64>, Error> {
        self.parsed(name, "a number", parse_real)
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, Error> {
        self.parsed(name, "true or false", |text| match text {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        })
    }

    pub fn colour(&self, name: &str) -> Result<Option<Rgba>, Error> {
        self.parsed(name, "a colour such as #80c0ff", parse_colour)
    }

    pub fn reference(&self, name: &str) -> Option<Reference> {
        Some(Reference::new(&self.file, &self.place, self.get(name)?))
    }
}

pub fn parse_real(text: &str) -> Option<f64> {
    text.parse().ok().filter(|real: &f64| real.is_finite())
}

/// JSON does not state the types of a class's members.
fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Bool(_) => "bool",
        Json::Number(number) if number.is_f64() => "float",
        Json::Number(_) => "int",
        Json::Object(_) => "class",
        Json::Array(_) => "list",
        Json::String(_) | Json::Null => "string",
    }
}
