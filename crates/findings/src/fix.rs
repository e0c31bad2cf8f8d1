use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::wording::printable;

/// Advice, and the commands that carry it out.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fix {
    advice: String,
    commands: Vec<Command>,
}

impl Fix {
    /// A fix that is advice alone, so far.
    pub fn new(advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), commands: Vec::new() }
    }

    /// Adds a command to run after those already added.
    pub fn run(mut self, command: Command) -> Self {
        self.commands.push(command);
        self
    }

    /// The commands, in order.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.advice.is_empty() && self.commands.is_empty()
    }
}

/// The advice, then a line for each command.
impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.advice))?;
        self.commands.iter().try_for_each(|command| write!(f, "\n{command}"))
    }
}

impl Serialize for Fix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Fix", 2)?;
        fields.serialize_field("fix", &(!self.is_empty()).then(|| self.to_string()))?;
        fields.serialize_field("commands", &self.commands)?;
        fields.end()
    }
}

/// A program and its arguments. It is displayed ready to paste into a shell.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Command(Vec<String>);

impl Command {
    /// Starts a command from fixed words, such as `callsheet rm`.
    pub fn new(words: &'static str) -> Self {
        Self(words.split(' ').map(String::from).collect())
    }

    /// Adds one argument as it is.
    pub fn arg(mut self, argument: impl fmt::Display) -> Self {
        self.0.push(argument.to_string());
        self
    }

    /// Adds a path, so that it cannot be taken for an option.
    pub fn path(self, path: impl fmt::Display) -> Self {
        let path = path.to_string();
        if path.starts_with('-') { self.arg(format_args!("./{path}")) } else { self.arg(path) }
    }

    /// The program, then its arguments.
    pub fn words(&self) -> &[String] {
        &self.0
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = self.0.iter().map(|word| quote(&printable(word))).collect();
        f.write_str(&words.join(" "))
    }
}

/// Double quotes mean the same in sh, PowerShell and cmd, so they are used wherever they are enough.
fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "._-/:=+".contains(c);
    let is_inert_in_quotes = |c: char| is_plain(c) || " *?[](){}'#&,;@~^".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if word.chars().all(is_inert_in_quotes) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
    }
}
