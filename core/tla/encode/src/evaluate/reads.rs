//! Which states an expression may read, and so for how long its value can be remembered.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::BitOr;

use ravel_tla_resolve::{Builtin, ExprId, ExprKind, Spec};

/// It leaves out what the expression's free parameters read. Their scope knows that.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reads {
    pub current: bool,
    pub next: bool,
}

impl Reads {
    pub fn is_constant(self) -> bool {
        self == Reads::default()
    }
}

impl BitOr for Reads {
    type Output = Reads;

    fn bitor(self, other: Reads) -> Reads {
        Reads { current: self.current || other.current, next: self.next || other.next }
    }
}

/// By `ExprId`.
pub fn of(spec: &Spec) -> Vec<Reads> {
    let (mut users, mut waiting) = (vec![Vec::new(); spec.exprs.len()], Vec::new());
    for (at, expr) in spec.exprs.iter().enumerate() {
        let mut uses = |part: ExprId| users[part.0 as usize].push(at as u32);
        expr.kind.for_each_child(&mut uses);
        use Builtin::*;
        match expr.kind {
            ExprKind::Call(def, _) => uses(spec[def].body),
            ExprKind::Var(_) | ExprKind::Mapped { .. } => {
                waiting.push((at as u32, Reads { current: true, next: false }))
            }
            ExprKind::Builtin(Prime | Unchanged | Square | Angle | Compose, _) => {
                waiting.push((at as u32, Reads { current: true, next: true }));
            }
            _ => {}
        }
    }
    let mut reads = vec![Reads::default(); spec.exprs.len()];
    while let Some((at, more)) = waiting.pop() {
        let before = reads[at as usize];
        reads[at as usize] = before | more;
        if before | more != before {
            waiting.extend(users[at as usize].iter().map(|&user| (user, more)));
        }
    }
    reads
}
