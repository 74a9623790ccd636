//! The extent of syntax. `syn` finds it by printing the whole node, which is too slow to do for
//! every expression; these look only at the first and last token.

use syn::Expr;
use syn::spanned::Spanned;

use crate::sources::Span;

pub fn join(first: Span, last: Span) -> Span {
    first.join(last).unwrap_or(first)
}

pub fn of_path(path: &syn::Path) -> Span {
    match (path.segments.first(), path.segments.last()) {
        (Some(first), Some(last)) => join(first.ident.span(), last.ident.span()),
        _ => path.span(),
    }
}

pub fn of_block(block: &syn::Block) -> Span {
    block.brace_token.span.join()
}

pub fn of_macro(call: &syn::Macro) -> Span {
    join(of_path(&call.path), call.delimiter.span().close())
}

pub fn of_member(member: &syn::Member) -> Span {
    match member {
        syn::Member::Named(name) => name.span(),
        syn::Member::Unnamed(index) => index.span,
    }
}

pub fn of_expr(expr: &Expr) -> Span {
    join(first(expr), last(expr))
}

fn first(expr: &Expr) -> Span {
    match expr {
        Expr::Assign(syn::ExprAssign { left: inner, .. })
        | Expr::Binary(syn::ExprBinary { left: inner, .. })
        | Expr::Call(syn::ExprCall { func: inner, .. })
        | Expr::Cast(syn::ExprCast { expr: inner, .. })
        | Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::MethodCall(syn::ExprMethodCall {
            receiver: inner, ..
        })
        | Expr::Range(syn::ExprRange {
            start: Some(inner), ..
        })
        | Expr::Try(syn::ExprTry { expr: inner, .. }) => first(inner),
        Expr::Break(expr) => expr.break_token.span,
        Expr::Closure(expr) => expr.or1_token.span,
        Expr::ForLoop(expr) => expr.for_token.span,
        Expr::If(expr) => expr.if_token.span,
        Expr::Let(expr) => expr.let_token.span,
        Expr::Loop(expr) => expr.loop_token.span,
        Expr::Match(expr) => expr.match_token.span,
        Expr::Range(expr) => expr.limits.span(),
        Expr::RawAddr(expr) => expr.and_token.span,
        Expr::Reference(expr) => expr.and_token.span,
        Expr::Return(expr) => expr.return_token.span,
        Expr::Struct(expr) => of_path(&expr.path),
        Expr::Unary(expr) => expr.op.span(),
        Expr::Unsafe(expr) => expr.unsafe_token.span,
        Expr::While(expr) => expr.while_token.span,
        _ => last(expr),
    }
}

fn last(expr: &Expr) -> Span {
    match expr {
        Expr::Assign(syn::ExprAssign { right: inner, .. })
        | Expr::Binary(syn::ExprBinary { right: inner, .. })
        | Expr::Break(syn::ExprBreak {
            expr: Some(inner), ..
        })
        | Expr::Closure(syn::ExprClosure { body: inner, .. })
        | Expr::If(syn::ExprIf {
            else_branch: Some((_, inner)),
            ..
        })
        | Expr::Let(syn::ExprLet { expr: inner, .. })
        | Expr::Range(syn::ExprRange {
            end: Some(inner), ..
        })
        | Expr::RawAddr(syn::ExprRawAddr { expr: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Return(syn::ExprReturn {
            expr: Some(inner), ..
        })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => last(inner),
        Expr::Block(syn::ExprBlock { block, .. })
        | Expr::Const(syn::ExprConst { block, .. })
        | Expr::ForLoop(syn::ExprForLoop { body: block, .. })
        | Expr::If(syn::ExprIf {
            then_branch: block, ..
        })
        | Expr::Loop(syn::ExprLoop { body: block, .. })
        | Expr::Unsafe(syn::ExprUnsafe { block, .. })
        | Expr::While(syn::ExprWhile { body: block, .. }) => of_block(block),
        Expr::Array(syn::ExprArray { bracket_token, .. })
        | Expr::Index(syn::ExprIndex { bracket_token, .. })
        | Expr::Repeat(syn::ExprRepeat { bracket_token, .. }) => bracket_token.span.join(),
        Expr::Call(syn::ExprCall { paren_token, .. })
        | Expr::MethodCall(syn::ExprMethodCall { paren_token, .. })
        | Expr::Paren(syn::ExprParen { paren_token, .. })
        | Expr::Tuple(syn::ExprTuple { paren_token, .. }) => paren_token.span.join(),
        Expr::Match(syn::ExprMatch { brace_token, .. })
        | Expr::Struct(syn::ExprStruct { brace_token, .. }) => brace_token.span.join(),
        Expr::Cast(expr) => expr.ty.span(),
        Expr::Field(expr) => of_member(&expr.member),
        Expr::Lit(expr) => expr.lit.span(),
        Expr::Macro(expr) => of_macro(&expr.mac),
        Expr::Path(expr) => of_path(&expr.path),
        Expr::Range(expr) => expr.limits.span(),
        Expr::Try(expr) => expr.question_token.span,
        _ => expr.span(),
    }
}
