//! One search on several processes, in lockstep.
//!
//! Each state has an *owner*, by its hash, who alone keeps its fingerprint and says whether it is new. A level is dealt out
//! in blocks of ranks, in turn, to the processes that will *hold* and expand them. A batch is one block for each process, so
//! the order of the processes is that of the ranks, and taking messages in that order gives what one worker would find.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow::Break;

use ravel_base::Stop;

use super::super::{Checked, Flow, Search, Share};
use super::portions::most_in_batch;
use super::{Needs, Peers, Wish, manifest};
use crate::disk::bytes::{Garbled, Put, Reader};
use crate::disk::{Mishap, links};
use crate::expand::{Ending, Harvest};
use crate::lineage::Lineage;
use crate::outcome::stopped;
use crate::path::{Link, NO_PARENT};
use crate::seen::{FRESH, Seen};
use crate::{Changes, Fingerprint, Model, Outcome, Path, Successors};

/// Enough states to hide the waits of a batch.
const LARGEST_BLOCK: usize = 1 << 14;

/// Processes that exchange these messages in another form must not meet.
const DIALECT: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

pub(super) struct Cluster {
    peers: Box<dyn Peers>,
    /// What the process with the least memory can take.
    largest: u64,
    /// The level that is being expanded, and the sizes of its blocks and of the next level's.
    level: u64,
    block: u64,
    next_block: u64,
    /// How many states this process has been dealt, and has expanded. A link names its parent by such a number.
    held: u64,
    expanded: u64,
    /// From each of these numbers on, the process that holds the parents.
    origins: Vec<(u64, usize)>,
}

/// What one process found in its part of a batch.
#[derive(Default)]
struct Finding {
    new: u64,
    cut: u64,
    generated: u64,
    end: Option<End>,
}

/// Where the search ends. The parent has a rank, and a number in its process.
#[derive(Clone, Copy)]
struct End {
    kind: u64,
    rank: u64,
    link: Link,
}

const IN_SUCCESSOR: u64 = 1;
const IN_PARENT: u64 = 2;
const DEADLOCK: u64 = 3;

impl Cluster {
    pub fn new(peers: Box<dyn Peers>) -> Cluster {
        Cluster { peers, largest: 1, level: 0, block: 1, next_block: 1, held: 0, expanded: 0, origins: Vec::new() }
    }

    pub fn index(&self) -> usize {
        self.peers.index()
    }

    /// A level is likely to be about as wide as the one before.
    fn block_for(&self, width: u64) -> u64 {
        width.div_ceil(self.peers.count() as u64).clamp(1, self.largest)
    }

    /// This process's part of the batch that starts at `rank`, with so many states `left` in its level.
    pub fn share(&mut self, level: u64, rank: u64, left: u64) -> Share {
        if core::mem::replace(&mut self.level, level) != level {
            (self.block, self.next_block) = (self.next_block, self.block_for(left));
        }
        let (all, before) = (left.min(self.block * self.peers.count() as u64), self.block * self.index() as u64);
        let count = all.saturating_sub(before).min(self.block);
        self.expanded += count;
        Share { first: (self.expanded - count) as u32, count: count as usize, rank: rank + before, all: all as usize }
    }

    /// Who is to hold the state at this place in the next level, and how many states from there on.
    fn holder(&self, place: u64) -> (usize, usize) {
        ((place / self.next_block) as usize % self.peers.count(), (self.next_block - place % self.next_block) as usize)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.numbers(&[self.level, self.block, self.next_block, self.held, self.expanded]);
        out.numbers(&self.origins.iter().flat_map(|&(first, process)| [first, process as u64]).collect::<Vec<_>>());
    }

    pub fn read(&mut self, reader: &mut Reader) -> Result<(), Garbled> {
        let [level, block @ (1..), next_block @ (1..), held, expanded] = reader.numbers()?[..] else {
            return Err(Garbled);
        };
        (self.level, self.block, self.next_block, self.held, self.expanded) =
            (level, block, next_block, held, expanded);
        self.origins =
            reader.numbers()?.as_chunks().0.iter().map(|&[first, process]| (first, process as usize)).collect();
        Ok(())
    }
}

