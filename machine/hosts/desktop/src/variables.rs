//! `x4k inspect --print` and `--variables`.

use anyhow::Result;
use serde::Serialize;
use x4k_cart::printable;
use x4k_console::Console;
use x4k_inspect::variables::{Node, Variables};

use crate::study::say_heading;
use crate::terminal::{self, DIM};

/// Of a value in the list.
const SUMMARY_CHARS: usize = 200;

#[derive(Serialize)]
struct Entry<'a> {
    path: &'a str,
    #[serde(rename = "type")]
    type_name: &'a str,
    address: u32,
    size: u32,
    value: String,
}

/// Prints the variables at these paths, one a line, or without any lists them all.
pub fn say(console: &Console, paths: &[String], json: bool) -> Result<()> {
    let variables = Variables::of(console);
    let found = paths.iter().map(|path| variables.find(path));
    let mut nodes = found.collect::<Result<Vec<_>, _>>()?;
    if !json && paths.is_empty() {
        say_all(&variables);
    } else if !json {
        (nodes.iter()).for_each(|node| say!("{}", printable(&variables.debug(node, false))));
    } else {
        if paths.is_empty() {
            nodes.extend(variables.frames().into_iter().flat_map(|it| it.locals));
            nodes.extend(variables.statics());
        }
        let entries = nodes.iter().map(|node| Entry {
            path: &node.path,
            type_name: &node.type_name,
            address: node.address,
            size: node.size,
            value: variables.debug(node, false),
        });
        terminal::say_json(&entries.collect::<Vec<_>>());
    }
    Ok(())
}

fn say_all(variables: &Variables) {
    let say_nodes = |nodes: &[Node]| {
        for node in nodes {
            let (name, value) = (&node.name, variables.summary(node, SUMMARY_CHARS));
            say!("  {name}{DIM}: {}{DIM:#} = {value}", node.type_name);
        }
    };
    for frame in variables.frames() {
        say_heading(&format!(
            "{} at {}:{}",
            frame.function, frame.file, frame.line
        ));
        say_nodes(&frame.locals);
    }
    let statics = variables.statics();
    let (changing, fixed) = statics.split_at(statics.partition_point(|it| it.is_editable));
    say_heading(&match fixed.len() {
        0 => "Statics".to_owned(),
        count => format!("Statics, without {count} that are read-only"),
    });
    say_nodes(changing);
    if !variables.is_debug_build() {
        tell!(
            "\nThis is a release build, which keeps only some variables. --debug keeps them all."
        );
    }
}
