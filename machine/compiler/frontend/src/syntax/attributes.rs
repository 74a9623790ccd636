//! Reads the attributes of an item, once `cfg_attr` has been expanded.

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Meta, Token};

use crate::diagnostics::Result;
use crate::intern::name_of;
use crate::session::Session;
use crate::ty::IntTy;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InlineHint {
    #[default]
    None,
    Hint,
    Always,
    Never,
}

/// The attributes that change what is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub inline: InlineHint,
    /// The compiler supplies the body, by the function's name.
    pub intrinsic: bool,
    /// The function is this firmware call, and its body is ignored.
    pub firmware: Option<u16>,
    /// The function serves this firmware call.
    pub export: Option<u16>,
    pub interrupt: bool,
    /// The item is inside `in_assets!`.
    pub in_assets: bool,
    /// In a function of `core`, nothing is dropped. A struct of `core` does not drop its fields, and
    /// its own `Drop` runs only if they would need it.
    pub without_drops: bool,
    /// The function's last parameter is what `intrinsics::panic` shows in it.
    pub shows_message: bool,
    pub is_union: bool,
    /// `repr(packed)`: no field is aligned.
    pub is_packed: bool,
    pub derives_debug: bool,
    pub derives_hash: bool,
    pub repr_c: bool,
    pub repr_int: Option<IntTy>,
    /// `repr(align(N))`.
    pub repr_align: Option<u32>,
    /// The impl was made by `#[derive]`.
    pub derived: bool,
}

impl Attributes {
    /// The function's written body is ignored.
    pub fn is_supplied(self) -> bool {
        self.intrinsic || self.firmware.is_some()
    }
}

/// Attributes that are valid, and are handled elsewhere or change nothing here.
const OTHER_ATTRIBUTES: [&str; 24] = [
    "no_implicit_prelude",
    "allow",
    "automatically_derived",
    "cold",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "export_name",
    "forbid",
    "ignore",
    "link_section",
    "macro_export",
    "macro_use",
    "must_use",
    "no_mangle",
    "non_exhaustive",
    "panic_handler",
    "path",
    "track_caller",
    "unsafe",
    "used",
    "warn",
];

/// Whether this is one of the attributes that are common on a type.
pub fn is_known(path: &syn::Path) -> bool {
    path.get_ident()
        .is_some_and(|word| word == "repr" || OTHER_ATTRIBUTES.iter().any(|known| word == known))
}

pub fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|found| found.path().is_ident(name))
}

/// The text of `#[path = ".."]`.
pub fn module_path(attributes: &[Attribute]) -> Option<String> {
    let found = attributes
        .iter()
        .find(|found| found.path().is_ident("path"))?;
    match &found.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(text),
            ..
        }) => Some(text.value()),
        _ => None,
    }
}

impl Session<'_> {
    /// A malformed attribute is reported and left out.
    pub(crate) fn read_attributes(&self, list: &[Attribute]) -> Attributes {
        let mut attributes = Attributes::default();
        for attribute in list {
            let _ = self.read_attribute(attribute, &mut attributes);
        }
        attributes
    }

    fn read_attribute(&self, attribute: &Attribute, into: &mut Attributes) -> Result<()> {
        // A longer path belongs to a tool, like `rustfmt::skip`.
        let Some(word) = attribute.path().get_ident() else {
            return Ok(());
        };
        match &*name_of(word).text() {
            "inline" => into.inline = self.inline_hint(attribute)?,
            "intrinsic" => into.intrinsic = true,
            "interrupt" => into.interrupt = true,
            "shows_message" => into.shows_message = true,
            "without_drops" => into.without_drops = true,
            "derive" => {
                for derived in self.attribute_arguments(attribute)? {
                    let is = |name| {
                        derived
                            .path()
                            .segments
                            .last()
                            .is_some_and(|last| last.ident == name)
                    };
                    into.derives_debug |= is("Debug");
                    into.derives_hash |= is("Hash");
                }
            }
            "firmware" => into.firmware = Some(self.number_in(&attribute.meta)?),
            "export" => into.export = Some(self.number_in(&attribute.meta)?),
            "repr" => {
                for hint in self.attribute_arguments(attribute)? {
                    self.read_representation(&hint, into)?;
                }
            }
            known if OTHER_ATTRIBUTES.contains(&known) => {}
            unknown => {
                let message = format!("cannot find attribute `{unknown}`");
                return Err(self.error(word.span(), message));
            }
        }
        Ok(())
    }

    pub(crate) fn attribute_arguments(
        &self,
        attribute: &Attribute,
    ) -> Result<Punctuated<Meta, Token![,]>> {
        attribute
            .parse_args_with(Punctuated::parse_terminated)
            .map_err(|error| self.syntax_error(&error, attribute.span()))
    }

    fn inline_hint(&self, attribute: &Attribute) -> Result<InlineHint> {
        if matches!(attribute.meta, Meta::Path(_)) {
            return Ok(InlineHint::Hint);
        }
        match attribute.parse_args::<syn::Ident>() {
            Ok(word) if word == "always" => Ok(InlineHint::Always),
            Ok(word) if word == "never" => Ok(InlineHint::Never),
            _ => Err(self.error(attribute.span(), "expected `always` or `never`")),
        }
    }

    fn number_in(&self, meta: &Meta) -> Result<u16> {
        meta.require_list()
            .and_then(|list| list.parse_args::<syn::LitInt>()?.base10_parse())
            .map_err(|error| self.syntax_error(&error, meta.span()))
    }

    fn read_representation(&self, hint: &Meta, into: &mut Attributes) -> Result<()> {
        let word = hint.path().get_ident().map(syn::Ident::to_string);
        let word = word.as_deref().unwrap_or_default();
        match word {
            "C" => into.repr_c = true,
            "Rust" | "transparent" => {}
            "align" => into.repr_align = Some(self.number_in(hint)?.into()),
            // Nothing is aligned to more than 2 bytes anyway.
            "packed" => {
                into.is_packed = matches!(hint, Meta::Path(_)) || self.number_in(hint)? == 1
            }
            _ => {
                let unknown = || self.error(hint.span(), "unrecognised representation hint");
                into.repr_int = Some(IntTy::named(word).ok_or_else(unknown)?);
            }
        }
        Ok(())
    }
}
