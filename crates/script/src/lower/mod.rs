//! The syntax tree to the IR: names are numbered, types checked, and rows placed on their maps.
//!
//! A function here returns `None` once it has reported an error, and its caller goes on with the next line.

mod calls;
mod constants;
mod declare;
mod events;
mod expressions;
mod gather;
mod logic;
mod messages;
mod names;
mod routines;
mod rows;
mod scenes;
mod services;
mod spots;
mod statements;
mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use callsheet_runtime::sealed::fingerprint;
use callsheet_runtime::{FlagId, FunctionId, Kind, Place, SceneId, Scope};
use foldhash::{HashMap, HashSet};

use crate::diagnostics::Diagnostics;
use crate::ir::{Function, Guard, Mention, Module, ProcessId, Program, Storage};
use crate::syntax::ast::{self, Item, Name};
use crate::{Header, Source, Span, Surroundings, Type};

/// What the checks need to know beside the IR.
#[derive(Default)]
pub(crate) struct Duties {
    /// The functions that the engine runs each frame, each with where that is asked for.
    pub(crate) each_frame: Vec<(FunctionId, Span)>,
    /// The guards of `on enter`, which are in no table.
    pub(crate) setup_guards: Vec<Guard>,
    /// The flags with fixed numbers, which something outside the source may set.
    pub(crate) fixed_flags: HashSet<FlagId>,
    /// The same for shared variables.
    pub(crate) fixed_variables: HashSet<u32>,
}

struct Lowering<'a, 'd> {
    surroundings: &'a Surroundings,
    diagnostics: &'d mut Diagnostics<'a>,
    names: names::Names,
    header: Header,
    modules: Vec<Module>,
    spots: Vec<spots::Spots<'a>>,
    functions: Vec<Function>,
    /// The parameters and result of each procedure.
    signatures: HashMap<FunctionId, (Vec<Type>, Option<Type>)>,
    /// What each trigger, and each procedure that is made of blocks, starts.
    processes: HashMap<(Kind, Scope, u32), ProcessId>,
    services: services::Services<'a>,
    constants: Vec<constants::Constant<'a>>,
    /// How many constants are being worked out, each for the next.
    constant_depth: usize,
    scene_names: HashMap<SceneId, String>,
    /// Each table's length.
    tables: BTreeMap<u32, usize>,
    /// The keys that more than one line of text would have.
    shared_openings: HashSet<String>,
    /// Each entrance that is named, to be looked for on its scene's map.
    arrivals: Vec<(Place, Span)>,
    mentions: Vec<Mention>,
    duties: Duties,
    here: Here,
}

/// Where the compiler is.
#[derive(Default)]
struct Here {
    module: Option<u32>,
    group: Option<u32>,
    /// The event, procedure or row, in words.
    within: Arc<str>,
    /// The locals in sight, innermost last.
    locals: Vec<(String, Storage, Type)>,
    function: Function,
    in_cutscene: bool,
    /// What a `return` with no value gives, which is 1 where it ends a running procedure.
    parting: i32,
    /// Whether the code is a part's, whose lines are the same in every scene that includes it.
    is_in_part: bool,
}

/// A function that is compiled once every name is known.
struct Pending<'a> {
    module: Option<u32>,
    is_in_part: bool,
    body: Body<'a>,
}

enum Body<'a> {
    Procedure(FunctionId, &'a ast::Procedure),
    Routine(FunctionId, &'a Name, &'a [ast::Statement]),
    /// By its position among its module's.
    Event(usize, &'a [ast::Statement]),
    Process(usize, &'a [ast::Statement]),
}

pub(crate) fn lower<'a>(
    items: &'a [Vec<Item>],
    files: &Arc<[Source]>,
    surroundings: &'a Surroundings,
    diagnostics: &mut Diagnostics<'a>,
) -> (Program, Duties) {
    let gathered = gather::gather(items, diagnostics);
    let mut lowering = Lowering {
        surroundings,
        diagnostics,
        names: names::Names::default(),
        header: Header::default(),
        modules: Vec::new(),
        spots: Vec::new(),
        functions: Vec::new(),
        signatures: HashMap::default(),
        processes: HashMap::default(),
        services: services::Services::of(surroundings),
        constants: Vec::new(),
        constant_depth: 0,
        scene_names: HashMap::default(),
        tables: BTreeMap::new(),
        shared_openings: HashSet::default(),
        arrivals: Vec::new(),
        mentions: Vec::new(),
        duties: Duties::default(),
        here: Here::default(),
    };

    let mut bodies = lowering.declare_game(&gathered);
    for (module, own) in (0..).zip(&gathered.modules) {
        lowering.move_to(Some(module));
        bodies.extend(lowering.declare_module(own));
    }
    for Pending { module, is_in_part, body } in bodies {
        lowering.move_to(module);
        lowering.here.is_in_part = is_in_part;
        match body {
            Body::Procedure(function, procedure) => lowering.procedure(function, procedure),
            Body::Routine(function, name, steps) => lowering.routine(function, name, steps),
            Body::Event(position, body) => lowering.event_blocks(position, body),
            Body::Process(position, body) => lowering.process_blocks(position, body),
        }
    }
    let mut maps = BTreeMap::new();
    for (module, own) in (0..).zip(&gathered.modules) {
        lowering.move_to(Some(module));
        lowering.rows(&own.items);
        maps.extend(lowering.maps());
    }
    lowering.move_to(None);
    lowering.start(&gathered);
    lowering.check_arrivals(&maps);

    let Lowering { names, mut header, modules, functions, services, mentions, duties, .. } =
        lowering;
    header.game.symbols = names.into_symbols();
    header.game.fingerprint = fingerprint(&postcard::to_allocvec(&header.game).unwrap_or_default());
    let services = services.called;
    (
        Program { header, modules, maps, functions, services, mentions, files: Arc::clone(files) },
        duties,
    )
}

impl Lowering<'_, '_> {
    fn move_to(&mut self, module: Option<u32>) {
        let scene = module.and_then(|module| self.modules[module as usize].scenes.first());
        let group = scene.and_then(|scene| self.header.game.scenes.get(scene)).map(|row| row.group);
        self.here = Here { module, group, ..Here::default() };
    }

    /// The current module, which only rows may ask for.
    fn module(&mut self) -> &mut Module {
        &mut self.modules[self.here.module.unwrap_or_default() as usize]
    }

    fn module_name(&self) -> Option<&str> {
        self.here.module.map(|module| self.header.modules[module as usize].as_str())
    }

    fn own_scope(&self) -> Scope {
        self.here.module.map_or(Scope::Game, Scope::Module)
    }

    /// Says which event, procedure or row is being compiled.
    fn begin(&mut self, title: &str) {
        self.here.within = self
            .module_name()
            .map_or_else(|| title.into(), |module| format!("{module}: {title}").into());
    }

    fn new_function(&mut self) -> FunctionId {
        self.functions.push(Function::default());
        number(self.functions.len() - 1)
    }
}

/// A count of things in the source, which its size limit keeps small.
fn number(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

/// A noun with its article.
fn a(noun: impl std::fmt::Display) -> String {
    let noun = format!("{noun}");
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

const SPOT: Type = Type::Named(Kind::Spot);
const ACTOR: Type = Type::Named(Kind::Actor);
