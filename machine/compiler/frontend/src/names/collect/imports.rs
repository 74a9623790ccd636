//! Collects `use` and `extern crate`.

use syn::UseTree;
use syn::spanned::Spanned;

use super::Site;
use crate::diagnostics::Result;
use crate::graph::Edition;
use crate::intern::{Name, name_of};
use crate::names::paths::{GLOBAL, Segment};
use crate::names::{Import, Namespace, Resolver, Visibility};
use crate::syntax::attributes;

impl Resolver<'_> {
    pub(super) fn collect_extern_crate(
        &self,
        site: &Site,
        item: &syn::ItemExternCrate,
    ) -> Result<()> {
        let written = Segment::of(&item.ident);
        let found = match &*written.name.text() {
            "self" => Some(site.krate),
            _ => self.external_crate(site.krate, written.name),
        };
        let Some(krate) = found else {
            return Err(self.report_unknown_crate(written));
        };
        let name = item
            .rename
            .as_ref()
            .map_or(written.name, |(_, name)| name_of(name));
        if attributes::has(&item.attrs, "macro_use") {
            let mut imported = self.names.macros.imported.borrow_mut();
            imported.entry(site.krate).or_default().push(krate);
        }
        if self.root_scope(site.krate) == Some(site.scope) {
            self.names
                .crate_aliases
                .borrow_mut()
                .insert((site.krate, name), krate);
        }
        if let Some(root) = self.root_of(krate) {
            let visibility = self.read_visibility(&item.vis, site.scope);
            self.define_as(
                site.scope,
                (name, written.span),
                Namespace::Type,
                root,
                visibility,
            );
        }
        Ok(())
    }

    pub(super) fn collect_use(
        &self,
        site: &Site,
        visibility: Visibility,
        mut path: Vec<Segment>,
        tree: &UseTree,
    ) -> Result<()> {
        let (last, rename) = match tree {
            UseTree::Path(tree) => {
                path.push(Segment::of(&tree.ident));
                return self.collect_use(site, visibility, path, &tree.tree);
            }
            UseTree::Group(group) => {
                let collect = |tree| self.collect_use(site, visibility, path.clone(), tree);
                return group.items.iter().try_for_each(collect);
            }
            UseTree::Name(tree) => (Some(&tree.ident), None),
            UseTree::Rename(tree) => (Some(&tree.ident), Some(Segment::of(&tree.rename))),
            UseTree::Glob(_) => (None, None),
        };
        path.extend(
            last.filter(|&last| last != "self" || path.is_empty())
                .map(Segment::of),
        );
        let Some(&own_name) = path.last() else {
            return Err(self.error(tree.span(), "this import needs a path before it"));
        };
        let textual = site
            .macros
            .borrow()
            .find(own_name.name)
            .filter(|_| path.len() == 1);
        // In Rust 2015 an import starts at the root of the crate.
        let is_relative = matches!(&*path[0].name.text(), "self" | "super" | "crate" | GLOBAL)
            || crate::macros::crate_named(&path[0].name.text()).is_some();
        if !is_relative
            && self.graph[site.krate].edition == Edition::Rust2015
            && self.edition_at(path[0].span) == Edition::Rust2015
        {
            path.insert(
                0,
                Segment {
                    name: Name::new(GLOBAL),
                    ..path[0]
                },
            );
        }
        self.add_import(Import {
            scope: site.scope,
            path,
            name: last.map(|_| rename.unwrap_or(own_name)),
            visibility,
            textual,
        });
        Ok(())
    }
}
