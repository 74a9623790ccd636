//! Expands the macros among a block's statements, and collects the items that it then has.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, Item, Stmt};

use super::ScopeId;
use super::collect::Site;
use super::macros::{IN_ASSETS, Textual};
use super::modules::Folders;
use crate::defs::{DefId, Syntax};
use crate::diagnostics::Result;
use crate::names::Resolver;
use crate::syntax::{bare_expr, spans};

#[expect(clippy::large_enum_variant, reason = "nearly all statements are code")]
pub enum Statement<'b> {
    /// Neither an item nor the call of a macro that stands for tokens.
    Code(Cow<'b, Stmt>),
    /// A `macro_rules!`, as the macros that are in scope after it.
    Macros(Textual),
}

pub struct Expanded<'b> {
    /// Of the block's items, if it has any.
    pub scope: Option<ScopeId>,
    pub statements: Vec<Statement<'b>>,
}

/// An impl holds everywhere, even if it stands in a body that is never checked. So the bodies that
/// plainly hold impls are expanded with their crate.
#[derive(Default)]
pub struct EarlyBlocks {
    waiting: RefCell<Vec<DefId>>,
    /// By the address of their syntax, which their definitions keep in place.
    expanded: RefCell<FxHashMap<*const Block, Rc<Expanded<'static>>>>,
}

impl EarlyBlocks {
    pub(super) fn consider(&self, id: DefId, name: &str, syntax: &Syntax) {
        let is_impl = |statement: &Stmt| matches!(statement, Stmt::Item(Item::Impl(_)));
        if outer_block(syntax).is_some_and(|block| name == "_" || block.stmts.iter().any(is_impl)) {
            self.waiting.borrow_mut().push(id);
        }
    }
}

fn outer_block(syntax: &Syntax) -> Option<&Block> {
    match syntax {
        Syntax::Function(_, body) => body.as_deref(),
        Syntax::Value(_, Some(value)) => as_block(value),
        _ => None,
    }
}

fn as_block(expr: &Expr) -> Option<&Block> {
    match bare_expr(expr) {
        Expr::Block(inner) => Some(&inner.block),
        Expr::Unsafe(inner) => Some(&inner.block),
        _ => None,
    }
}

