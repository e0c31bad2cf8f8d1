//! What one EDB holds and what it uses, read without its models and textures.

use callsheet_archive::{Blob, Error, Source};
use callsheet_formats::enginex::edb::{Class, Edb, Header, Object, Reference};
use callsheet_formats::enginex::hashcode;
use callsheet_formats::{Id, Malformed};
use foldhash::HashSet;

use super::Hashcodes;
use super::budget::Budget;

/// After this many objects that cannot be read, the rest of a file is not tried.
const MAX_BROKEN: usize = 16;

pub(super) struct Scan {
    pub(super) source: Source,
    pub(super) header: Option<Header>,
    /// `None` if the directory cannot be read.
    pub(super) objects: Option<HashSet<Id>>,
    pub(super) sections: Vec<Id>,
    pub(super) uses: Vec<Use>,
    /// How many submaps each map has.
    pub(super) maps: Vec<(Object, usize)>,
    /// The first fault.
    pub(super) error: Option<Error>,
    /// The scripts and maps that cannot be read.
    pub(super) broken: Vec<Id>,
}

/// A script or a map names an object.
pub(super) struct Use {
    pub(super) by: Object,
    pub(super) reference: Reference,
}

impl Scan {
    pub(super) fn new(hashcodes: &Hashcodes, source: Source, bytes: &Blob) -> Self {
        let (sections, uses, maps) = Default::default();
        let mut scan = Self {
            source,
            header: None,
            objects: None,
            sections,
            uses,
            maps,
            error: None,
            broken: Vec::new(),
        };
        scan.error = scan.read(bytes).err().map(|cause| match scan.broken.first() {
            Some(&object) => hashcodes.fault(&scan.source, object, cause),
            None => Error::malformed(&scan.source, cause),
        });
        scan
    }

    fn read(&mut self, bytes: &Blob) -> Result<(), Malformed> {
        let header = *self.header.insert(Header::read(bytes)?);
        header.check_size(bytes.size())?;
        if header.why_unread().is_some() {
            return Ok(());
        }
        let edb = Edb::open(bytes.clone())?;
        self.sections = edb.sections.iter().map(|section| section.id).collect();
        self.objects = Some(edb.objects.iter().map(|object| object.id).collect());

        // Entries that share an address are one object, however many there are.
        let (mut seen, budget, mut first) = (HashSet::default(), Budget::of(&edb), Ok(()));
        let objects = edb.of(Class::Map).iter().chain(edb.of(Class::Script));
        for &by in objects.filter(|object| seen.insert(object.address)) {
            if let Err(cause) = self.read_uses(&budget, by) {
                first = first.and(Err(cause));
                self.broken.push(by.id);
            }
            if self.broken.len() == MAX_BROKEN {
                break;
            }
        }
        first
    }

    fn read_uses(&mut self, budget: &Budget, by: Object) -> Result<(), Malformed> {
        let references: Vec<Reference> = if by.class == Class::Map {
            let map = budget.map(&by)?;
            self.maps.push((by, map.submaps.len()));
            map.triggers.iter().filter_map(|trigger| trigger.visual).collect()
        } else {
            budget.script(&by)?.references().collect()
        };
        let named =
            references.into_iter().filter(|reference| hashcode(reference.object.0).is_some());
        self.uses.extend(named.map(|reference| Use { by, reference }));
        Ok(())
    }

    /// Whether the file certainly lacks an object. A local hashcode says nothing outside its own file.
    pub(super) fn lacks(&self, object: Id) -> bool {
        object.0 >> 31 == 0
            && Class::of(object).is_some()
            && self.objects.as_ref().is_some_and(|objects| !objects.contains(&object))
    }

    /// The other files that it uses, in order of first use, each with how often. `by` narrows the users.
    pub(super) fn needs(&self, by: Option<Class>) -> Vec<(Id, usize)> {
        let own = self.header.map(|header| header.id);
        let uses = self.uses.iter().filter(|used| by.is_none_or(|class| used.by.class == class));
        let (mut needs, mut places) = (Vec::new(), foldhash::HashMap::default());
        for file in uses.filter_map(|used| used.reference.file).filter(|&file| Some(file) != own) {
            let place = *places.entry(file).or_insert(needs.len());
            needs.extend((place == needs.len()).then_some((file, 0)));
            needs[place].1 += 1;
        }
        needs
    }
}
