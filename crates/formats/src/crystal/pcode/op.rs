//! The instructions, and the words that they are stored as.

use super::Attribute;

/// One instruction of a stack machine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Op {
    /// Pushes one of the event's objects.
    Object(i16),
    /// Applies an attribute to the top, with the words that follow it.
    Attribute(Attribute, Vec<i16>),
    /// Pushes a number.
    Number(i16),
    /// Pushes the game.
    Game,
    /// Pushes the player.
    Player,
    /// Pushes the instances that a wildcard matched in one line of the condition.
    SubList(i16),
    /// Joins the top two values into one.
    Binary(Operator),
    /// Gives the top value to the one below it.
    Assign,
    /// Adds one to the variable on top.
    Increment,
    /// Takes one from it.
    Decrement,
    /// Tests or performs the top.
    EndOfStatement,
    /// Keeps this action from running again.
    Disable,
    /// Ends the script. It is any of the words 7, 9 and 10.
    End(i16),
    /// Has no effect. The words 6 and 8 start a condition and an action.
    Nothing(i16),
}

/// An operation on two values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Operator {
    word: i16,
    /// How it is written.
    pub symbol: &'static str,
    /// How tightly it binds: 1 for a comparison, 2 for a sum and 3 for a product.
    pub precedence: u8,
}

const OPERATORS: [(i16, &str, u8); 12] = [
    (4, "==", 1),
    (13, "+", 2),
    (14, "-", 2),
    (15, "*", 3),
    (16, "/", 3),
    (19, ">", 1),
    (20, ">=", 1),
    (21, "<", 1),
    (22, "<=", 1),
    (23, "!=", 1),
    (24, "%", 3),
    (32, "&", 1),
];

/// The words that are whole instructions, apart from the operators.
const SIMPLE: [(i16, Op); 7] = [
    (3, Op::Assign),
    (5, Op::EndOfStatement),
    (17, Op::Increment),
    (18, Op::Decrement),
    (28, Op::Game),
    (29, Op::Player),
    (31, Op::Disable),
];

impl Op {
    /// The instruction that a word starts. An attribute's operands are left to the caller.
    pub(super) fn read(word: i16, mut next: impl FnMut() -> Option<i16>) -> Option<Self> {
        Some(match word {
            1 => Self::Object(next()?),
            2 => Self::Attribute(Attribute(next()?), Vec::new()),
            12 => Self::Number(next()?),
            30 => Self::SubList(next()?),
            7 | 9 | 10 => Self::End(word),
            _ => {
                let binary = OPERATORS.map(|(word, symbol, precedence)| {
                    (word, Self::Binary(Operator { word, symbol, precedence }))
                });
                let found = SIMPLE.into_iter().chain(binary).find(|(own, _)| *own == word);
                found.map_or(Self::Nothing(word), |(_, op)| op)
            }
        })
    }

    /// The words that it is stored as.
    pub fn to_words(&self) -> Vec<i16> {
        match self {
            &Self::Object(position) => vec![1, position],
            Self::Attribute(attribute, operands) => [&[2, attribute.0], &operands[..]].concat(),
            &Self::Number(number) => vec![12, number],
            &Self::SubList(line) => vec![30, line],
            &(Self::Binary(Operator { word, .. }) | Self::End(word) | Self::Nothing(word)) => {
                vec![word]
            }
            simple => {
                SIMPLE.into_iter().filter(|(_, op)| op == simple).map(|(word, _)| word).collect()
            }
        }
    }
}
