//! Saves a search between two batches, and takes it up again.
//!
//! Checkpoint 0 stands for a search that has not begun. Each later one names the files that hold the search, and those stay
//! until the next one is complete, in every process.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Stop;

use super::super::Search;
use super::manifest;
use super::shelve::Shelved;
use crate::disk::Mishap;
use crate::disk::bytes::{Garbled, Put, Reader};
use crate::disk::edges::Edges;
use crate::disk::links::Links;
use crate::disk::queue::Queue;
use crate::disk::runs::Run;
use crate::disk::tape::Mark;
use crate::{Counts, Fingerprint, Model, Pruned, label_words};

/// The hundredths of the memory limit up to which a checkpoint's frontier is read back.
const LOAD_TO: usize = 45;

/// What a checkpoint has on disk.
struct Stored {
    /// In a cluster, when the first process wrote its part.
    stamp: u64,
    queue: Vec<(u64, Mark)>,
    links: Mark,
    runs: Vec<Mark>,
    edges: Option<Mark>,
}

impl<M: Model<Word: 'static>> Search<M> {
    pub(super) fn begin(&mut self, model: &M, resume: bool, from_the_start: bool) -> Result<(), Stop> {
        let shelf = self.heavy().shelf.clone();
        shelf.list()?.iter().for_each(|name| shelf.reserve(name));
        let own = manifest::generations(&shelf)?;
        let (common, folder) = (self.meet(resume, &own)?, shelf.disk.describe(""));
        let unfit = |why, hint| Err(shelf.fail(Mishap::Unfit(why, hint)));
        match common {
            Some(generation) if resume => self.resume(model, generation),
            None if resume && own.is_empty() => unfit(
                format!("there is no checkpoint in {folder}"),
                "name its folder with --workdir, or leave out --resume",
            ),
            None if resume => unfit(
                format!("no checkpoint in {folder} is one that every process has"),
                "give each process its own folder of that run",
            ),
            _ if own.iter().any(|&generation| generation > 0) => {
                unfit(format!("{folder} has a checkpoint"), "go on from it with --resume, or remove the folder")
            }
            _ => self.sweep().and_then(|()| if from_the_start { self.first_checkpoint() } else { Ok(()) }),
        }
    }

    pub(super) fn first_checkpoint(&mut self) -> Result<(), Stop> {
        let heavy = self.heavy();
        if heavy.checkpoints && heavy.generation.is_none() {
            let head = self.head();
            self.publish(0, &head, &Queue::default())?;
            self.heavy().usage.saved = Some(0);
        }
        Ok(())
    }

    /// What is searched, and by which process of how many.
    fn head(&mut self) -> Vec<u8> {
        let (heavy, mut out) = (self.heavy(), Vec::new());
        manifest::write_parts(&heavy.identity.parts(), &mut out);
        out.number(heavy.usage.processes as u64);
        out.number(heavy.cluster.as_ref().map_or(0, |cluster| cluster.index() as u64));
        out
    }

    fn publish(&mut self, generation: u64, contents: &[u8], front: &Queue) -> Result<(), Stop> {
        manifest::write(&self.heavy().shelf, generation, contents)?;
        let files = self.files().chain(front.tapes().map(|tape| &*tape.name));
        let needed: Vec<_> = files.map(String::from).chain([manifest::name(generation)]).collect();
        let heavy = self.heavy();
        heavy.kept.extend(needed.iter().cloned());
        heavy.generation = Some(generation);
        if generation > 0 {
            // Until every process has this one, the one before may be the last that all have.
            self.any(false)?;
        }
        self.heavy().kept = needed.into_iter().collect();
        self.sweep()
    }

    /// No batch may be deferred.
    pub(super) fn checkpoint(&mut self, model: &M) -> Result<(), Stop> {
        self.start_files()?;
        self.put_away(model, true)?;
        self.save_seen()?;
        let mut out = self.head();
        self.write_progress(model, &mut out);
        if self.heavy().cluster.is_some() {
            let now = self.meter.host().now();
            out.word(self.gather([now.to_bits()])?[0][0]);
        }
        let mut front = self.copy_frontier(model)?;
        Queue::save(&mut front, &mut self.shelved().queue, &mut out)?;
        self.shelved().links.tape.mark(&mut out)?;
        out.number(self.seen.spilled.runs.len() as u64);
        self.seen.spilled.runs.iter_mut().try_for_each(|run| run.tape.mark(&mut out))?;
        self.record
            .iter_mut()
            .flat_map(|record| &mut record.graph.older)
            .try_for_each(|edges| edges.tape.mark(&mut out))?;

        let generation = self.heavy().generation.unwrap_or(0) + 1;
        self.publish(generation, &out, &front)?;
        (self.heavy().usage.saved, self.heavy().is_saved_whole) = (Some(self.counts.distinct), self.counts.queued == 0);
        Ok(())
    }

    /// The sum over all workers.
    pub(super) fn tallies(&mut self, model: &M) -> Vec<u64> {
        let tallies = self.heavy().packer.tallies;
        let add = |sum: Vec<u64>, more: Vec<u64>| sum.iter().zip(more).map(|(sum, more)| sum + more).collect();
        self.workers().map(|worker| tallies(model, worker)).reduce(add).unwrap_or_default()
    }

    /// The first worker gets them all.
    pub(super) fn set_tallies(&mut self, model: &M, tallies: &[u64]) {
        let (set, none) = (self.heavy().packer.set_tallies, [0].repeat(tallies.len()));
        let workers = self.hands.iter_mut().map(|hand| &mut hand.worker).chain(&mut self.retired);
        workers.enumerate().for_each(|(at, worker)| set(model, worker, if at == 0 { tallies } else { &none }));
    }

    fn write_progress(&mut self, model: &M, out: &mut Vec<u8>) {
        let Counts { distinct, generated, depth, queued, cut, initial, .. } = self.counts;
        out.numbers(&[distinct, generated, depth, queued, cut, initial, self.level, self.level_end]);
        out.numbers(&self.discoveries);
        out.numbers(&self.tallies(model));
        let (states, successors) =
            self.pruners().fold((0, 0), |sum, it| (sum.0 + it.pruned.states, sum.1 + it.pruned.successors));
        if let Some((finished, pruner)) = self.pruned.zip(self.pruners().next()) {
            let (end, known) = (pruner.level_end.map_or(0, |end| end + 1), pruner.known);
            out.numbers(&[finished.states, finished.successors, states, successors, end, known.0, known.1]);
        }
        if let Some(record) = &self.record {
            out.number(record.next_look);
            out.numbers(
                &(0..record.graph.labels() as u32)
                    .flat_map(|label| record.graph.bits(label))
                    .copied()
                    .collect::<Vec<_>>(),
            );
        }
        self.heavy().cluster.iter().for_each(|cluster| cluster.write(out));
    }

    fn read_progress(&mut self, model: &M, reader: &mut Reader) -> Result<(), Garbled> {
        let [distinct, generated, depth, queued, cut, initial, level, level_end] = reader.numbers()?[..] else {
            return Err(Garbled);
        };
        if queued > distinct || !(distinct - queued..=distinct).contains(&level_end) {
            return Err(Garbled);
        }
        self.counts = Counts { distinct, generated, depth, queued, cut, initial, walks: 0 };
        (self.level, self.level_end, self.discoveries, self.retired) =
            (level, level_end, reader.numbers()?, self.founder.take());
        let tallies =
            Some(reader.numbers()?).filter(|tallies| tallies.len() == self.tallies(model).len()).ok_or(Garbled)?;
        self.set_tallies(model, &tallies);
        if self.pruned.is_some() {
            let [old_states, old_successors, states, successors, end, first, second] = reader.numbers()?[..] else {
                return Err(Garbled);
            };
            self.pruned = Some(Pruned { states: old_states, successors: old_successors });
            self.pruners().for_each(|it| (it.level_end, it.known) = (end.checked_sub(1), Fingerprint(first, second)));
            self.pruners().take(1).for_each(|pruner| pruner.pruned = Pruned { states, successors });
        }
        if let Some(record) = &mut self.record {
            record.next_look = reader.number()?;
            for bits in reader.numbers()?.chunks_exact(label_words(record.atoms)) {
                record.graph.label(bits);
            }
        }
        self.heavy().cluster.iter_mut().try_for_each(|cluster| cluster.read(reader))
    }

    fn resume(&mut self, model: &M, generation: u64) -> Result<(), Stop> {
        let (shelf, name) = (self.heavy().shelf.clone(), manifest::name(generation));
        let contents = manifest::read(&shelf, generation)?;
        let mut reader = Reader(&contents);
        let mut head = || Ok((manifest::read_parts(&mut reader)?, reader.small()?, reader.small()?));
        let (parts, processes, index): (_, usize, usize) = head().map_err(|Garbled| shelf.garbled(&name))?;
        let (heavy, place) = (self.heavy(), shelf.disk.describe(&name));
        if let Some(part) = heavy.identity.difference(&parts) {
            return Err(shelf.fail(Mishap::Unfit(
                format!("{part} has changed since {place} was written"),
                "undo the change, or remove the folder and start again",
            )));
        } else if (processes, index) != (heavy.usage.processes, heavy.cluster.as_ref().map_or(0, |it| it.index())) {
            return Err(shelf.fail(Mishap::Unfit(
                format!("{place} is that of process {index} of {processes}"),
                "resume with as many processes, each with its own folder",
            )));
        }
        if generation > 0 {
            let stored = self.read_progress(model, &mut reader).and_then(|()| self.read_stored(&mut reader));
            let stored = stored.map_err(|Garbled| shelf.garbled(&name))?;
            let own = [stored.stamp, self.counts.generated];
            if let Some(process) = self.gather(own)?.iter().position(|theirs| *theirs != own) {
                let message = format!("{place} and the checkpoint of process {process} are not of one run");
                return Err(shelf.fail(Mishap::Unfit(message, "give each process its own folder of the same run")));
            }
            self.reopen(stored)?;
        }
        // Nothing is removed before every process has found its checkpoint sound.
        self.any(false)?;
        let (kept, Counts { distinct, queued, .. }) =
            (self.files().map(String::from).chain([name]).collect(), self.counts);
        let heavy = self.heavy();
        (heavy.kept, heavy.generation, heavy.is_saved_whole) = (kept, Some(generation), generation > 0 && queued == 0);
        (heavy.usage.saved, heavy.usage.resumed) = (Some(distinct), Some(distinct));
        self.sweep()?;
        if generation > 0 { self.load(model) } else { Ok(()) }
    }

    fn read_stored(&mut self, reader: &mut Reader) -> Result<Stored, Garbled> {
        Ok(Stored {
            stamp: if self.heavy().cluster.is_some() { reader.word()? } else { 0 },
            queue: Queue::read(reader)?,
            links: Mark::read(reader)?,
            runs: reader.list(Mark::read)?,
            edges: self.record.as_ref().map(|_| Mark::read(reader)).transpose()?,
        })
    }

    fn reopen(&mut self, stored: Stored) -> Result<(), Stop> {
        let (shelf, ranked, limit) = (self.heavy().shelf.clone(), self.is_ranked(), self.meter.memory_limit());
        let (queue, links) = (Queue::reopen(&shelf, stored.queue)?, Links::reopen(&shelf, stored.links)?);
        let runs = stored.runs.into_iter().map(|mark| Run::reopen(&shelf, mark, ranked)).collect::<Result<_, _>>()?;
        self.seen.adopt(runs, self.counts.distinct, limit)?;
        let mut is_tight = self.seen.spilled.is_partial || self.heavy().cluster.is_some();
        if let Some((record, mark)) = self.record.as_mut().zip(stored.edges) {
            let edges = Edges::reopen(&shelf, mark)?;
            // An edge takes two bytes or more on disk, and eight in memory.
            is_tight |= edges.tape.size() * 4 + edges.nodes as u64 * 12 > limit as u64 / 4;
            record.graph.adopt(edges, !is_tight)?;
        }
        self.heavy().shelved = Some(Shelved { is_tight, queue, outbox: Vec::new(), links });
        Ok(())
    }

    /// Gives memory what it has room for.
    fn load(&mut self, model: &M) -> Result<(), Stop> {
        if self.any(self.seen.spilled.is_partial)? {
            // The runs have all that the table has.
            self.seen.vacate(0)?;
            self.make_room()?;
        }
        while !self.is_tight() && self.fetch(model, self.frontier.len() + 1)? {
            self.meter.poll()?;
            self.shelved().is_tight = self.is_above(LOAD_TO);
        }
        Ok(())
    }
}
