//! What the module knows of the game: `GlobalData`, and the helpers that use it.

use std::collections::BTreeMap;

use callsheet_runtime::{EXPORTS, Form, STEP_BUDGET, Service, Sort, layout, out_of_steps};

use super::text::{identifier, indented, literal};
use crate::ir::Operator;

/// A service's member of `GlobalData`. One in lower case could be a word of C's.
pub(super) fn member(service: &Service) -> String {
    let name = identifier(&service.name);
    if name.contains(|own: char| own.is_ascii_uppercase()) { name } else { name + "_" }
}

pub(super) fn opening(level: &str) -> Vec<String> {
    let mut lines = vec![
        "/* Linked into a program, each level's exports have its name before them. */".into(),
        "#ifdef CALLSHEET_STATIC".into(),
    ];
    lines.extend(EXPORTS.map(|export| format!("#define {export} {level}_{export}")));
    lines.push(
        "#endif

#if defined(_WIN32) && !defined(CALLSHEET_STATIC)
#define EXPORT __declspec(dllexport)
int _fltused = 1;
#else
#define EXPORT
#endif

/* The game maps nothing, so zeros must be in the file too. Other compilers need -fno-zero-initialized-in-bss. */
#if defined(_MSC_VER) && !defined(__clang__)
#pragma data_seg(\".data\")
#endif

typedef struct GameTracker GameTracker;
typedef struct StreamUnit StreamUnit;
"
        .into(),
    );
    lines
}

pub(super) fn global_data<'a>(services: impl Iterator<Item = &'a Service>) -> Vec<String> {
    let mut slots: BTreeMap<u32, BTreeMap<String, String>> = BTreeMap::new();
    for service in services.filter(|service| !service.is_field()) {
        slots.entry(service.offset).or_default().insert(member(service), prototype(service));
    }
    let mut members = vec![
        format!("char scratch[{:#X}];", layout::VERSION),
        "int version;".into(),
        "void *camera;".into(),
        "int *eventVars;".into(),
    ];
    let mut next = layout::FIRST_SLOT;
    for (slot, names) in slots {
        members
            .extend((slot > next).then(|| format!("void *unused_{next}[{}];", (slot - next) / 4)));
        let prototypes = names.into_values().collect::<Vec<_>>();
        members.push(match &prototypes[..] {
            [only] => format!("{only} /* {slot} */"),
            several => format!("union {{ {} }}; /* {slot} */", several.join(" ")),
        });
        next = slot + 4;
    }
    ["typedef struct GlobalData {".into()]
        .into_iter()
        .chain(indented(members))
        .chain(["} GlobalData;\n".into()])
        .collect()
}

fn prototype(service: &Service) -> String {
    let of = |sort| match sort {
        Sort::Number | Sort::Condition => "int",
        Sort::Handle => "void *",
        Sort::Float => "float",
        Sort::Text => "const char *",
    };
    let parameters = match (service.form, &service.takes[..]) {
        (Form::Print, _) => "const char *, ...".into(),
        (_, []) => "void".into(),
        (_, takes) => takes.iter().map(|&sort| of(sort)).collect::<Vec<_>>().join(", "),
    };
    // Only the low byte of a condition is set.
    let result = service
        .gives
        .map_or("void", |sort| if sort == Sort::Condition { "unsigned char" } else { of(sort) });
    format!(
        "{result}{}(*{})({parameters});",
        if result.ends_with('*') { "" } else { " " },
        member(service)
    )
}

pub(super) fn helpers(print: &Service, procedures: usize) -> String {
    let values = [
        ("PRINT", member(print)),
        ("STEP_BUDGET", STEP_BUDGET.to_string()),
        ("OUT_OF_STEPS", literal(&out_of_steps().cause)),
        ("NULL_HANDLE", literal(Service::NULL_HANDLE)),
        ("OVERFLOW", literal(Operator::OVERFLOW)),
        ("BY_ZERO", literal(Operator::BY_ZERO)),
        ("DEBUG_FLAGS", format!("{:#X}", layout::DEBUG_FLAGS)),
        ("TRACING", format!("{:#X}", layout::TRACING)),
        ("TIME_STEP", format!("{:#X}", layout::TIME_STEP)),
        ("PROCEDURES", procedures.max(1).to_string()),
    ];
    let template = [include_str!("prelude.c"), include_str!("procedures.c")].join("\n");
    values.iter().fold(template, |text, (name, value)| text.replace(&format!("@{name}@"), value))
}
