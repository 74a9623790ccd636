//! Collects traits and impls, with their members.

use syn::spanned::Spanned;
use syn::{ImplItem, TraitItem};

use super::{Site, alias};
use crate::defs::{DefKind, Syntax};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::names::Resolver;
use crate::sources::Span;
use crate::unsupported::Feature;

fn public(span: Span) -> syn::Visibility {
    syn::Visibility::Public(syn::Token![pub](span))
}

impl Resolver<'_> {
    pub(super) fn collect_trait(&self, site: &Site, mut item: syn::ItemTrait) -> Result<()> {
        let members = std::mem::take(&mut item.items);
        let attributes = std::mem::take(&mut item.attrs);
        let (name, visibility) = (item.ident.clone(), item.vis.clone());
        let syntax = Syntax::Trait(Box::new(item));
        let id = self.enter(
            site,
            (&name, &visibility, &attributes),
            DefKind::Trait,
            syntax,
        );
        self.collect_trait_members(&site.inside(id), members)
    }

    pub(super) fn collect_trait_members(&self, site: &Site, members: Vec<TraitItem>) -> Result<()> {
        let public = &public(self.def(site.owner).span);
        for member in members {
            match member {
                TraitItem::Const(item) => {
                    let default = item.default.map(|(_, value)| Box::new(value));
                    let syntax = Syntax::Value(Box::new(item.ty), default);
                    self.enter(
                        site,
                        (&item.ident, public, &item.attrs),
                        DefKind::Const,
                        syntax,
                    );
                }
                TraitItem::Fn(item) => {
                    let body = item.default.map(Box::new);
                    self.collect_function(site, public, &item.attrs, item.sig, body);
                }
                TraitItem::Type(item) if item.default.is_none() => {
                    let syntax = alias(item.generics, item.bounds.into_iter().collect(), None);
                    self.enter(
                        site,
                        (&item.ident, public, &item.attrs),
                        DefKind::Alias,
                        syntax,
                    );
                }
                TraitItem::Macro(item) => self.collect_call(site, item.mac)?,
                other => return Err(self.unsupported(other.span(), Feature::Unstable)),
            }
        }
        Ok(())
    }

    pub(super) fn collect_impl(&self, site: &Site, mut item: syn::ItemImpl) -> Result<()> {
        if let Some((Some(bang), ..)) = &item.trait_ {
            return Err(self.unsupported(bang.span, Feature::Unstable));
        }
        let members = std::mem::take(&mut item.items);
        let attributes = std::mem::take(&mut item.attrs);
        let name = syn::Ident::new("impl", item.impl_token.span);
        let header = (&name, &public(name.span()), attributes.as_slice());
        let id = self.declare(site, header, DefKind::Impl, Syntax::Impl(Box::new(item)));
        self.new_impls.borrow_mut().push(id);
        if let [ImplItem::Macro(call)] = members.as_slice()
            && let Some(group) = self
                .deferred
                .group_of(&call.mac)
                .filter(|_| site.krate != CrateId::MAIN)
        {
            self.names.unread.add_impl(site.inside(id), group.stream());
            return Ok(());
        }
        self.collect_impl_members(&site.inside(id), members)
    }

    pub(in crate::names) fn collect_impl_members(
        &self,
        site: &Site,
        members: Vec<ImplItem>,
    ) -> Result<()> {
        for member in members {
            match member {
                ImplItem::Const(item) => {
                    let syntax = Syntax::Value(Box::new(item.ty), Some(Box::new(item.expr)));
                    self.enter(
                        site,
                        (&item.ident, &item.vis, &item.attrs),
                        DefKind::Const,
                        syntax,
                    );
                }
                ImplItem::Fn(item) => {
                    let body = Some(Box::new(item.block));
                    self.collect_function(site, &item.vis, &item.attrs, item.sig, body);
                }
                ImplItem::Type(item) => {
                    let syntax = alias(item.generics, Vec::new(), Some(item.ty));
                    self.enter(
                        site,
                        (&item.ident, &item.vis, &item.attrs),
                        DefKind::Alias,
                        syntax,
                    );
                }
                ImplItem::Macro(item) => self.collect_call(site, item.mac)?,
                ImplItem::Verbatim(tokens) => self.collect_bodiless(site, tokens)?,
                other => return Err(self.unsupported(other.span(), Feature::Unstable)),
            }
        }
        Ok(())
    }
}