impl Resolver<'_> {
    /// Errors are recorded.
    pub(super) fn expand_early_blocks(&self) {
        let early = &self.names.early_blocks;
        while let Some(id) = { early.waiting.borrow_mut().pop() } {
            let def = self.def(id);
            if let Some(block) = outer_block(&def.syntax) {
                self.expand_early(id, def.scope, &def.macros, block).ok();
            }
        }
    }

    /// Goes on into the blocks that stand as statements, as macros write them around impls.
    fn expand_early(
        &self,
        owner: DefId,
        outer: ScopeId,
        macros: &Textual,
        block: &Block,
    ) -> Result<()> {
        self.check_stack(self.def(owner).span)?;
        let statements = block.stmts.iter().cloned().map(Cow::Owned);
        let expanded = Rc::new(self.expand_statements(owner, outer, macros, statements)?);
        let known = &self.names.early_blocks.expanded;
        (known.borrow_mut()).insert(std::ptr::from_ref(block), expanded.clone());
        let mut macros = macros;
        for statement in &expanded.statements {
            match statement {
                Statement::Macros(more) => macros = more,
                Statement::Code(code) => {
                    if let Stmt::Expr(expr, _) = &**code
                        && let Some(inner) = as_block(expr)
                    {
                        self.expand_early(owner, expanded.scope.unwrap_or(outer), macros, inner)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A block of `owner`'s body that stands in `scope`.
    pub(crate) fn expand_block<'b>(
        &self,
        owner: DefId,
        scope: ScopeId,
        macros: &Textual,
        block: &'b Block,
    ) -> Result<Rc<Expanded<'b>>> {
        let early = &self.names.early_blocks.expanded;
        if let Some(known) = early.borrow().get(&std::ptr::from_ref(block)) {
            return Ok(known.clone());
        }
        let statements = block.stmts.iter().map(Cow::Borrowed);
        self.expand_statements(owner, scope, macros, statements)
            .map(Rc::new)
    }

    fn expand_statements<'b>(
        &self,
        owner: DefId,
        outer: ScopeId,
        macros: &Textual,
        statements: impl DoubleEndedIterator<Item = Cow<'b, Stmt>>,
    ) -> Result<Expanded<'b>> {
        let krate = self.def(owner).krate;
        let mut site = Site::new(krate, owner, outer, Folders::default(), macros.clone());
        let mut waiting: Vec<_> = statements.rev().collect();
        let (mut done, mut unknown) = (Vec::new(), Vec::new());
        while let Some(statement) = waiting.pop() {
            let (call, semicolon) = match &*statement {
                Stmt::Item(item) => {
                    self.enter_block_scope(&mut site, outer);
                    self.collect_item(&site, item.clone())?;
                    if matches!(item, Item::Macro(_) | Item::Mod(_)) {
                        done.push(Statement::Macros(site.macros.borrow().clone()));
                    }
                    continue;
                }
                Stmt::Macro(call) => (&call.mac, call.semi_token),
                Stmt::Expr(Expr::Macro(call), None) => (&call.mac, None),
                _ => {
                    done.push(Statement::Code(statement));
                    continue;
                }
            };
            let macros = site.macros.borrow().clone();
            let caller = super::macros::Caller {
                item_depth: None,
                ..site.caller(&macros)
            };
            self.resolve_globs();
            match self.find_macro(caller, &call.path) {
                Some(id) if self.def(id).name == IN_ASSETS && self.gives_tokens(id) => {
                    self.enter_block_scope(&mut site, outer);
                    self.collect_call(&site, call.clone())?;
                }
                Some(id) if self.gives_tokens(id) => {
                    let tokens = self.expand(id, caller, call)?;
                    let mut inner = self
                        .parse_block(krate, tokens, spans::of_macro(call))?
                        .stmts;
                    match inner.last_mut() {
                        Some(Stmt::Expr(_, end @ None)) => *end = semicolon,
                        Some(Stmt::Macro(last)) => last.semi_token = last.semi_token.or(semicolon),
                        _ => {}
                    }
                    waiting.extend(inner.into_iter().rev().map(Cow::Owned));
                }
                // An import further down may bring it in, so those are taken first.
                None if let Some(at) = waiting.iter().position(|later| is_import(later)) => {
                    let import = waiting.remove(at);
                    waiting.extend([statement, import]);
                }
                found => {
                    unknown.extend(found.is_none().then(|| call.path.clone()));
                    done.push(Statement::Code(statement));
                }
            }
        }
        if let Some(path) = unknown.first() {
            return Err(self.report_unknown_macro(site.scope, path));
        }
        let scope = (site.scope != outer).then_some(site.scope);
        if scope.is_some() {
            self.finish_collecting()?;
        }
        Ok(Expanded {
            scope,
            statements: done,
        })
    }

    fn enter_block_scope(&self, site: &mut Site, outer: ScopeId) {
        if site.scope == outer {
            site.scope = self.new_scope(Some(outer), self.module_of(outer));
        }
    }

    /// Parses statements, and drops those that are configured out.
    pub(crate) fn parse_block(
        &self,
        krate: crate::graph::CrateId,
        tokens: proc_macro2::TokenStream,
        span: proc_macro2::Span,
    ) -> Result<Block> {
        let mut block = Block {
            brace_token: syn::token::Brace(span),
            stmts: self.parse_with(Block::parse_within, tokens, span)?,
        };
        self.configure(krate, span, |stripper| stripper.visit_block_mut(&mut block))?;
        Ok(block)
    }
}

fn is_import(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Item(Item::Use(_)))
}
