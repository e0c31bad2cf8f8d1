//! Values.

use super::ast::{Expr, ExprKind, Name};
use super::cursor::{Parsed, Parser};
use super::token::Token;
use crate::ir::Operator;

/// How tightly operators bind.
const OR: u8 = 1;
const AND: u8 = 2;
const COMPARISON: u8 = 3;
const SUM: u8 = 4;
const PRODUCT: u8 = 5;

/// The words that end a value, and so cannot be a name in one.
pub(super) const RESERVED: [&str; 6] = ["and", "or", "not", "if", "unless", "else"];

fn infix(sign: &str) -> Option<(u8, Option<Operator>)> {
    let (power, operator) = match sign {
        "or" => return Some((OR, None)),
        "and" => return Some((AND, None)),
        "==" => (COMPARISON, Operator::Equal),
        "!=" => (COMPARISON, Operator::Unequal),
        "<" => (COMPARISON, Operator::Less),
        "<=" => (COMPARISON, Operator::AtMost),
        ">" => (COMPARISON, Operator::Greater),
        ">=" => (COMPARISON, Operator::AtLeast),
        "+" => (SUM, Operator::Add),
        "-" => (SUM, Operator::Subtract),
        "*" => (PRODUCT, Operator::Multiply),
        "/" => (PRODUCT, Operator::Divide),
        "%" => (PRODUCT, Operator::Remainder),
        "&" => (PRODUCT, Operator::CommonBits),
        _ => return None,
    };
    Some((power, Some(operator)))
}

impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.operation(OR)
    }

    /// A condition after `if`, or its opposite after `unless`.
    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        let is_negated = self.take().text == "unless";
        let condition = self.test()?;
        Some(if is_negated {
            Expr { span: condition.span, kind: ExprKind::Not(condition.into()) }
        } else {
            condition
        })
    }

    pub(super) fn test(&mut self) -> Parsed<Expr> {
        let condition = self.expression()?;
        if self.word() == "=" {
            return self.fail(
                self.span(),
                "`=` assigns, and cannot stand in a condition",
                "to compare, write `==`",
            );
        }
        Some(condition)
    }

    fn operation(&mut self, least: u8) -> Parsed<Expr> {
        let (start, depth) = (self.span(), self.depth);
        self.descend()?;
        let kind = if self.eat("not") {
            ExprKind::Not(self.operation(COMPARISON)?.into())
        } else if self.eat("-") {
            ExprKind::Negative(self.operation(PRODUCT + 1)?.into())
        } else {
            self.application()?
        };
        let mut left = Expr { span: self.since(start), kind };
        while let Some((power, operator)) = infix(self.word()).filter(|(power, _)| *power >= least)
        {
            self.skip();
            self.descend()?;
            let sides = Box::new([left, self.operation(power + 1)?]);
            let kind = match operator {
                Some(operator) => ExprKind::Binary(operator, sides),
                None if power == OR => ExprKind::Or(sides),
                None => ExprKind::And(sides),
            };
            left = Expr { span: self.since(start), kind };
        }
        self.depth = depth;
        Some(left)
    }

    pub(super) fn is_at_value(&self) -> bool {
        matches!(self.token(), Token::Number | Token::Float | Token::Text)
            || self.word() == "("
            || self.token() == Token::Word && !RESERVED.contains(&self.word())
    }

    /// A value, or a name with arguments after it: `has Key`, `random(6)`.
    fn application(&mut self) -> Parsed<ExprKind> {
        let value = self.value()?;
        let (ExprKind::Name(text), true) = (&value.kind, self.is_at_value()) else {
            return Some(value.kind);
        };
        Some(ExprKind::Call(Name { text: text.clone(), span: value.span }, self.arguments(SUM)?))
    }

    /// The arguments of a command that is a whole statement.
    pub(super) fn statement_arguments(&mut self) -> Parsed<Vec<Expr>> {
        if self.is_at_break() { Some(Vec::new()) } else { self.arguments(OR) }
    }

    fn arguments(&mut self, least: u8) -> Parsed<Vec<Expr>> {
        let is_bracketed = self.is_joined() && self.eat("(");
        if is_bracketed && self.eat(")") {
            return Some(Vec::new());
        }
        let mut arguments = Vec::with_capacity(1);
        while arguments.is_empty() || self.eat(",") {
            arguments.reserve_exact(usize::from(arguments.len() < 4));
            arguments.push(self.operation(if is_bracketed { OR } else { least })?);
        }
        if is_bracketed {
            self.expect(")")?;
        }
        Some(arguments)
    }

    /// A value that no operator or argument follows.
    pub(super) fn value(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let kind = match self.token() {
            Token::Number => ExprKind::Number(self.number()?),
            Token::Float => ExprKind::Float(self.take().text.parse().ok()?),
            Token::Text => ExprKind::Text(self.text()?.text),
            Token::Word if self.is_at_value() => {
                let name = self.take();
                if self.eat(".") {
                    ExprKind::Member(name, self.label()?)
                } else if self.eat("[") {
                    let index = self.expression()?;
                    self.expect("]")?;
                    ExprKind::Index(name, index.into())
                } else {
                    ExprKind::Name(name.text)
                }
            }
            _ if self.eat("(") => {
                let first = self.expression()?;
                let kind = if self.eat(",") {
                    ExprKind::Point([first, self.expression()?].into())
                } else {
                    first.kind
                };
                self.expect(")")?;
                kind
            }
            _ => return self.expected("a value", ""),
        };
        Some(Expr { span: self.since(start), kind })
    }

    /// A name, or a number that stands for one.
    pub(super) fn label(&mut self) -> Parsed<Name> {
        let span = self.span();
        if self.token() == Token::Number {
            Some(Name { text: self.number()?.to_string(), span })
        } else {
            self.name()
        }
    }

    fn number(&mut self) -> Parsed<i64> {
        let Name { text, span } = self.take();
        let digits = text.replace('_', "");
        // Hexadecimal digits are bits, so the highest is the sign.
        let number =
            digits.strip_prefix("0x").map_or(digits.parse::<u32>().map(i64::from), |digits| {
                u32::from_str_radix(digits, 16).map(|bits| bits.cast_signed().into())
            });
        number.ok().or_else(|| {
            self.fail(
                span,
                format!("`{text}` is no 32-bit number"),
                "write decimal digits, or hexadecimal ones after `0x`",
            )
        })
    }

    pub(super) fn text(&mut self) -> Parsed<Name> {
        let Name { text: quoted, span } = self.take();
        let (mut text, mut letters) = (String::new(), quoted[1..quoted.len() - 1].chars());
        while let Some(letter) = letters.next() {
            text.push(match (letter == '\\').then(|| letters.next()).flatten() {
                None => letter,
                Some('n') => '\n',
                Some(escaped @ ('"' | '\\')) => escaped,
                Some(other) => {
                    return self.fail(
                        span,
                        format!("`\\{other}` is no escape"),
                        "the escapes are `\\n`, `\\\"` and `\\\\`",
                    );
                }
            });
        }
        Some(Name { text, span })
    }
}
