use callsheet_archive::Source;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::Id;
use callsheet_formats::enginex::defines::{Define, Header};
use foldhash::HashMap;

pub(super) static MISTYPED_DEFINE: Code = Code {
    name: "mistyped-define",
    summary: "A line of a hashcode header looks meant as a define, but is none.",
    explanation: "\
A header has one `#define NAME VALUE` on each line, with a plain number as the value. The name on
any other line is unknown to the game and the editor, which may hand its value out again.",
};

pub(super) static CONFLICTING_DEFINE: Code = Code {
    name: "conflicting-define",
    summary: "A header gives one name two values, or two names one hashcode.",
    explanation: "\
A hashcode is a serial number, so each name must have its own. Two files or objects with one
hashcode take each other's place. Names that differ only in letter case are different names. A
class's base, sounds, music and small numbers share values on purpose, and are not reported.",
};

pub(super) fn check(source: &Source, header: &Header) -> Vec<Finding> {
    let place = |line| Place::file(source).line(line);
    let mistyped = header.mistyped.iter().map(|(line, text)| {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let finding = Finding::new(
            &MISTYPED_DEFINE,
            Severity::Warning,
            place(*line),
            format!("line {line} defines nothing: {text}"),
        );
        finding.fix(Fix::new("write it as #define NAME 0x01234567"))
    });
    let mut findings: Vec<Finding> = mistyped.collect();

    let (mut by_name, mut by_value): (HashMap<&str, &Define>, HashMap<u32, &Define>) =
        Default::default();
    for define in &header.defines {
        let Define { line, name, value } = define;
        let is_serial = name.starts_with("HT_")
            && !name.ends_with("_HASHCODE_BASE")
            && !matches!(value >> 24, 0 | 0x1A | 0x1B);
        let same_name = *by_name.entry(name).or_insert(define);
        let same_value = if is_serial { *by_value.entry(*value).or_insert(define) } else { define };
        let message = if same_name.value != *value {
            format!(
                "{name} is {:#} here, and {:#} on line {}",
                Id(*value),
                Id(same_name.value),
                same_name.line
            )
        } else if same_value.name != *name {
            format!(
                "{name} is {:#}, and so is {} on line {}",
                Id(*value),
                same_value.name,
                same_value.line
            )
        } else {
            continue;
        };
        let fix =
            Fix::new("give each name one hashcode of its own, and export what uses them again");
        findings.push(
            Finding::new(&CONFLICTING_DEFINE, Severity::Warning, place(*line), message).fix(fix),
        );
    }
    findings
}
