//! Arithmetic on ranges of an archive.

use std::ops::Range;

/// The parts of `whole` that none of `used` touches, in order. All of `used` is inside `whole`.
pub(super) fn uncovered(whole: Range<u64>, mut used: Vec<Range<u64>>) -> Vec<Range<u64>> {
    used.retain(|range| !range.is_empty());
    used.sort_unstable_by_key(|range| range.start);
    used.push(whole.end..whole.end);
    let mut reached = whole.start;
    let gap_before = |range: Range<u64>| {
        let gap = reached..range.start;
        reached = reached.max(range.end);
        (!gap.is_empty()).then_some(gap)
    };
    used.into_iter().filter_map(gap_before).collect()
}

/// What stays of an archive's data when members leave: everything but the bytes that only they use.
/// Dead space and shared bytes therefore survive an edit.
pub(super) struct Survivors {
    /// Each surviving range, and where it starts in the new data.
    runs: Vec<(Range<u64>, u64)>,
}

impl Survivors {
    pub(super) fn new(
        data: Range<u64>,
        mut staying: Vec<Range<u64>>,
        leaving: Vec<Range<u64>>,
    ) -> Self {
        let untouched = uncovered(data.clone(), leaving);
        // A byte is cut only if a leaving member has it and no staying one does.
        staying.extend(untouched);
        let cuts = uncovered(data.clone(), staying);
        let mut size = 0;
        let place = |run: Range<u64>| {
            let start = size;
            size += run.end - run.start;
            (run, start)
        };
        Self { runs: uncovered(data, cuts).into_iter().map(place).collect() }
    }

    /// Where an old offset ends up.
    pub(super) fn moved(&self, offset: u64) -> u64 {
        let after = self.runs.partition_point(|(run, _)| run.start <= offset);
        self.runs[..after].last().map_or(0, |(run, start)| start + (offset - run.start))
    }

    pub(super) fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.runs.iter().map(|(run, _)| run.clone())
    }
}
