//! A level as freestanding C, in the shape of Crystal Dynamics' event modules.

mod expressions;
mod function;
mod interface;
mod text;

use std::sync::Arc;

use callsheet_runtime::{FunctionId, Service};
use foldhash::HashMap;

use crate::effects::{Effects, effects_of_functions};
use crate::ir::{Expr, Module, Process, Program};
use function::Body;
pub use text::identifier;
use text::{comment, declaration, indented, literal, number};

/// The game that a module is for.
#[derive(Debug, Clone, Copy)]
pub struct Target<'a> {
    /// The version in its `GlobalData`, if that is known.
    pub version: Option<i32>,
    /// The service that takes a format, with which faults are reported.
    pub print: &'a Service,
}

struct Level<'p> {
    program: &'p Program,
    module: &'p Module,
    /// What the name of each of its functions starts with.
    prefix: String,
    effects: Vec<Effects>,
    /// The strings that are kept or passed between functions.
    texts: HashMap<Arc<str>, usize>,
    /// Structures and variables, which come before all functions.
    data: Vec<String>,
    code: Vec<String>,
}

/// The source of one of a program's levels.
///
/// # Panics
///
/// If the program was not compiled as [native](crate::Surroundings::is_native).
pub fn source(program: &Program, module: usize, target: Target) -> String {
    let (name, module) = (&program.header.modules[module], &program.modules[module]);
    let (texts, data, code) = Default::default();
    let effects = effects_of_functions(program).0;
    let mut level = Level { program, module, prefix: identifier(name), effects, texts, data, code };
    let functions = program.functions_of(module);
    let services = level.services(&functions);

    level.variables();
    let is_actions: foldhash::HashSet<_> = module.blocks().map(|block| block.actions).collect();
    for id in functions.into_iter().filter(|id| !is_actions.contains(id)) {
        let (structure, function) = Body::procedure(&mut level, id);
        level.data.extend(structure);
        level.code.extend(function);
    }
    for (position, event) in module.events.iter().enumerate() {
        level.process(event, &level.event_name(position), false);
    }
    for (position, procedure) in module.procedures.iter().enumerate() {
        level.process(procedure, &level.procedure_name(position), true);
        level.starter(procedure, &level.procedure_name(position));
    }
    level.exports(name, target);

    let file = &program.files[module.span.file].name;
    let mut lines = vec![
        comment(&format!("The level {name}, from {file}.")),
        "/* Callsheet writes this file on each build. */\n".into(),
    ];
    lines.extend(interface::opening(&level.prefix));
    lines.extend(interface::global_data(services.into_iter().chain([target.print])));
    lines.push(interface::helpers(target.print, module.procedures.len()));
    lines.extend(level.text_table().into_iter().chain(level.data).chain(level.code));
    lines.join("\n")
}

fn braced(opening: String, lines: Vec<String>, closing: &str) -> Vec<String> {
    [opening].into_iter().chain(indented(lines)).chain([closing.into()]).collect()
}

impl<'p> Level<'p> {
    fn event_name(&self, position: usize) -> String {
        format!("{}_event{position:02}", self.prefix)
    }

    fn procedure_name(&self, position: usize) -> String {
        let own = &self.module.procedures[position];
        let (kind, name) =
            (if own.trigger.is_some() { "trigger" } else { "proc" }, identifier(&own.name));
        // Such a name may be that of another's block or state.
        let may_clash = name.contains("_block") || name.contains("_state");
        let suffix = if may_clash { format!("_{position}") } else { String::new() };
        format!("{}_{kind}_{name}{suffix}", self.prefix)
    }

    fn function_name(&self, id: FunctionId) -> String {
        let title = &self.program.functions[id as usize].title;
        format!("{}_func_{}", self.prefix, identifier(title.rsplit(' ').next().unwrap_or(title)))
    }

    fn own_name(&self, index: usize) -> String {
        let name = identifier(&self.module.locals[index].name);
        if self.module.memory[index].name.is_empty() {
            format!("argument_{name}_{index}")
        } else {
            format!("var_{name}")
        }
    }

    fn text_number(&mut self, text: &Arc<str>) -> usize {
        let next = self.texts.len();
        *self.texts.entry(Arc::clone(text)).or_insert(next)
    }

    fn text_table(&self) -> Vec<String> {
        let mut texts: Vec<_> =
            self.texts.iter().map(|(text, position)| (position, literal(text) + ",")).collect();
        texts.sort_unstable();
        if texts.is_empty() {
            return Vec::new();
        }
        braced(
            "static const char *const texts[] = {".into(),
            texts.into_iter().map(|(_, text)| text).collect(),
            "};\n",
        )
    }

