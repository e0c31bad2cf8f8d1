//! The lines outside a block.

use super::ast::{Declaration, Item, Keyword, Name, Procedure, Response, Variable};
use super::cursor::{Parsed, Parser};
use super::expressions::RESERVED;
use super::grammar::{FORMS, Form, OTHER_WORDS};
use super::token::Token;
use crate::diagnostics::did_you_mean;

impl Parser<'_, '_> {
    /// One line, which may declare several names.
    pub(super) fn item(&mut self) -> Parsed<Vec<Item>> {
        let starts_line = |form: &&Form| {
            form.words.split(' ').enumerate().all(|(distance, word)| self.ahead(distance).1 == word)
        };
        if let Some(form) = FORMS.iter().find(starts_line) {
            return self.declarations(form);
        }
        if matches!(self.word(), "if" | "unless") {
            let (condition, then, otherwise) =
                (self.condition()?, self.block(Self::item)?, self.otherwise(Self::item)?);
            return Some(vec![Item::If(condition, flat(then), flat(otherwise))]);
        }
        let item = if self.eat("saved") {
            self.expect("var")?;
            self.variable(true)?
        } else if self.eat("var") {
            self.variable(false)?
        } else if self.eat("const") {
            let name = self.new_name()?;
            self.expect("=")?;
            Item::Constant(name, self.expression()?)
        } else if self.eat("proc") {
            Item::Procedure(self.procedure()?)
        } else if self.eat("routine") {
            Item::Routine(self.new_name()?, self.statements()?)
        } else if self.eat("event") {
            Item::Event(self.new_name()?, self.statements()?)
        } else if self.eat("trigger") {
            let name = self.new_name()?;
            let number = if self.eat("=") { Some(self.value()?) } else { None };
            Item::Trigger(name, number, self.statements()?)
        } else if self.eat("start") {
            Item::Start(self.value()?)
        } else if self.eat("part") {
            Item::Part(self.new_name()?, flat(self.block(Self::item)?))
        } else if self.eat("include") {
            Item::Include(self.name()?)
        } else {
            return self.unknown_item();
        };
        Some(vec![item])
    }

    fn unknown_item<T>(&mut self) -> Parsed<T> {
        if self.eat("on") {
            let events: Vec<&str> =
                FORMS.iter().filter_map(|form| form.words.strip_prefix("on ")).collect();
            return self.expected(
                "a kind of event",
                did_you_mean(
                    self.word(),
                    events.clone(),
                    format!("the kinds are {}", events.join(", ")),
                ),
            );
        }
        if self.word() == "when" {
            return self.expected("a declaration", "a block stands inside `event Name { … }`");
        }
        if matches!(self.word(), "flag" | "story") {
            return self
                .expected("a declaration", "write `story flag`, `group flag` or `scene flag`");
        }
        let words = FORMS.iter().filter_map(|form| form.words.split(' ').next()).chain(OTHER_WORDS);
        self.expected(
            "a declaration",
            did_you_mean(
                self.word(),
                words,
                "commands go inside an event, such as `on enter { … }`",
            ),
        )
    }

    fn new_name(&mut self) -> Parsed<Name> {
        if RESERVED.contains(&self.word()) {
            self.expected("a name", "this word is the language's own")
        } else {
            self.name()
        }
    }

    fn variable(&mut self, is_saved: bool) -> Parsed<Item> {
        let name = self.new_name()?;
        let index = if self.eat("at") { Some(self.value()?) } else { None };
        if !self.eat(":") {
            return self
                .expected("`:` and a range", format!("write it as `var {}: 0..9`", name.text));
        }
        if self.eat("handle") {
            return Some(Item::Variable(Variable {
                name,
                is_saved,
                index,
                range: None,
                initial: None,
            }));
        }
        let least = self.expression()?;
        if !self.eat("..") {
            return self.expected("`..`", "a variable has a range, as in `0..1`, or is a `handle`");
        }
        let range = Some([least, self.expression()?]);
        let initial = if self.eat("=") { Some(self.expression()?) } else { None };
        Some(Item::Variable(Variable { name, is_saved, index, range, initial }))
    }

    fn procedure(&mut self) -> Parsed<Procedure> {
        let (name, mut parameters) = (self.new_name()?, Vec::new());
        if self.eat("(") {
            while !self.eat(")") {
                if !parameters.is_empty() {
                    self.expect(",")?;
                }
                let parameter = self.new_name()?;
                self.expect(":")?;
                parameters.push((parameter, self.name()?));
            }
        }
        let result = if self.eat(":") { Some(self.name()?) } else { None };
        Some(Procedure { name, parameters, result, body: self.statements()? })
    }

    fn declarations(&mut self, form: &Form) -> Parsed<Vec<Item>> {
        let start = self.span();
        form.words.split(' ').for_each(|_| self.skip());
        let mut items = Vec::new();
        while items.is_empty() || form.allows(",") && self.eat(",") {
            let name = match form.keyword {
                Keyword::OnEnter => Name { text: String::new(), span: self.since(start) },
                Keyword::Entrance
                | Keyword::Exit
                | Keyword::Region
                | Keyword::OnTouch
                | Keyword::OnSearch
                | Keyword::OnRaised
                    if self.token() == Token::Number =>
                {
                    self.label()?
                }
                _ => self.new_name()?,
            };
            let (texts, clauses, number, guard, response) = Default::default();
            let mut declaration = Declaration {
                keyword: form.keyword,
                span: self.since(start),
                name,
                texts,
                clauses,
                number,
                guard,
                response,
            };
            self.clauses(form, &mut declaration)?;
            if form.words.starts_with("on ") {
                declaration.response = Some(if self.eat(":") {
                    Response::Short(self.expression()?)
                } else {
                    Response::Block(self.statements()?)
                });
            }
            items.push(Item::Declaration(declaration));
        }
        Some(items)
    }

    fn clauses(&mut self, form: &Form, declaration: &mut Declaration) -> Parsed<()> {
        loop {
            if !form.allows(",") {
                self.eat(",");
            }
            let word = self.word();
            if self.token() == Token::Text
                && (form.allows("\"\"") || form.allows("\"") && declaration.texts.is_empty())
            {
                declaration.texts.push(self.text()?);
            } else if form.allows("=") && self.eat("=") {
                declaration.number = Some(self.value()?);
            } else if form.allows("if") && matches!(word, "if" | "unless") {
                declaration.guard = Some(self.condition()?);
                return Some(());
            } else if self.token() != Token::Word {
                return Some(());
            } else if let Some(mark) = form.mark_of(word) {
                if declaration.has(word) {
                    return self.fail(self.span(), format!("`{word}` is given twice"), "");
                }
                let clause = self.take();
                let has_value = mark == ':'
                    || mark == '?' && self.is_at_value() && form.mark_of(self.word()).is_none();
                declaration
                    .clauses
                    .push((clause, if has_value { Some(self.value()?) } else { None }));
            } else {
                let words: Vec<&str> = form.clause_words().collect();
                let choices = if words.is_empty() {
                    "it takes none".into()
                } else {
                    format!("it takes {}", words.join(", "))
                };
                return self.fail(
                    self.span(),
                    format!("`{}` has no clause `{word}`", form.words),
                    did_you_mean(word, words, choices),
                );
            }
        }
    }
}

fn flat(lines: Vec<Vec<Item>>) -> Vec<Item> {
    lines.into_iter().flatten().collect()
}
