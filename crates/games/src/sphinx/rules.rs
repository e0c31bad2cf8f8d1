//! What the game's code does whatever its files say.

use std::fmt;

use callsheet_formats::Id;
use callsheet_mount::{Condition, Pattern, Variables};
use serde::{Deserialize, Serialize};

use super::Hashcodes;

/// One fixed rule. `L` is a label, or in a profile a pattern for one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum FixedRule<L = String> {
    /// A HudScript comes from one file, whichever it is asked for from.
    ForcedFile {
        /// The script.
        script: L,
        /// The file.
        file: L,
    },
    /// A kind of trigger plays a sound that it has no setting for.
    Sound {
        /// The kind of trigger.
        trigger: String,
        /// What the trigger does then.
        on: String,
        /// The sound.
        sound: L,
    },
    /// Going to a level starts a script.
    Arrival {
        /// The level that is asked for.
        level: L,
        /// The script.
        script: L,
        /// The objective that must be 1.
        objective: Option<L>,
    },
    /// A map may have no more submaps than this.
    SubmapLimit {
        /// How many.
        most: usize,
    },
}

/// A rule, and where it holds.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Row {
    #[serde(flatten)]
    rule: FixedRule<Pattern>,
    /// The only levels in which it holds, if there are any.
    #[serde(default)]
    only: Vec<String>,
    /// The levels in which it does not.
    #[serde(default)]
    except: Vec<String>,
    when: Option<Condition>,
}

impl FixedRule<Pattern> {
    fn fill(&self, variables: &Variables) -> Option<FixedRule> {
        let fill = |pattern: &Pattern| pattern.expand(variables).pop();
        Some(match self {
            Self::ForcedFile { script, file } => {
                FixedRule::ForcedFile { script: fill(script)?, file: fill(file)? }
            }
            Self::Sound { trigger, on, sound } => {
                FixedRule::Sound { trigger: trigger.clone(), on: on.clone(), sound: fill(sound)? }
            }
            Self::Arrival { level, script, objective } => FixedRule::Arrival {
                level: fill(level)?,
                script: fill(script)?,
                objective: objective.as_ref().and_then(fill),
            },
            &Self::SubmapLimit { most } => FixedRule::SubmapLimit { most },
        })
    }
}

impl FixedRule {
    /// Every label that it names.
    pub fn labels(&self) -> Vec<&String> {
        match self {
            Self::ForcedFile { script, file } => vec![script, file],
            Self::Sound { sound, .. } => vec![sound],
            Self::Arrival { level, script, objective } => {
                [level, script].into_iter().chain(objective).collect()
            }
            Self::SubmapLimit { .. } => Vec::new(),
        }
    }
}

impl fmt::Display for FixedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ForcedFile { script, file } => {
                write!(f, "{script} is forced to come from {file}")
            }
            Self::Sound { trigger, on, sound } => write!(f, "a {trigger} that {on} plays {sound}"),
            Self::Arrival { level, script, objective } => {
                let plays = if objective.is_some() { "plays" } else { "usually plays" };
                write!(f, "going to {level} {plays} {script}")?;
                objective.iter().try_for_each(|objective| write!(f, " while {objective} is 1"))
            }
            Self::SubmapLimit { most } => write!(f, "a map may have at most {most} submaps"),
        }
    }
}

impl Hashcodes {
    fn is_among(&self, labels: &[String], id: Id) -> bool {
        labels.iter().any(|label| self.id(label) == Some(id))
    }

    /// The rules that hold in a level.
    pub(super) fn rules_in(&self, level: Id, variables: &Variables) -> Vec<FixedRule> {
        let holds = |row: &&Row| {
            (row.only.is_empty() || self.is_among(&row.only, level))
                && !self.is_among(&row.except, level)
                && row.when.as_ref().is_none_or(|when| when.holds(variables))
        };
        self.settings
            .rules
            .iter()
            .filter(holds)
            .filter_map(|row| row.rule.fill(variables))
            .collect()
    }

    pub(super) fn max_submaps(&self, level: Id) -> Option<usize> {
        let limit =
            |rule| if let FixedRule::SubmapLimit { most } = rule { Some(most) } else { None };
        self.rules_in(level, &self.settings.defaults).into_iter().find_map(limit)
    }

    /// Whether an objective changes what going to a level plays. Objectives are set in lower case.
    pub(super) fn is_diverted(&self, asked: Id, variables: &Variables) -> bool {
        self.settings.rules.iter().filter_map(|row| row.rule.fill(variables)).any(|rule| {
            matches!(rule, FixedRule::Arrival { level, objective: Some(objective), .. }
                if self.id(&level) == Some(asked) && variables.is_on(&objective.to_lowercase()))
        })
    }

    /// The rules that name a hashcode, or are special to it, in words.
    pub(super) fn rules_about(&self, id: Id, variables: &Variables) -> Vec<String> {
        let describe = |row: &Row| {
            let rule = row.rule.fill(variables)?;
            let is_named = rule.labels().iter().any(|label| self.id(label) == Some(id));
            let scope = match (&row.only[..], &row.except[..]) {
                _ if row.when == Some(Condition::Fixed(false)) => {
                    ", but that is switched off".into()
                }
                ([], []) => String::new(),
                ([], levels) => format!(", except in {}", levels.join(", ")),
                (levels, _) => format!(", in {}", levels.join(", ")),
            };
            (is_named || self.is_among(&row.only, id)).then(|| format!("{rule}{scope}"))
        };
        self.settings.rules.iter().filter_map(describe).collect()
    }
}
