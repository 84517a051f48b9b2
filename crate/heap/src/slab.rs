//! Host-side entries that each belong to one guest object and die with it.

use crate::Value;

pub(crate) struct Slab<T> {
    entries: Vec<Option<(Value, T)>>,
    free: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Slab { entries: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    #[inline]
    pub fn insert(&mut self, owner: Value, item: T) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        self.entries[index as usize] = Some((owner, item));
        index
    }

    /// The index comes from guest memory, so it may be wrong.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.entries.get(index as usize)?.as_ref().map(|(_, item)| item)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.entries.get_mut(index as usize)?.as_mut().map(|(_, item)| item)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Value, T)> {
        self.entries.iter().flatten()
    }

    /// Takes out the entries whose owners died, and hands each to `bury`.
    pub fn sweep(&mut self, is_live: impl Fn(Value) -> bool, mut bury: impl FnMut(Value, T)) {
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if let Some((owner, item)) = entry.take_if(|(owner, _)| !is_live(*owner)) {
                self.free.push(index as u32);
                bury(owner, item);
            }
        }
    }
}
