//! Paths such as `main::hero.position.x` and `enemies[3]`.

use x4k_cart::debug::Shape;

use super::{Error, Node, Variables};

pub const MAX_BYTES: usize = 1024;

/// Whether `wanted` is the whole name, or its last words.
fn ends_in(name: &str, wanted: &str) -> bool {
    (name.strip_suffix(wanted)).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    Vec::from_iter(names.take(24).map(|name| format!("`{name}`"))).join(", ")
}

impl Variables<'_> {
    /// A variable's name, with as much of its function or module before it as is needed, then
    /// fields and indices. An index may be a variable. `*` in front follows a raw pointer.
    pub fn find(&self, path: &str) -> Result<Node, Error> {
        if path.len() > MAX_BYTES {
            return Err(Error::new(format!(
                "a path may have up to {MAX_BYTES} bytes"
            )));
        }
        let path = path.trim();
        if let Some(pointer) = path.strip_prefix('*') {
            return self.pointee(self.find(pointer)?);
        }
        let word_end = |text: &str| text.find(['.', '[']).unwrap_or(text.len());
        let (name, mut rest) = path.split_at(word_end(path));
        let mut node = self.variable(name.trim())?;
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix('.') {
                let field;
                (field, rest) = after.split_at(word_end(after));
                node = self.field(node, field.trim())?;
            } else if let Some((index, after)) =
                rest.strip_prefix('[').and_then(|it| it.split_once(']'))
            {
                (node, rest) = (self.element(&node, index.trim())?, after.trim_start());
            } else {
                return Err(Error::new(format!(
                    "expected `.field` or `[index]` at `{rest}`"
                )));
            }
        }
        Ok(node)
    }

    fn variable(&self, name: &str) -> Result<Node, Error> {
        let mut locals = self.frames().into_iter().flat_map(|frame| frame.locals);
        let mut statics = self.statics();
        statics.retain(|node| ends_in(&node.path, name));
        let exact = statics.iter().find(|node| node.path == name);
        match (
            locals.find(|node| ends_in(&node.path, name)),
            exact,
            statics.as_slice(),
        ) {
            (Some(local), ..) => Ok(local),
            (_, Some(only), _) | (.., [only]) => Ok(only.clone()),
            (.., []) => Err(self.missing(name)),
            (.., several) => Err(Error::new(format!(
                "`{name}` could be any of {}",
                listed(several.iter().map(|node| &node.path))
            ))),
        }
    }

    fn missing(&self, name: &str) -> Error {
        let functions = &self.console.cartridge().debug.sources.function_names;
        let is_declared = self.tables.variables.iter().any(|variable| {
            let function =
                (variable.scope.as_ref()).and_then(|it| functions.get(it.function as usize));
            function
                .is_some_and(|function| ends_in(&format!("{function}::{}", variable.name), name))
        });
        let last_word = name.rsplit(':').next().unwrap_or(name);
        let alike = if last_word.is_empty() {
            Vec::new()
        } else {
            self.search(last_word, 4)
        };
        let mut message = match is_declared {
            true if self.console.stop().is_some() => {
                format!("the program has ended, and `{name}` with it")
            }
            true => format!("`{name}` is not in scope where the program is now"),
            false => format!("no variable `{name}` is known"),
        };
        if !alike.is_empty() {
            message += &format!(
                "; did you mean {}?",
                listed(alike.iter().map(|it| &it.path))
            );
        } else if !is_declared && !self.is_debug_build() {
            message += "; only a build with --debug keeps them all";
        }
        Error::new(message)
    }

    fn pointee(&self, node: Node) -> Result<Node, Error> {
        let pointer = node
            .value
            .ok()
            .filter(|&it| matches!(self.shape(it), Some(Shape::Pointer(_))));
        match pointer.and_then(|pointer| self.read(|reader| reader.target(pointer)).ok()?) {
            Some(target) => Ok(self.node(&node.name, format!("*{}", node.path), target, false)),
            None if node.type_name.starts_with('&') => Ok(node),
            None => Err(self.unsuited(&node, "nothing known to point to")),
        }
    }

    fn field(&self, node: Node, name: &str) -> Result<Node, Error> {
        let fields = node.value.map_or([].as_slice(), |value| self.fields(value));
        let index = fields.iter().position(|field| field.name == name);
        let found = index.and_then(|index| self.children(&node, index..index + 1).pop());
        found.ok_or_else(|| match fields {
            [] => self.unsuited(&node, "no fields"),
            _ => Error::new(format!(
                "`{}` has no field `{name}`, only {}",
                node.path,
                listed(fields.iter().map(|field| &field.name))
            )),
        })
    }

    fn element(&self, node: &Node, index: &str) -> Result<Node, Error> {
        if !node.value.is_ok_and(|value| self.elements(value).is_some()) {
            return Err(self.unsuited(node, "no elements"));
        }
        let digits = match index.starts_with(|first: char| first.is_alphabetic()) {
            true => self.debug(&self.find(index)?, false),
            false => index.to_owned(),
        };
        let number = super::literal::integer(&digits).filter(|&(is_negative, _)| !is_negative);
        let (_, number) = number.ok_or_else(|| Error::new(format!("`{index}` is not an index")))?;
        let at = usize::try_from(number).unwrap_or(usize::MAX);
        self.children(node, at..at.saturating_add(1))
            .pop()
            .ok_or_else(|| {
                let (path, len) = (&node.path, self.child_count(node));
                Error::new(format!(
                    "`{path}` has {len} elements, so there is no [{number}]"
                ))
            })
    }

    fn unsuited(&self, node: &Node, lack: &str) -> Error {
        Error::new(format!(
            "`{}` is {}, which has {lack}",
            node.path,
            self.summary(node, 40)
        ))
    }
}
