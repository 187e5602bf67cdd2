//! A check's use of a disk, and of other processes.

use ravel_explicit::disk::Mishap;
use ravel_explicit::{Search, Storage, Usage, Wish};

use super::{Checker, Engine};
use crate::system::System;

impl Checker {
    /// Whether its states are all that the search has to remember. Registers and counts, for one, are not in them.
    pub fn is_storable(&self) -> bool {
        self.search().is_some() && !self.system.effects.keeps_journal
    }

    /// For a check that [is storable](Self::is_storable), before its first `run`.
    pub fn attach(&mut self, storage: Storage) -> Result<(), ravel_base::Stop> {
        if let Engine::Search(search) = &mut self.engine { search.attach(&self.system, storage) } else { Ok(()) }
    }

    pub fn wish(&mut self, wish: Wish) {
        if let Engine::Search(search) = &mut self.engine {
            search.wish(wish);
        }
    }

    pub fn usage(&self) -> Option<Usage> {
        self.search()?.usage()
    }

    pub fn mishap(&self) -> Option<&Mishap> {
        self.search()?.mishap()
    }

    /// See [`Search::close`].
    pub fn close(&mut self, keep_checkpoint: bool) {
        if let Engine::Search(search) = &mut self.engine {
            search.close(keep_checkpoint);
        }
    }

    fn search(&self) -> Option<&Search<System>> {
        if let Engine::Search(search) = &self.engine { Some(search) } else { None }
    }
}
