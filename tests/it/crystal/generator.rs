//! Random levels for Legend, which use everything that the language has for them.

use std::fmt::Write;

use fastrand::Rng;

/// The saved variables that every level has, at these indices.
pub(super) const SAVED: [u32; 3] = [0, 31, 2341];
pub(super) const SHARED: &str = "saved var s0 at 0: -50..50\nsaved var s1 at 31: 0..9\nsaved var s2 at 2341: -2147483647..2147483647\n";
const VARIABLES: [(&str, i32); 5] =
    [("s0", 51), ("s1", 0), ("s2", 1_000_000), ("u0", 100), ("u1", 0)];

struct Writer {
    random: Rng,
    locals: Vec<String>,
    /// How many of the procedures that ask, and of those that act, may be called.
    asking: usize,
    acting: usize,
    /// The first that may be started. Starting only later ones keeps a frame finite.
    started: usize,
    only_asks: bool,
    names: usize,
}

pub(super) fn level(name: &str, seed: u64) -> String {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        locals: Vec::new(),
        asking: 0,
        acting: 0,
        started: 3,
        only_asks: true,
        names: 0,
    };
    let mut text =
        format!("level {name} unit 7\nvar u0: -99..99 = 5\nvar u1: 0..9\nvar held: handle\n");
    text += "proc tell(what: text, speed: float) { EVENT_DisplayString what, u1; wait u1 % 2; EVENT_StartTimeTrialTimer speed }\n";
    for number in 0..2 {
        writer.locals = vec!["a".into()];
        writeln!(
            text,
            "proc ask{number}(a: number): number {{\nif {} {{ return {} }}\nreturn {}\n}}",
            writer.condition(1),
            writer.number(2),
            writer.number(1)
        )
        .unwrap();
        writer.asking += 1;
    }
    writer.only_asks = false;
    for number in 0..2 {
        writer.locals = vec!["a".into(), "b".into()];
        writeln!(
            text,
            "proc act{number}(a: number, b: number): number {{\n{}return {}\n}}",
            writer.block(1, ""),
            writer.number(1)
        )
        .unwrap();
        writer.acting += 1;
    }
    writer.locals.clear();
    writeln!(text, "trigger t2 = 9 {{\n{}}}", writer.block(2, "return")).unwrap();
    writer.started = 2;
    writeln!(text, "trigger t1 = 4 {{\n{}}}", writer.blocks()).unwrap();
    (writer.started, writer.locals) = (1, vec!["a".into()]);
    writeln!(text, "proc beside(a: number) {{\n{}}}", writer.blocks()).unwrap();
    (writer.started, writer.locals) = (0, Vec::new());
    for number in 0..writer.random.usize(1..4) {
        writeln!(text, "event e{number} {{\n{}}}", writer.blocks()).unwrap();
    }
    text
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn blocks(&mut self) -> String {
        let mut text = String::new();
        for _ in 0..self.random.usize(1..4) {
            self.only_asks = true;
            let condition = self.condition(2);
            self.only_asks = false;
            writeln!(text, "when {condition} {{\n{}}}", self.block(2, "return")).unwrap();
        }
        text
    }

    fn block(&mut self, depth: u32, parting: &str) -> String {
        let outer = self.locals.len();
        let mut text: String =
            (0..self.random.usize(1..4)).map(|_| self.statement(depth, parting) + "\n").collect();
        if self.random.u8(..4) == 0 {
            writeln!(text, "{parting}").unwrap();
        }
        self.locals.truncate(outer);
        text
    }

    fn statement(&mut self, depth: u32, parting: &str) -> String {
        match self.random.u8(..if depth == 0 { 15 } else { 20 }) {
            0..=3 => {
                let ((name, bound), value) = (self.pick(&VARIABLES), self.number(2));
                match bound {
                    _ if self.random.u8(..40) == 0 => format!("{name} += {value}"),
                    0 => format!("{name} = (({name} + {value}) % 10 + 10) % 10"),
                    _ => format!("{name} = (s1 + {value}) % {bound}"),
                }
            }
            4 => {
                let (value, name) = (self.number(2), format!("l{}", self.names));
                self.names += 1;
                self.locals.push(name.clone());
                format!("let {name} = {value}")
            }
            5 => format!("wait {}", self.random.u8(..5)),
            6 if self.random.u8(..10) == 0 => "wait s0 % 3".into(),
            6 => "wait s1 % 3".into(),
            7 | 8 => {
                format!("INSTANCE_Post {}, {}, {}", self.handle(), self.number(2), self.number(1))
            }
            9 => format!("held = {}", self.handle()),
            10 => format!("FONT_Print \"%d é??/ %s 100%%\", {}, \"*/\\\"\\\\\"", self.number(1)),
            11 => format!(
                "tell \"text {}\", {}",
                self.random.u8(..3),
                self.pick(&["1.5", "-0.25", "3", "EVENT_TimeTrialTime", "time_step"])
            ),
            12..=14 => match self.random.usize(self.started..=3) {
                0 => format!("beside {}", self.number(1)),
                3 => "INSTANCE_Query player, 1".into(),
                later => format!("trigger t{later}"),
            },
            15..=17 => format!(
                "if {} {{\n{}}} else {{\n{}}}",
                self.condition(2),
                self.block(depth - 1, parting),
                self.block(depth - 1, parting)
            ),
            18 => {
                format!("repeat {} % 3 {{\n{}}}", self.variable(), self.block(depth - 1, parting))
            }
            _ => format!(
                "while {} {{\nwait 1\n{}}}",
                self.condition(1),
                self.block(depth - 1, parting)
            ),
        }
    }

    fn handle(&mut self) -> String {
        match self.random.u8(..5) {
            0 => "player".into(),
            1 => "held".into(),
            2 => "null".into(),
            _ => format!("INSTANCE_Find({})", self.random.u8(..3)),
        }
    }

    fn variable(&mut self) -> String {
        match self.random.usize(..VARIABLES.len() + self.locals.len()).checked_sub(VARIABLES.len())
        {
            Some(local) => self.locals[local].clone(),
            None => self.pick(&VARIABLES).0.into(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        if self.random.u8(..5) == 0 {
            self.random.i32(-9..20).to_string()
        } else {
            self.unknown(depth)
        }
    }

    /// A number that the compiler cannot work out, and so cannot refuse.
    fn unknown(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 4 } else { 12 }) {
            4..=6 => format!(
                "({} {} {})",
                self.unknown(inner),
                self.pick(&["+", "-", "+", "-", "*", "&"]),
                self.number(inner)
            ),
            7 if self.random.u8(..25) == 0 => format!(
                "({} {} {})",
                self.unknown(inner),
                self.pick(&["/", "%", "*", "+"]),
                self.pick(&["s0", "2147483647", "-1"])
            ),
            7 => format!(
                "({} {} {})",
                self.unknown(inner),
                self.pick(&["/", "%"]),
                self.pick(&[2, 7, -3])
            ),
            8 => format!("INSTANCE_Query({}, {})", self.handle(), self.number(inner)),
            9 if self.asking > 0 => {
                format!("ask{}({})", self.random.usize(..self.asking), self.number(inner))
            }
            10 if self.acting > 0 && !self.only_asks => format!(
                "act{}({}, {})",
                self.random.usize(..self.acting),
                self.number(inner),
                self.number(0)
            ),
            11 if self.random.u8(..30) == 0 => "unit_of(held)".into(),
            11 => self.pick(&["unit", "unit_of(player)", "game_flags"]).into(),
            _ => self.variable(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 8 } else { 13 }) {
            0..=2 => format!(
                "{} {} {}",
                self.variable(),
                self.pick(&["==", "!=", "<", "<=", ">", ">="]),
                self.pick(&[-1, 0, 1, 3, 5, i32::MAX, i32::MIN])
            ),
            3 | 4 => format!(
                "{} {} {}",
                self.unknown(depth),
                self.pick(&["==", "!=", "<", "<=", ">", ">="]),
                self.number(inner)
            ),
            5 => format!("{} {} null", self.handle(), self.pick(&["==", "!="])),
            6 => self.pick(&["active(t1)", "active(t2)", "active(beside)", "true"]).into(),
            7 => self
                .pick(&["crossed(SIGNAL_FindSignal(level, 1))", "EVENT_IsReplayingLevel"])
                .into(),
            8 => format!("not ({})", self.condition(inner)),
            _ => format!(
                "({} {} {})",
                self.condition(inner),
                self.pick(&["and", "or"]),
                self.condition(inner)
            ),
        }
    }
}
