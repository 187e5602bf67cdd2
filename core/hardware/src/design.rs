//! A design in either format, and all that can be done with one.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, decode};
use ravel_circuit::{Invariant, Witness};

use crate::aiger::{self, Aiger};
use crate::btor2::{self, Btor2, Frame};
use crate::text::{is_binary, without_mark};
use crate::trace::Recorder;
use crate::{EncodeError, Encoding, MAX_FILE_BYTES, Place, Precision, ReadError, ReplayError, Trace, encode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Aiger,
    Btor2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    Bad,
    Justice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub kind: PropertyKind,
    /// Its position among the properties of its kind.
    pub index: usize,
    /// Its symbol, or else its label.
    pub name: String,
}

impl Property {
    /// What a witness calls it, such as `b0` or `j2`.
    pub fn label(&self) -> String {
        format!("{}{}", if self.kind == PropertyKind::Bad { 'b' } else { 'j' }, self.index)
    }
}

/// The choices that make one run of a design: its inputs, and the states that are free.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run(pub(crate) Choices);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Choices {
    Aiger(Witness),
    Btor2(Vec<Frame>),
}

/// How a run violates a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replay {
    /// How many steps it takes, with the first one that is bad. A lasso takes all of its steps.
    pub steps: usize,
    /// For a lasso, the step whose state follows the last one.
    pub loop_start: Option<usize>,
}

impl Replay {
    /// Judges a run of `steps` steps whose next state first occurred at `start`. `last_true` has, for each condition
    /// that must recur, the last step in which it was true.
    pub(crate) fn lasso(
        steps: usize,
        start: Option<usize>,
        last_true: &[Option<usize>],
    ) -> Result<Replay, ReplayError> {
        if start.is_none() {
            Err(ReplayError::Refused("the state after the last step has not occurred before".into()))
        } else if last_true.iter().any(|&last| last < start) {
            Err(ReplayError::Refused("a justice or fairness condition is never true in the loop".into()))
        } else {
            Ok(Replay { steps, loop_start: start })
        }
    }
}

#[derive(Debug)]
enum Model {
    Aiger(Aiger),
    Btor2(Btor2),
}

/// Wherever a method takes a `property`, that is a position in [`Design::properties`].
#[derive(Debug)]
pub struct Design {
    model: Model,
    properties: Vec<Property>,
}

