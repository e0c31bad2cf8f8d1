//! Functions that are run once a frame.

use serde::{Deserialize, Serialize};

use crate::{FunctionId, Rules};

/// A function that is run once a frame, during cutscenes too. It may not wait.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// The function, by which the task is known.
    pub function: FunctionId,
    /// The highest runs first.
    pub priority: u32,
    /// Whether it is passed over.
    pub suspended: bool,
    /// Whether it goes on while a menu is open.
    pub in_menus: bool,
}

impl Task {
    /// The priority of a scene's ordinary task.
    pub const USUAL_PRIORITY: u32 = 0xC80;

    /// An ordinary task.
    pub fn new(function: FunctionId, priority: u32) -> Self {
        Self { function, priority, suspended: false, in_menus: false }
    }
}

/// The tasks' slots, in the order in which they run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tasks(pub(crate) Vec<Option<Task>>);

impl Tasks {
    pub(crate) fn find(&mut self, function: FunctionId) -> Option<&mut Option<Task>> {
        self.0.iter_mut().find(|slot| slot.is_some_and(|task| task.function == function))
    }

    /// Says whether there was room.
    pub(crate) fn add(&mut self, task: Task, rules: &Rules) -> bool {
        let slots = &mut self.0;
        if !rules.quirks.short_task_sort {
            slots.retain(Option::is_some);
        }
        if let Some(known) =
            slots.iter_mut().flatten().find(|known| known.function == task.function)
        {
            (known.priority, known.suspended) = (task.priority, false);
        } else if let Some(free) = slots.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(task);
        } else if rules.limits.tasks.is_none_or(|most| slots.len() < most) {
            slots.push(Some(task));
        } else {
            return false;
        }

        let rank = |slot: &Option<Task>| slot.map(|task| task.priority);
        match rules.limits.tasks.filter(|_| rules.quirks.short_task_sort) {
            None => slots.sort_by_key(|slot| std::cmp::Reverse(rank(slot))),
            // From the last slot to the first takes one pass more than this.
            Some(count) => {
                for _ in 2..count {
                    for at in 1..slots.len() {
                        if rank(&slots[at]) > rank(&slots[at - 1]) {
                            slots.swap(at, at - 1);
                        }
                    }
                }
            }
        }
        true
    }
}
