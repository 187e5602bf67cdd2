//! An expression from outside the spec, whose errors are its own.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_base::Diagnostic;
use ravel_tla_syntax::ast;

use super::{Frame, Resolver, Table};
use crate::ExprId;

impl<'a> Resolver<'a> {
    pub fn query(&mut self, tree: &'a ast::Expr, table: &Table<'a>) -> Result<ExprId, Box<Diagnostic>> {
        let earlier = core::mem::take(self.diagnostics);
        let (obligations, spent) = (self.obligations.clone(), self.spent);
        self.frame = Frame { table: table.clone(), in_query: true, ..Frame::default() };
        let expr = self.expr(tree);
        (self.frame, self.failed, self.refused, self.spent) = (Frame::default(), false, false, spent);
        let found: Vec<_> = core::mem::replace(self.diagnostics, earlier);
        let Some(error) = found.into_iter().find(Diagnostic::is_error) else { return Ok(expr) };
        self.obligations = obligations;
        Err(error.into())
    }
}