    fn services(&self, functions: &[FunctionId]) -> Vec<&'p Service> {
        let (program, mut services) = (self.program, Vec::new());
        program.visit_logic(self.module, functions, &mut |_, part| {
            if let &Expr::Service(service, _) = part {
                services.push(&program.services[service as usize]);
            }
        });
        services
    }

    fn variables(&mut self) {
        for (name, index) in self.program.debug(self.module).event_vars {
            self.data
                .push(format!("#define var_{} globalData->eventVars[{index}]", identifier(&name)));
        }
        for (index, (variable, local)) in
            self.module.memory.iter().zip(&self.module.locals).enumerate()
        {
            self.data.push(format!(
                "static {} = {};",
                declaration(local.kind, &self.own_name(index)),
                number(variable.initial)
            ));
        }
        self.data.push(String::new());
    }

    /// An event or a procedure: its blocks, its state, and the function that runs them in order.
    fn process(&mut self, process: &Process, name: &str, is_started: bool) {
        let mut members =
            vec![if is_started { "int is_running;" } else { "int unused;" }.to_owned()];
        let (mut calls, mut unlatching) = (Vec::new(), Vec::new());
        for (number, block) in process.blocks.iter().enumerate() {
            let own = format!("{name}_block{number}");
            let (structure, function) = Body::block(self, block, &own);
            self.data.extend(structure);
            self.code.extend(function);
            members.push(format!("struct {own} block{number};"));
            calls.push(format!("{own}(GAME, &s->block{number})"));
            unlatching.push(format!("s->block{number}.block.latched = 0;"));
        }
        if !is_started && members.len() > 1 {
            members.remove(0);
        }
        self.data.extend(braced(
            format!("static struct {name} {{"),
            members,
            &format!("}} {name}_state = {{0}};\n"),
        ));
        let all = if calls.is_empty() { "1".into() } else { calls.join("\n        && ") };
        let (parameter, lines) = if is_started {
            let start = [format!("struct {name} *s = state;"), format!("if ({all}) return 1;")];
            (
                "void *state".into(),
                start
                    .into_iter()
                    .chain(unlatching)
                    .chain(["s->is_running = 0;".into(), "return 0;".into()])
                    .collect(),
            )
        } else {
            (format!("struct {name} *s"), vec![format!("return {all};")])
        };
        let heading = format!(
            "{}\nstatic int {name}(CONTEXT, {parameter})\n{{",
            self.source_line(process.span)
        );
        self.code.extend(braced(heading, lines, "}\n"));
    }

    fn starter(&mut self, procedure: &Process, name: &str) {
        let arguments = || procedure.parameters.iter().map(|&index| index as usize).enumerate();
        let parameters: Vec<_> = arguments()
            .map(|(at, index)| declaration(self.module.locals[index].kind, &format!("given{at}")))
            .collect();
        let heading = format!(
            "static inline void start_{name}({})",
            if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
        );
        let mut lines = vec![
            format!("if ({name}_state.is_running) return;"),
            format!("{name}_state.is_running = 1;"),
        ];
        lines.extend(
            arguments().map(|(at, index)| format!("{} = given{at};", self.own_name(index))),
        );
        lines.push(format!("append({name}, &{name}_state);"));
        self.data.push(format!("{heading};\n"));
        self.code.extend(braced(heading + "\n{", lines, "}\n"));
    }

    fn exports(&mut self, name: &str, target: Target) {
        let mut lines = Vec::new();
        if let Some(version) = target.version {
            let complaint = literal(&format!("wrong event version for {name}\n"));
            let refusal = vec![
                format!("globalData->{}({complaint});", interface::member(target.print)),
                "return;".into(),
            ];
            lines.extend(braced(
                format!("if (globalData->version != {}) {{", number(version)),
                refusal,
                "}",
            ));
        }
        lines.extend(["if (stopped) return;".into(), "steps = 0;".into()]);
        lines.extend((0..self.module.events.len()).map(|position| {
            format!("if (!{0}(GAME, &{0}_state)) return;", self.event_name(position))
        }));
        lines.push(format!("run_procedures(GAME, {});", self.at(self.module.span)));
        let events = format!("{}_Events", self.prefix);
        self.code.extend(braced(format!("static void {events}(CONTEXT)\n{{"), lines, "}\n"));
        self.code.push(format!("EXPORT void EventMain(CONTEXT)\n{{\n    {events}(GAME);\n}}\n"));

        let procedures = self.module.procedures.iter().enumerate();
        let triggers: Vec<_> = procedures
            .filter_map(|(position, own)| Some((own.trigger?, self.procedure_name(position))))
            .collect();
        let calls = triggers.iter().map(|(id, name)| format!("if (id == {id}) start_{name}();"));
        let tests = triggers
            .iter()
            .map(|(id, name)| format!("if (id == {id}) return {name}_state.is_running;"));
        self.code.extend(braced(
            "EXPORT void CallTrigger(int id)\n{".into(),
            calls.collect(),
            "}\n",
        ));
        self.code.extend(braced(
            "EXPORT unsigned IsTriggerActive(int id)\n{".into(),
            tests.chain(["return 0;".into()]).collect(),
            "}\n",
        ));
        self.debug();
    }

    fn debug(&mut self) {
        let debug = self.program.debug(self.module);
        let shared =
            debug.event_vars.iter().map(|(name, index)| format!("{{{}, {index}}},", literal(name)));
        let own = debug
            .unsaved_vars
            .iter()
            .map(|(name, _)| format!("{{{}, &var_{}}},", literal(name), identifier(name)));
        let members = vec![
            format!(
                "struct {{ const char *name; int index; }} eventVars[{}];",
                debug.event_vars.len() + 1
            ),
            format!(
                "struct {{ const char *name; void *variable; }} unsavedVars[{}];",
                debug.unsaved_vars.len() + 1
            ),
        ];
        let ended = |entries: Vec<String>| {
            braced("{".into(), [entries, vec!["{0, 0}".into()]].concat(), "},")
        };
        self.code.extend(braced("EXPORT struct {".into(), members, "} EventDebug = {"));
        self.code.extend(
            indented([ended(shared.collect()), ended(own.collect())].concat())
                .chain(["};\n".into()]),
        );
    }
}
