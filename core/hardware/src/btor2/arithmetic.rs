//! The operators on bit-vectors, as arithmetic on integers.

use num_bigint::{BigInt, BigUint, Sign};

use super::{Binary, Unary};

/// `value` modulo two to the `width`.
pub fn wrap(value: &BigInt, width: usize) -> BigUint {
    (value & ((BigInt::from(1) << width) - 1u8)).into_parts().1
}

fn signed(bits: &BigUint, width: usize) -> BigInt {
    BigInt::from(bits.clone()) - (BigInt::from(u8::from(bits.bit(width as u64 - 1))) << width)
}

fn truth(is_true: bool) -> BigInt {
    u8::from(is_true).into()
}

/// `width` is the operand's. The result is yet to be wrapped to its own.
pub fn unary(op: Unary, bits: &BigUint, width: usize) -> BigInt {
    let a = BigInt::from(bits.clone());
    match op {
        Unary::Not => !a,
        Unary::Inc => a + 1u8,
        Unary::Dec => a - 1u8,
        Unary::Neg => -a,
        Unary::Redand => truth(bits.count_ones() == width as u64),
        Unary::Redor => truth(bits.count_ones() > 0),
        Unary::Redxor => truth(bits.count_ones() % 2 == 1),
        Unary::Uext => a,
        Unary::Sext => signed(bits, width),
        Unary::Slice(lowest) => a >> lowest,
    }
}

/// `width` is the second operand's. The result is yet to be wrapped to its own.
pub fn binary(op: Binary, first: &BigUint, second: &BigUint, width: usize) -> BigInt {
    use Binary::*;
    let is_signed = matches!(op, Sgt | Sgte | Slt | Slte | Sra | Sdiv | Smod | Srem | Saddo | Sdivo | Smulo | Ssubo);
    let integer = |bits: &BigUint| if is_signed { signed(bits, width) } else { BigInt::from(bits.clone()) };
    let (a, b) = (integer(first), integer(second));
    let overflows = |exact: BigInt| truth(integer(&wrap(&exact, width)) != exact);
    let shift = || usize::try_from(second).map_or(width, |shift| shift.min(width));
    let rotation = || usize::try_from(second % width).unwrap_or_default();
    let by_zero = b == BigInt::ZERO;
    match op {
        Iff | Eq => truth(a == b),
        Implies | Slte | Ulte => truth(a <= b),
        Neq => truth(a != b),
        Sgt | Ugt => truth(a > b),
        Sgte | Ugte => truth(a >= b),
        Slt | Ult => truth(a < b),
        And => a & b,
        Nand => !(a & b),
        Nor => !(a | b),
        Or => a | b,
        Xnor => !(a ^ b),
        Xor => a ^ b,
        Rol => (&a << rotation()) | (&a >> (width - rotation())),
        Ror => (&a >> rotation()) | (&a << (width - rotation())),
        Sll => a << shift(),
        Sra | Srl => a >> shift(),
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        Sdiv | Udiv if by_zero => BigInt::from(if a.sign() == Sign::Minus { 1 } else { -1 }),
        Smod | Srem | Urem if by_zero => a,
        Sdiv | Udiv => a / b,
        Srem | Urem => a % b,
        Smod => (a % &b + &b) % &b,
        Saddo | Uaddo => overflows(a + b),
        Ssubo | Usubo => overflows(a - b),
        Smulo | Umulo => overflows(a * b),
        Sdivo | Udivo if by_zero => truth(false),
        Sdivo | Udivo => overflows(a / b),
        Concat => (a << width) + b,
    }
}
