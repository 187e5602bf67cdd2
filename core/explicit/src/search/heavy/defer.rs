//! Batches whose candidates may or may not be on disk. They wait in a file, and are then finished in their order.

use alloc::vec::Vec;
use core::mem::take;
use core::ops::ControlFlow::Continue;
use core::ops::Range;

use ravel_base::Stop;

use super::super::{Flow, Search, Share, fingerprints};
use super::Packer;
use crate::disk::bytes::{Garbled, Put, Reader};
use crate::disk::tape::Tape;
use crate::expand::{Candidate, Ending, Harvest};
use crate::model::append;
use crate::outcome::stopped;
use crate::path::Link;
use crate::record::Steps;
use crate::{Changes, Fingerprint, Model, team};

pub(super) struct Spool<M: Model> {
    tape: Option<Tape>,
    /// Each with its frames, one for each task.
    batches: Vec<(Share, Range<u64>)>,
    /// That of the last batch.
    ending: Option<Ending<M::Fault>>,
}

impl<M: Model> Default for Spool<M> {
    fn default() -> Self {
        Spool { tape: None, batches: Vec::new(), ending: None }
    }
}

impl<M: Model> Spool<M> {
    pub fn file(&self) -> Option<&str> {
        self.tape.as_ref().map(|tape| &*tape.name)
    }

    pub fn has_ending(&self) -> bool {
        self.ending.is_some()
    }
}

impl<M: Model<Word: 'static>> Search<M> {
    /// Keeps the candidates that are `new` to the table.
    pub(super) fn defer(
        &mut self,
        model: &M,
        mut harvests: Vec<Harvest<M>>,
        mut new: &[bool],
        share: Share,
    ) -> Result<(), Stop> {
        let ending = harvests.last_mut().and_then(|harvest| harvest.ending.take());
        let parts: Vec<_> =
            harvests.iter().map(|it| (&it.candidates, &it.fingerprints, &it.words, &it.steps, it.generated)).collect();
        let flags: Vec<_> =
            harvests.iter().map(|harvest| new.split_off(..harvest.candidates.len()).unwrap_or(&[])).collect();
        let pack = self.heavy().packer.pack;
        let frames = team::share(&mut self.hands, parts.len(), |_, task| {
            let ((candidates, fingerprints, words, steps, generated), new) = (parts[task], flags[task]);
            let (mut out, mut states) = (Vec::new(), Vec::new());
            out.number(generated);
            out.number(new.iter().filter(|&&new| new).count() as u64);
            for (at, state) in words.chunks_exact(model.width()).enumerate().filter(|&(at, _)| new[at]) {
                write_candidate(&candidates[at], share.first, &mut out);
                write_fingerprint(fingerprints[at], &mut out);
                append(&mut states, state);
            }
            write_steps(steps, &mut out);
            pack(model, &states, &mut out);
            Continue(out)
        });
        let heavy = self.heavy();
        let tape = match &mut heavy.spool.tape {
            Some(tape) => tape,
            none => none.insert(Tape::create(&heavy.shelf, "spool")?),
        };
        let start = tape.size();
        frames.iter().try_for_each(|frame| tape.push(frame).map(drop))?;
        heavy.spool.batches.push((share, start..tape.size()));
        heavy.spool.ending = ending;
        Ok(())
    }

    /// Finishes the batches that have been deferred.
    pub(super) fn catch_up(&mut self, model: &M) -> Flow<M> {
        let Spool { tape: Some(mut tape), batches, mut ending } = take(&mut self.heavy().spool) else {
            return Continue(());
        };
        stopped(tape.flush())?;
        let doubtful = stopped(self.seen.resolve(self.hands.len()))?;
        let doubtful = stopped(self.any(doubtful))?;
        for (number, (share, frames)) in batches.iter().cloned().enumerate() {
            stopped(self.meter.poll())?;
            self.compact(model, false)?;
            let mut harvests = stopped(self.recall(model, &tape, frames, share))?;
            if let Some(last) = harvests.last_mut().filter(|_| number + 1 == batches.len()) {
                last.ending = ending.take();
            }
            let all = fingerprints(&harvests);
            let new = if doubtful {
                stopped(self.ask_owners(&all, |seen, all| Ok(seen.are_fresh(all))))?
            } else {
                [true].repeat(all.len())
            };
            self.complete(model, harvests, &new, share)?;
            stopped(self.put_away(model, false))?;
        }
        drop(tape);
        stopped(self.sweep())
    }

    fn recall(&mut self, model: &M, tape: &Tape, range: Range<u64>, share: Share) -> Result<Vec<Harvest<M>>, Stop> {
        let mut frames = Vec::new();
        if !range.is_empty() {
            tape.frames(range, &mut Vec::new(), |frame| {
                frames.push(frame.to_vec());
                Ok(())
            })?;
        }
        let Packer { unpack, .. } = self.heavy().packer;
        let harvests = team::share(&mut self.hands, frames.len(), |hand, task| {
            let mut reader = Reader(&frames[task]);
            let read = read_harvest::<M>(&mut reader, share.first).map(|mut harvest| {
                unpack(model, &mut hand.worker, reader.0, &mut harvest.words).map(|outcome| outcome.map(|()| harvest))
            });
            Continue(
                read.unwrap_or(Ok(Err(Garbled))).and_then(|it| it.map_err(|Garbled| tape.shelf.garbled(&tape.name))),
            )
        });
        harvests.into_iter().collect()
    }
}

fn write_candidate(candidate: &Candidate, first: u32, out: &mut Vec<u8>) {
    out.number((candidate.link.parent - first).into());
    out.number(candidate.link.choice.into());
    out.number(u64::from(candidate.action) << 1 | u64::from(candidate.cut));
    out.number(candidate.changes.0.into());
    out.number(candidate.generated);
}

fn write_fingerprint(fingerprint: Fingerprint, out: &mut Vec<u8>) {
    out.word(fingerprint.0);
    out.word(fingerprint.1);
}

fn write_steps(steps: &Steps, out: &mut Vec<u8>) {
    out.number(steps.targets.len() as u64);
    steps.targets.iter().for_each(|&target| write_fingerprint(target, out));
    out.numbers(&steps.labels);
    out.numbers(&steps.ends.iter().map(|&end| end as u64).collect::<Vec<_>>());
}

/// All but its states.
fn read_harvest<M: Model>(reader: &mut Reader, first: u32) -> Result<Harvest<M>, Garbled> {
    let fingerprint = |reader: &mut Reader| Ok(Fingerprint(reader.word()?, reader.word()?));
    let mut harvest = Harvest { generated: reader.number()?, ..Harvest::default() };
    for _ in 0..reader.count()? {
        let link = Link { parent: first + reader.small::<u32>()?, choice: reader.small()? };
        let (both, changes, generated) = (reader.number()?, Changes(reader.small()?), reader.number()?);
        harvest.candidates.push(Candidate { link, cut: both & 1 == 1, action: (both >> 1) as u32, changes, generated });
        harvest.fingerprints.push(fingerprint(reader)?);
    }
    harvest.steps =
        Steps { targets: reader.list(fingerprint)?, labels: reader.numbers()?, ends: reader.list(Reader::small)? };
    Ok(harvest)
}
