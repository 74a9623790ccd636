//! Which of the program's variables are opened, watched and chosen. All go by their paths, since
//! calls come and go as the game runs.

use x4k_console::Console;
use x4k_inspect::variables::{Node, Variables};

use super::cursor::Cursor;
use super::record::glow_since;

/// Further elements can be watched by their paths.
const MAX_CHILDREN: usize = 256;
const MAX_FOUND: usize = 100;
/// How much of a value is compared, to tell that it has changed.
const COMPARED_CHARACTERS: usize = 200;
/// More than a window has rows.
const REMEMBERED_VALUES: usize = 256;

/// Stands for the read-only statics among the open paths.
pub const CONSTANTS: &str = "(constants)";

pub enum Row {
    /// With the file and line that a call has got to.
    Heading(String, Option<(String, u32)>),
    Node {
        depth: i32,
        label: String,
        node: Node,
    },
    Remark(i32, String),
    /// The heading of the read-only statics, which are many and seldom wanted.
    Constants {
        count: usize,
        is_open: bool,
    },
    /// The path of a watched variable that is not there now.
    Missing(String),
}

#[derive(Default)]
pub struct Tree {
    open: Vec<String>,
    pub watched: Vec<String>,
    /// Only variables and fields with this in their names are listed.
    pub filter: String,
    /// The row that was chosen when the page was last drawn, and its path.
    chosen: Option<(usize, String)>,
    /// Paths, with their values and the clocks at which those were seen to change.
    seen: Vec<(String, String, Option<u64>)>,
}

fn toggle(paths: &mut Vec<String>, path: String) {
    match paths.iter().position(|other| *other == path) {
        Some(index) => drop(paths.remove(index)),
        None => paths.push(path),
    }
}

impl Row {
    fn node(&self) -> Option<&Node> {
        match self {
            Self::Node { node, .. } => Some(node),
            _ => None,
        }
    }
}

impl Tree {
    pub fn is_open(&self, node: &Node) -> bool {
        self.open.contains(&node.path)
    }

    /// Also chooses it.
    pub fn toggle_open(&mut self, path: String, cursor: Cursor) {
        self.chosen = Some((cursor.row, path.clone()));
        toggle(&mut self.open, path);
    }

    pub fn toggle_watch(&mut self, path: String) {
        toggle(&mut self.watched, path);
    }

    pub fn show(&mut self, path: String, cursor: Cursor) {
        (self.chosen, self.filter) = (Some((cursor.row, path)), String::new());
    }

    pub fn rows(&self, variables: &Variables, filter: &str) -> Vec<Row> {
        let (mut rows, filter) = (Vec::new(), filter.trim());
        if !filter.is_empty() {
            for node in variables.search(filter, MAX_FOUND) {
                self.add(&mut rows, 0, node.path.clone(), node, variables);
            }
            return rows;
        }
        rows.extend((!self.watched.is_empty()).then(|| Row::Heading("Watched".to_owned(), None)));
        for path in &self.watched {
            match variables.find(path) {
                Ok(node) => self.add(&mut rows, 0, path.clone(), node, variables),
                Err(_) => rows.push(Row::Missing(path.clone())),
            }
        }
        let frames = variables.frames().into_iter();
        let calls = frames.map(|it| {
            (
                Row::Heading(it.function, Some((it.file, it.line))),
                it.locals,
            )
        });
        let (statics, constants): (Vec<_>, Vec<_>) =
            (variables.statics().into_iter()).partition(|it| it.is_editable);
        let (count, is_open) = (constants.len(), self.open.iter().any(|it| it == CONSTANTS));
        let statics = [
            (Row::Heading("Statics".to_owned(), None), statics),
            (Row::Constants { count, is_open }, constants),
        ];
        for (heading, nodes) in calls.chain(statics).filter(|(_, nodes)| !nodes.is_empty()) {
            let is_folded = matches!(heading, Row::Constants { is_open: false, .. });
            rows.push(heading);
            for node in nodes.into_iter().filter(|_| !is_folded) {
                self.add(&mut rows, 0, node.name.clone(), node, variables);
            }
        }
        rows
    }

    fn add(
        &self,
        rows: &mut Vec<Row>,
        depth: i32,
        label: String,
        node: Node,
        variables: &Variables,
    ) {
        let count = if self.is_open(&node) {
            variables.child_count(&node)
        } else {
            0
        };
        let children = variables.children(&node, 0..count.min(MAX_CHILDREN));
        rows.push(Row::Node { depth, label, node });
        for child in children {
            self.add(rows, depth + 1, child.name.clone(), child, variables);
        }
        if count > MAX_CHILDREN {
            let more = count - MAX_CHILDREN;
            rows.push(Row::Remark(
                depth + 1,
                format!("{more} more; G watches any of them"),
            ));
        }
    }

    /// Unless the user has moved the cursor, it stays with its variable as rows come and go.
    pub fn choose<'a>(&mut self, rows: &'a [Row], cursor: &mut Cursor) -> Option<&'a Node> {
        if let Some((_, path)) = self.chosen.take().filter(|(row, _)| *row == cursor.row) {
            let is_it = |&index: &usize| rows[index].node().is_some_and(|node| node.path == path);
            let nearest = (0..rows.len())
                .filter(is_it)
                .min_by_key(|it| it.abs_diff(cursor.row));
            cursor.row = nearest.unwrap_or(cursor.row);
        }
        cursor.row = cursor.row.min(rows.len().saturating_sub(1));
        let node = rows.get(cursor.row)?.node()?;
        self.chosen = Some((cursor.row, node.path.clone()));
        Some(node)
    }

    /// From 1 for a value that has just changed, down to 0. An open row leaves that to its parts.
    pub fn glow(&mut self, node: &Node, variables: &Variables, console: &Console) -> f64 {
        let value = variables.summary(node, COMPARED_CHARACTERS);
        let index = self.seen.iter().position(|(path, ..)| *path == node.path);
        let changed_at = match index.map(|index| self.seen.remove(index)) {
            Some((_, last, _)) if last != value => Some(console.clock()),
            seen => seen.and_then(|(.., clock)| clock),
        };
        self.seen.insert(0, (node.path.clone(), value, changed_at));
        self.seen.truncate(REMEMBERED_VALUES);
        glow_since(changed_at.filter(|_| !self.is_open(node)), console)
    }
}