impl<M: Model<Word: 'static>> Search<M> {
    fn cluster(&mut self) -> &mut Cluster {
        self.heavy().cluster.as_mut().expect("only a search with peers comes here")
    }

    /// Alone, a process gets its own message back.
    fn exchange<T>(
        &mut self,
        messages: Vec<Vec<u8>>,
        mut read: impl FnMut(&mut Reader) -> Result<T, Garbled>,
    ) -> Result<Vec<T>, Stop> {
        let heavy = self.heavy();
        let received = match &mut heavy.cluster {
            Some(cluster) => {
                let to_others = messages.iter().enumerate().filter(|(to, _)| *to != cluster.index());
                heavy.usage.sent += to_others.map(|(_, message)| message.len() as u64).sum::<u64>();
                cluster.peers.exchange(messages).map_err(|why| heavy.shelf.fail(Mishap::Lost(why)))?
            }
            None => messages,
        };
        let garbled = |from| heavy.shelf.fail(Mishap::Lost(format!("a message from process {from} makes no sense")));
        received
            .iter()
            .enumerate()
            .map(|(from, bytes)| read(&mut Reader(bytes)).map_err(|Garbled| garbled(from)))
            .collect()
    }

    /// Each process's numbers.
    pub(super) fn gather<const N: usize>(&mut self, numbers: [u64; N]) -> Result<Vec<[u64; N]>, Stop> {
        let mut message = Vec::new();
        message.numbers(&numbers);
        let messages = vec![message; self.heavy().usage.processes];
        self.exchange(messages, |reader| reader.numbers()?.try_into().map_err(|_| Garbled))
    }

    pub(super) fn any(&mut self, flag: bool) -> Result<bool, Stop> {
        Ok(self.gather([flag.into()])?.contains(&[1]))
    }

    pub(super) fn agree(&mut self, needs: Needs) -> Result<Needs, Stop> {
        if self.heavy().cluster.is_none() {
            return Ok(needs);
        }
        let all = self.gather([needs.wish as u64, needs.room.into(), needs.verdict.into(), needs.batch as u64])?;
        let batch = all.iter().map(|numbers| numbers[3]).min().unwrap_or(1);
        self.cluster().largest = batch.clamp(1, LARGEST_BLOCK as u64);
        let most = |at: usize| all.iter().map(|numbers| numbers[at]).max().unwrap_or(0);
        let wish = [Wish::Nothing, Wish::Checkpoint].get(most(0) as usize).copied().unwrap_or(Wish::Leave);
        Ok(Needs { wish, room: most(1) > 0, verdict: most(2) > 0, batch: batch as usize })
    }

    /// Confirms that all processes run the same search. Gives the last of the `own` checkpoints that all have.
    pub(super) fn meet(&mut self, resume: bool, own: &[u64]) -> Result<Option<u64>, Stop> {
        let (largest, heavy, mut message) =
            (most_in_batch(self.meter.memory_limit()).min(LARGEST_BLOCK), self.heavy(), Vec::new());
        let (shelf, identity, processes) = (heavy.shelf.clone(), heavy.identity.clone(), heavy.usage.processes);

        let manner = [
            ("the version of Ravel", DIALECT.into()),
            ("--resume", format!("{resume}")),
            ("--checkpoint", format!("{}", heavy.checkpoints)),
        ];
        let manner = manner.map(|(name, value)| (String::from(name), value));
        manifest::write_parts(&manner, &mut message);
        manifest::write_parts(&identity.parts(), &mut message);
        message.number(largest as u64);
        message.numbers(own);
        let read = |reader: &mut Reader| {
            let theirs = manifest::read_parts(reader)?;
            if let Some(part) = manner.iter().find(|part| !theirs.contains(part)) {
                return Ok(Err(part.0.clone()));
            }
            let difference = identity.difference(&manifest::read_parts(reader)?);
            Ok(difference.map_or(Ok((reader.number()?, reader.numbers()?)), Err))
        };
        let (mut largest, mut common) = (largest as u64, own.to_vec());
        for (process, greeting) in self.exchange(vec![message; processes], read)?.into_iter().enumerate() {
            let differs = |part| {
                shelf.fail(Mishap::Unfit(
                    format!("process {process} differs from this one in {part}"),
                    "give every process the same Ravel, files and flags",
                ))
            };
            let (block, generations) = greeting.map_err(differs)?;
            largest = largest.min(block).max(1);
            common.retain(|generation| generations.contains(generation));
        }
        self.heavy().cluster.iter_mut().for_each(|cluster| cluster.largest = largest);
        Ok(common.into_iter().max())
    }

    /// Every process has found all the initial states. Drops those that others are to hold.
    pub(super) fn keep_own_share(&mut self, model: &M) -> Result<(), Stop> {
        let (all, links) = (self.counts.queued, core::mem::replace(&mut self.links, Lineage::new(&self.meter)?));
        self.cluster().next_block = self.cluster().block_for(all);
        let (index, mut state) = (self.cluster().index(), Vec::new());
        for place in 0..all {
            state.clear();
            self.frontier.pop(model.width(), &mut state);
            if self.cluster().holder(place).0 == index {
                self.frontier.push(&state)?;
                self.links.push(links.get(place as usize))?;
            }
        }
        if index > 0 {
            let none = [0].repeat(self.tallies(model).len());
            self.set_tallies(model, &none);
        }
        self.cluster().held = self.links.len() as u64;
        Ok(())
    }

    /// Has the owner of each fingerprint answer for it. An owner gets its fingerprints in the order of one worker.
    pub(super) fn ask_owners(
        &mut self,
        fingerprints: &[Fingerprint],
        answer: impl FnOnce(&mut Seen, &[Fingerprint]) -> Result<Vec<bool>, Stop>,
    ) -> Result<Vec<bool>, Stop> {
        let count = self.heavy().usage.processes;
        if self.heavy().cluster.is_none() {
            return answer(&mut self.seen, fingerprints);
        }
        // The seen set does not use these bits, and they are not sent.
        let owner = |fingerprint: &Fingerprint| ((fingerprint.1 >> 32 & 0xff_ffff) as usize * count) >> 24;
        let mut questions = vec![Vec::new(); count];
        for fingerprint in fingerprints {
            let question = &mut questions[owner(fingerprint)];
            question.word(fingerprint.0);
            question.extend_from_slice(&(fingerprint.1 as u32).to_le_bytes());
            question.push((fingerprint.1 >> 56) as u8);
        }
        let mut asked = Vec::new();
        let lengths = self.exchange(questions, |reader| {
            let before = asked.len();
            while !reader.0.is_empty() {
                let (first, [a, b, c, d, top]) = (reader.word()?, reader.array()?);
                asked.push(Fingerprint(first, u64::from_le_bytes([a, b, c, d, 0, 0, 0, top])));
            }
            Ok(asked.len() - before)
        })?;
        let answers = answer(&mut self.seen, &asked)?;
        let mut rest = &answers[..];
        let byte = |flags: &[bool]| flags.iter().rfold(0, |byte, &flag| byte << 1 | u8::from(flag));
        let replies = lengths
            .iter()
            .map(|&length| rest.split_off(..length).unwrap_or(&[]).chunks(8).map(byte).collect())
            .collect();
        let mut replies = self.exchange(replies, |reader| Ok((reader.0.to_vec(), 0)))?;
        let mut flag = |fingerprint| {
            let (bits, at) = &mut replies[owner(fingerprint)];
            *at += 1;
            bits.get((*at - 1) / 8).map(|byte| byte >> ((*at - 1) % 8) & 1 == 1)
        };
        let flags = fingerprints.iter().map(&mut flag).collect::<Option<_>>();
        flags.ok_or_else(|| self.heavy().shelf.fail(Mishap::Lost("a process has answered for too few states".into())))
    }

    pub(super) fn conclude_together(
        &mut self,
        model: &M,
        mut harvests: Vec<Harvest<M>>,
        checked: Vec<Checked<M>>,
        share: Share,
    ) -> Flow<M> {
        let (mut own, mut fault, mut found, mut words) = (Finding::default(), None, Vec::new(), Vec::new());
        let end = |kind, link: Link| Some(End { kind, rank: share.rank + u64::from(link.parent - share.first), link });
        for (checked, harvest) in checked.into_iter().zip(&harvests) {
            found.extend(checked.states.iter().filter(|state| !state.cut).copied());
            own.cut += checked.states.iter().filter(|state| state.cut).count() as u64;
            words.extend_from_slice(&checked.words);
            let last = checked.states.last().filter(|_| checked.fault.is_some());
            own.generated += last.map_or(harvest.generated, |state| state.generated);
            (own.end, fault) = (last.and_then(|state| end(IN_SUCCESSOR, state.link)), checked.fault);
        }
        own.new = found.len() as u64;
        match harvests.last_mut().and_then(|harvest| harvest.ending.take()).filter(|_| own.end.is_none()) {
            Some(Ending::Deadlock { parent }) => own.end = end(DEADLOCK, Link { parent, choice: 0 }),
            Some(Ending::Fault { fault: found, parent }) => {
                (own.end, fault) = (end(IN_PARENT, Link { parent, choice: 0 }), Some(found))
            }
            None => {}
        }
        let End { kind, rank, link } = own.end.unwrap_or(End { kind: 0, rank: 0, link: Link { parent: 0, choice: 0 } });
        let all = stopped(self.gather([
            own.new,
            own.cut,
            own.generated,
            kind,
            rank,
            link.parent.into(),
            link.choice.into(),
        ]))?;

        let (index, mut place) = (self.cluster().index(), 0);
        for (process, [new, cut, generated, kind, rank, parent, choice]) in all.into_iter().enumerate() {
            if process == index {
                place = self.counts.distinct - self.level_end;
                found.iter().for_each(|state| self.credit(state));
            }
            let counts = &mut self.counts;
            (counts.distinct, counts.queued) = (counts.distinct + new, counts.queued + new);
            (counts.cut, counts.generated) = (counts.cut + cut, counts.generated + generated);
            counts.depth = if new > 0 { self.level + 1 } else { counts.depth };
            if kind != 0 {
                counts.queued = counts.distinct.saturating_sub(rank + 1);
                stopped(self.pool_tallies(model))?;
                let mut path = stopped(self.trace_back(process, parent as u32))?;
                path.0.extend((kind == IN_SUCCESSOR).then_some(choice as u32));
                return Break(self.ending(model, process, kind, path, fault.filter(|_| process == index)));
            }
        }
        stopped(self.deal(model, place, &found.iter().map(|state| state.link).collect::<Vec<_>>(), &words))
    }

    /// Sends new states, of which the first is at `place` in the next level, to those who will hold them.
    fn deal(&mut self, model: &M, mut place: u64, mut links: &[Link], mut words: &[M::Word]) -> Result<(), Stop> {
        let (mut parcels, mut lists) = (Vec::new(), Vec::new());
        while !links.is_empty() {
            let (holder, room) = self.cluster().holder(place);
            let count = links.len().min(room).min(self.heavy().portions.chunk);
            parcels.push((holder, links.split_off(..count).unwrap_or(&[])));
            lists.push(words.split_off(..count * model.width()).unwrap_or(&[]));
            place += count as u64;
        }
        let mut messages = vec![Vec::new(); self.heavy().usage.processes];
        for ((holder, links), chunk) in parcels.into_iter().zip(self.pack(model, &lists)) {
            links::pack(links, &mut messages[holder]);
            messages[holder].bytes(&chunk);
        }
        let received = self.exchange(messages, |reader| {
            let mut parcels = Vec::new();
            while !reader.0.is_empty() {
                parcels.push((links::unpack(reader)?, reader.bytes()?.to_vec()));
            }
            Ok(parcels)
        })?;
        let shelf = self.heavy().shelf.clone();
        for (sender, (links, chunk)) in
            received.into_iter().enumerate().flat_map(|(from, all)| all.into_iter().map(move |it| (from, it)))
        {
            let cluster = self.cluster();
            if cluster.origins.last().is_none_or(|last| last.1 != sender) {
                cluster.origins.push((cluster.held, sender));
            }
            cluster.held += links.len() as u64;
            if cluster.held > u64::from(FRESH) {
                return Err(Stop::States);
            }
            links.into_iter().try_for_each(|link| self.links.push(link))?;
            self.shelved().queue.push(&shelf, &chunk)?;
        }
        Ok(())
    }

    /// The path to the state that has this number in this process. Each holder on the way tells all of one link.
    fn trace_back(&mut self, mut holder: usize, mut number: u32) -> Result<Path, Stop> {
        let mut choices = Vec::new();
        while number != NO_PARENT {
            let mut told = [0; 3];
            if holder == self.cluster().index() {
                let (link, origins) = (self.link(number)?, &self.cluster().origins);
                let origin =
                    origins[..origins.partition_point(|it| it.0 <= u64::from(number))].last().map_or(0, |it| it.1);
                told = [link.choice.into(), link.parent.into(), origin as u64];
            }
            let [choice, parent, origin] = self.gather(told)?.get(holder).copied().unwrap_or([0, NO_PARENT.into(), 0]);
            choices.push(choice as u32);
            (holder, number) = (origin as usize, parent as u32);
        }
        choices.reverse();
        Ok(Path(choices))
    }

    /// A fault cannot travel, so each process but its finder meets it again at the end of the path.
    fn ending(
        &mut self,
        model: &M,
        finder: usize,
        kind: u64,
        path: Path,
        fault: Option<M::Fault>,
    ) -> Outcome<M::Fault> {
        let again = || {
            let mut worker = model.replayer();
            let state = path.replay(model, &mut worker)?.pop()?;
            model.locate(&mut worker, path.0.len() as u64, &self.counts);
            let outcome = match kind {
                IN_SUCCESSOR => {
                    model.admits(&mut worker, &state).and_then(|_| model.check(&mut worker, &state, Some(Changes::ALL)))
                }
                _ => model.expand(&mut worker, &state, &mut Successors::default()),
            };
            outcome.err()
        };
        match if kind == DEADLOCK { None } else { fault.or_else(again) } {
            Some(fault) => Outcome::Failed(fault, path),
            None if kind == DEADLOCK => Outcome::Deadlock(path),
            None => Outcome::Stopped(self.heavy().shelf.fail(Mishap::Lost(format!("process {finder} has stopped")))),
        }
    }

    /// At the end, each process gets what all have counted.
    pub(super) fn pool_tallies(&mut self, model: &M) -> Result<(), Stop> {
        let (mut message, processes) = (Vec::new(), self.heavy().usage.processes);
        message.numbers(&self.tallies(model));
        message.numbers(&self.discoveries);
        let all = self.exchange(vec![message; processes], |reader| Ok([reader.numbers()?, reader.numbers()?]))?;
        let [tallies, discoveries] = [0, 1].map(|part| {
            let longest = all.iter().map(|lists| lists[part].len()).max().unwrap_or(0);
            (0..longest).map(|at| all.iter().filter_map(|lists| lists[part].get(at)).sum()).collect::<Vec<u64>>()
        });
        self.set_tallies(model, &tallies);
        self.discoveries = discoveries;
        Ok(())
    }
}
