//! The operators on bit-vectors, their keywords and their sorts.

use crate::Sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Inc,
    Dec,
    Neg,
    Redand,
    Redor,
    Redxor,
    /// To the width of the node.
    Uext,
    Sext,
    /// With its lowest bit.
    Slice(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Iff,
    Implies,
    /// Of arrays too.
    Eq,
    Neq,
    Sgt,
    Sgte,
    Slt,
    Slte,
    Ugt,
    Ugte,
    Ult,
    Ulte,
    And,
    Nand,
    Nor,
    Or,
    Xnor,
    Xor,
    /// By the amount modulo the width.
    Rol,
    Ror,
    Sll,
    Sra,
    Srl,
    Add,
    Sub,
    Mul,
    Sdiv,
    Udiv,
    Smod,
    Srem,
    Urem,
    Saddo,
    Uaddo,
    Sdivo,
    Udivo,
    Smulo,
    Umulo,
    Ssubo,
    Usubo,
    Concat,
}

impl Unary {
    /// The operators that take nothing but their operand.
    pub fn named(keyword: &[u8]) -> Option<Unary> {
        Some(match keyword {
            b"not" => Unary::Not,
            b"inc" => Unary::Inc,
            b"dec" => Unary::Dec,
            b"neg" => Unary::Neg,
            b"redand" => Unary::Redand,
            b"redor" => Unary::Redor,
            b"redxor" => Unary::Redxor,
            _ => return None,
        })
    }
}

impl Binary {
    pub fn named(keyword: &[u8]) -> Option<Binary> {
        use Binary::*;
        #[rustfmt::skip]
        const KEYWORDS: [(&str, Binary); 40] = [
            ("iff", Iff), ("implies", Implies), ("eq", Eq), ("neq", Neq), ("concat", Concat),
            ("sgt", Sgt), ("sgte", Sgte), ("slt", Slt), ("slte", Slte),
            ("ugt", Ugt), ("ugte", Ugte), ("ult", Ult), ("ulte", Ulte),
            ("and", And), ("nand", Nand), ("nor", Nor), ("or", Or), ("xnor", Xnor), ("xor", Xor),
            ("rol", Rol), ("ror", Ror), ("sll", Sll), ("sra", Sra), ("srl", Srl),
            ("add", Add), ("sub", Sub), ("mul", Mul),
            ("sdiv", Sdiv), ("udiv", Udiv), ("smod", Smod), ("srem", Srem), ("urem", Urem),
            ("saddo", Saddo), ("uaddo", Uaddo), ("sdivo", Sdivo), ("udivo", Udivo),
            ("smulo", Smulo), ("umulo", Umulo), ("ssubo", Ssubo), ("usubo", Usubo),
        ];
        KEYWORDS.iter().find(|entry| entry.0.as_bytes() == keyword).map(|entry| entry.1)
    }

    /// The sort of the result, or else what the operands should have been.
    pub fn sort(self, a: Sort, b: Sort) -> Result<Sort, &'static str> {
        use Binary::*;
        match self {
            Eq | Neq if a == b => Ok(Sort::BIT),
            Eq | Neq => Err("two operands of one sort"),
            Iff | Implies if a == Sort::BIT && b == Sort::BIT => Ok(Sort::BIT),
            Iff | Implies => Err("two single bits"),
            _ if a.index.is_some() || b.index.is_some() => Err("two bit-vectors"),
            Concat => Ok(Sort::bits(a.width + b.width)),
            _ if a != b => Err("two bit-vectors of one width"),
            Sgt | Sgte | Slt | Slte | Ugt | Ugte | Ult | Ulte => Ok(Sort::BIT),
            Saddo | Uaddo | Sdivo | Udivo | Smulo | Umulo | Ssubo | Usubo => Ok(Sort::BIT),
            _ => Ok(a),
        }
    }
}
