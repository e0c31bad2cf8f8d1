use serde::{Deserialize, Serialize};

/// An operator on two numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    CommonBits,
}

impl Operator {
    /// Why a division has no result.
    pub const BY_ZERO: &str = "this divides by zero";
    /// Why any other arithmetic has none.
    pub const OVERFLOW: &str = "the result does not fit in 32 bits";

    /// Whether its result is a condition.
    pub fn compares(self) -> bool {
        !matches!(
            self,
            Self::Add
                | Self::Subtract
                | Self::Multiply
                | Self::Divide
                | Self::Remainder
                | Self::CommonBits
        )
    }

    /// Its result, or why there is none. Nothing wraps, and division rounds toward zero.
    #[inline]
    pub fn apply(self, left: i32, right: i32) -> Result<i32, &'static str> {
        let result = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(Self::BY_ZERO),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => Some(left.wrapping_rem(right)),
            Self::CommonBits => Some(left & right),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
        };
        result.ok_or(Self::OVERFLOW)
    }
}