/// Among line feeds, other tools take a lone CR for part of a comment, so it must not bring the rest of one to life.
fn lines(text: String) -> String {
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

impl Design {
    /// Reads AIGER if the name or the first bytes say so, and otherwise BTOR2.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Design, ReadError> {
        if bytes.len() > MAX_FILE_BYTES {
            let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Place::Byte(MAX_FILE_BYTES).error("design-too-large", message));
        }
        let cleaned = (!is_binary(bytes)).then(|| lines(decode(bytes)));
        let bytes = cleaned.as_ref().map_or(bytes, |text| text.as_bytes());
        let extension = name.rsplit('.').next().unwrap_or_default();
        let is_aiger =
            |tag: &str| extension.eq_ignore_ascii_case(tag) || without_mark(bytes).starts_with(tag.as_bytes());
        let (model, properties) = if is_aiger("aag") || is_aiger("aig") {
            let aiger = aiger::read(bytes)?;
            let properties = list(aiger.bad.iter().map(|bad| &bad.name), aiger.justice.iter().map(|set| &set.name));
            (Model::Aiger(aiger), properties)
        } else {
            let btor2 = btor2::read(bytes)?;
            let properties = list(btor2.bad.iter().map(|bad| &bad.name), btor2.justice.iter().map(|set| &set.name));
            (Model::Btor2(btor2), properties)
        };
        Ok(Design { model, properties })
    }

    pub fn format(&self) -> Format {
        match self.model {
            Model::Aiger(_) => Format::Aiger,
            Model::Btor2(_) => Format::Btor2,
        }
    }

    /// The bad properties in order, then the justice properties. There may be none.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    /// How many constraints a run has to keep.
    pub fn constraints(&self) -> usize {
        match &self.model {
            Model::Aiger(aiger) => aiger.constraints.len(),
            Model::Btor2(btor2) => btor2.constraints.len(),
        }
    }

    /// How many bits all array states and inputs have together, or `u64::MAX` if that is less. 0 without arrays.
    pub fn array_bits(&self) -> u64 {
        match &self.model {
            Model::Aiger(_) => 0,
            Model::Btor2(btor2) => btor2.array_bits(),
        }
    }

    /// The same design and precision always give the same encoding, literal for literal.
    pub fn encode(&self, precision: Precision, meter: &Arc<Meter>) -> Result<Encoding, EncodeError> {
        match &self.model {
            Model::Aiger(aiger) => encode::aiger(aiger, meter),
            Model::Btor2(btor2) => encode::btor2(btor2, precision, meter),
        }
    }

    /// Confirms by simulation that `run` violates the property.
    pub fn replay(&self, run: &Run, property: usize, meter: &Arc<Meter>) -> Result<Replay, ReplayError> {
        self.simulate(run, property, meter, None)
    }

    /// [`Design::replay`], which also notes the value of each signal in each step.
    pub fn trace(&self, run: &Run, property: usize, meter: &Arc<Meter>) -> Result<Trace, ReplayError> {
        let mut recorder = Recorder::new(meter);
        let replay = self.simulate(run, property, meter, Some(&mut recorder))?;
        Ok(recorder.finish(replay))
    }

    fn simulate(
        &self,
        run: &Run,
        property: usize,
        meter: &Arc<Meter>,
        recorder: Option<&mut Recorder>,
    ) -> Result<Replay, ReplayError> {
        let refuse = |reason: &str| ReplayError::Refused(reason.into());
        let property = self.properties.get(property).ok_or_else(|| refuse("the design has no such property"))?;
        match (&self.model, &run.0) {
            (Model::Aiger(aiger), Choices::Aiger(run)) => aiger::replay(aiger, run, property, meter, recorder),
            (Model::Btor2(btor2), Choices::Btor2(run)) => btor2::replay(btor2, run, property, meter, recorder),
            _ => Err(refuse("the run is of a design in another format")),
        }
    }

    /// The run in the competition's witness format. It must be a run of this design, for one of its properties.
    pub fn write_witness(&self, run: &Run, property: usize) -> String {
        let label = self.properties[property].label();
        match &run.0 {
            Choices::Aiger(run) => aiger::write_witness(run, &label),
            Choices::Btor2(run) => btor2::write_witness(run, &label),
        }
    }

    /// The property that a witness names first, and its run. Only [`Design::replay`] says whether it is right.
    pub fn read_witness(&self, text: &[u8]) -> Result<(usize, Run), ReadError> {
        match &self.model {
            Model::Aiger(aiger) => aiger::read_witness(aiger, &self.properties, text)
                .map(|(property, run)| (property, Run(Choices::Aiger(run)))),
            Model::Btor2(btor2) => btor2::read_witness(btor2, &self.properties, text)
                .map(|(property, run)| (property, Run(Choices::Btor2(run)))),
        }
    }

    /// The witness circuit that certifaiger checks, as binary or ASCII AIGER.
    ///
    /// It claims that no bad property can be violated, so `invariants` needs one for each, over the exact encoding.
    /// `None` if the design is not AIGER, or an invariant has a leaf that the encoding lacks.
    pub fn witness_circuit(
        &self,
        invariants: &[Invariant],
        binary: bool,
        meter: &Arc<Meter>,
    ) -> Result<Option<Vec<u8>>, EncodeError> {
        let Model::Aiger(aiger) = &self.model else { return Ok(None) };
        Ok(aiger::witness_circuit(encode::aiger(aiger, meter)?, invariants, binary))
    }
}

/// Something in a design, with its symbol.
#[derive(Clone, Debug)]
pub(crate) struct Named<T> {
    pub item: T,
    pub name: Option<String>,
}

fn list<'a>(
    bad: impl Iterator<Item = &'a Option<String>>,
    justice: impl Iterator<Item = &'a Option<String>>,
) -> Vec<Property> {
    let property = |kind, (index, name): (usize, &Option<String>)| {
        let property = Property { kind, index, name: String::new() };
        Property { name: name.clone().unwrap_or_else(|| property.label()), ..property }
    };
    let bad = bad.enumerate().map(|entry| property(PropertyKind::Bad, entry));
    bad.chain(justice.enumerate().map(|entry| property(PropertyKind::Justice, entry))).collect()
}
