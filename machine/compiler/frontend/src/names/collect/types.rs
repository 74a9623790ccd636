//! Collects structs and enums, with what they derive.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

use super::Site;
use crate::defs::{DefId, DefKind, Syntax};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::lang::Lang;
use crate::names::modules::Folders;
use crate::names::{Namespace, Resolver, Visibility};
use crate::syntax::attributes;
use crate::syntax::derive::Subject;

impl Resolver<'_> {
    /// `derive` may be named by a path, or be imported under another name.
    fn spell_out_derives(&self, site: &Site, attributes: &mut [syn::Attribute]) {
        let macros = site.macros.borrow();
        for attribute in attributes {
            if let syn::Meta::List(list) = &mut attribute.meta
                && !attributes::is_known(&list.path)
                && let Some(id) = self.find_macro(site.caller(&macros), &list.path)
                && self.def(id).name == "derive"
            {
                list.path = syn::Ident::new("derive", list.path.span()).into();
            }
        }
    }

    pub(super) fn collect_struct(&self, site: &Site, mut item: syn::ItemStruct) -> Result<()> {
        self.spell_out_derives(site, &mut item.attrs);
        let derived = self.derive(&Subject::of_struct(&item), site.is_union);
        let attributes = std::mem::take(&mut item.attrs);
        let (name, visibility) = (item.ident.clone(), item.vis.clone());
        let is_named = matches!(item.fields, syn::Fields::Named(_));
        // The constructor is only as visible as the least visible field.
        let constructor = std::iter::once(&visibility)
            .chain(item.fields.iter().map(|field| &field.vis))
            .map(|written| self.read_visibility(written, site.scope))
            .min_by_key(|&visibility| self.breadth(visibility));
        let syntax = Syntax::Struct(Box::new(item));
        let id = self.enter(
            site,
            (&name, &visibility, &attributes),
            DefKind::Struct,
            syntax,
        );
        if let Some(constructor) = constructor.filter(|_| !is_named) {
            self.define(site.scope, Namespace::Value, id, constructor);
        }
        self.collect_derived(site, derived?)
    }

    pub(super) fn collect_enum(&self, site: &Site, mut item: syn::ItemEnum) -> Result<()> {
        self.spell_out_derives(site, &mut item.attrs);
        let repr = self.read_attributes(&item.attrs).repr_int;
        let derived = self.derive(&Subject::of_enum(&item, repr), false);
        let attributes = std::mem::take(&mut item.attrs);
        let (name, visibility) = (item.ident.clone(), item.vis.clone());
        let variants: Vec<syn::Ident> = item.variants.iter().map(|v| v.ident.clone()).collect();
        let scope = self.new_scope(None, self.module_of(site.scope));
        let syntax = Syntax::Enum(Box::new(item), scope);
        let id = self.enter(
            site,
            (&name, &visibility, &attributes),
            DefKind::Enum,
            syntax,
        );
        let inside = site.inside(id);
        for (index, name) in variants.iter().enumerate() {
            let header = (name, &visibility, [].as_slice());
            let variant = self.declare(&inside, header, DefKind::Variant, Syntax::Variant(index));
            self.def(id).members.borrow_mut().push(variant);
            self.define(scope, Namespace::Type, variant, Visibility::Public);
            self.define(scope, Namespace::Value, variant, Visibility::Public);
        }
        self.collect_derived(site, derived?)
    }

    /// Derives `Debug` or `Hash` for a type that asks for it. Those of `core` need not ask.
    pub(crate) fn derive_late(&self, id: DefId, of: Lang) -> Result<()> {
        let def = self.def(id);
        let asks = if of == Lang::Debug {
            def.attributes.derives_debug
        } else {
            def.attributes.derives_hash
        };
        let subject = match &def.syntax {
            _ if !asks && def.krate != CrateId::CORE => return Ok(()),
            Syntax::Struct(item) => Subject::of_struct(item),
            Syntax::Enum(item, _) => Subject::of_enum(item, def.attributes.repr_int),
            _ => return Ok(()),
        };
        let site = Site::new(
            def.krate,
            self.parent_of(id),
            def.scope,
            Folders::default(),
            def.macros.clone(),
        );
        self.collect_derived(&site, subject.late_impl(of, def.span))
    }

    fn collect_derived(&self, site: &Site, impls: TokenStream) -> Result<()> {
        let site = Site {
            derived: true,
            ..site.clone()
        };
        self.collect_tokens(&site, impls)
    }
}
