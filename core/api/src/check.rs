//! One type for every check. The file's extension picks the front end.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;

use ravel_base::{Budget, Host, Step};
use ravel_report::{CheckRequest, DesignFormat, Export, Progress, Report, is_net};

/// One check. Call [`Check::run`] until it is done.
pub struct Check(pub(crate) Front);

pub(crate) enum Front {
    #[cfg(feature = "tla")]
    Tla(Box<crate::tla::Check>),
    #[cfg(feature = "hardware")]
    Design(Box<crate::hardware::Check>),
    #[cfg(feature = "petri")]
    Net(Box<crate::petri::Check>),
    Refused(Box<Report>),
}

impl Check {
    /// Reads the files, on the calling thread.
    pub fn new(request: CheckRequest, host: Arc<dyn Host>) -> Check {
        if let Some(report) = misplaced_option(&request).or_else(|| symbolic_option(&request)) {
            return Check(Front::Refused(Box::new(report)));
        }
        Check(match DesignFormat::of(&request.spec) {
            #[cfg(feature = "petri")]
            None if is_net(&request.spec) => Front::Net(Box::new(crate::petri::Check::new(request, host))),
            #[cfg(not(feature = "petri"))]
            None if is_net(&request.spec) => lacking(&request, "Petri nets"),
            #[cfg(feature = "tla")]
            None => Front::Tla(Box::new(crate::tla::Check::new(request, host))),
            #[cfg(not(feature = "tla"))]
            None => lacking(&request, "TLA+ specs"),
            #[cfg(feature = "hardware")]
            Some(_) => Front::Design(Box::new(crate::hardware::Check::new(request, host))),
            #[cfg(not(feature = "hardware"))]
            Some(_) => lacking(&request, "hardware designs"),
        })
    }

    /// Works for about as long as the budget says. With several workers, it runs on the current rayon pool.
    pub fn run(&mut self, budget: Budget) -> Step<Report> {
        match &mut self.0 {
            #[cfg(feature = "tla")]
            Front::Tla(check) => check.run(budget),
            #[cfg(feature = "hardware")]
            Front::Design(check) => check.run(budget),
            #[cfg(feature = "petri")]
            Front::Net(check) => check.run(budget),
            Front::Refused(report) => Step::Done(Report::clone(report)),
        }
    }

    /// Runs to the end.
    pub fn finish(&mut self) -> Report {
        loop {
            if let Step::Done(report) = self.run(Budget { seconds: f64::INFINITY }) {
                return report;
            }
        }
    }

    /// The counts so far.
    pub fn progress(&self) -> Progress {
        match &self.0 {
            #[cfg(feature = "tla")]
            Front::Tla(check) => check.progress(),
            #[cfg(feature = "hardware")]
            Front::Design(check) => check.progress(),
            #[cfg(feature = "petri")]
            Front::Net(check) => check.progress(),
            Front::Refused(_) => Progress::default(),
        }
    }
}

#[cfg(feature = "disk")]
#[doc(hidden)]
impl Check {
    /// As [`Check::new`]. The search of a TLA+ spec uses the storage, and any other check ignores it.
    pub fn with_storage(request: CheckRequest, host: Arc<dyn Host>, storage: crate::storage::Storage) -> Check {
        let is_spec = DesignFormat::of(&request.spec).is_none() && !is_net(&request.spec);
        match is_spec && misplaced_option(&request).or_else(|| symbolic_option(&request)).is_none() {
            true => Check(Front::Tla(Box::new(crate::tla::Check::with_storage(request, host, storage)))),
            false => Check::new(request, host),
        }
    }

    /// Asks for a checkpoint, which the next `run` begins with. Only a check whose progress has `storage` can grant it.
    pub fn wish(&mut self, wish: crate::storage::Wish) {
        if let Front::Tla(check) = &mut self.0 {
            check.wish(wish);
        }
    }
}

#[cfg(feature = "hardware")]
impl Check {
    /// Makes the check of a design look only for proofs that are invariants. Call it before the first `run`.
    pub fn keep_invariants(&mut self) {
        if let Front::Design(check) = &mut self.0 {
            check.keep_invariants();
        }
    }

    /// After [`Check::keep_invariants`] and the verdict `holds`: an AIGER file for certifaiger, or why there is none.
    pub fn witness_circuit(&self, binary: bool) -> Result<alloc::vec::Vec<u8>, alloc::string::String> {
        match &self.0 {
            Front::Design(check) => check.witness_circuit(binary),
            _ => Err("no design was checked".into()),
        }
    }
}

#[cfg(not(all(feature = "tla", feature = "hardware", feature = "petri")))]
fn lacking(request: &CheckRequest, what: &str) -> Front {
    let message = format!("cannot check {}: this build of Ravel has no support for {what}", request.spec);
    let hint = "use the native ravel binary, built with its default features".into();
    Front::Refused(Box::new(Report::error("unsupported-language", message, Some(hint))))
}

/// An option that is set, and that only an explicit search has.
#[cfg(feature = "certificates")]
pub fn search_option(request: &CheckRequest) -> Option<&'static str> {
    let options = [
        ("simulate", request.simulation.is_some()),
        ("--continue", request.keep_going),
        ("--max-states", request.max_states.is_some()),
        ("--coverage", request.coverage),
        ("--reduce", request.reduce),
        ("--unsound-symmetry", request.unsound_symmetry),
    ];
    options.into_iter().find(|option| option.1).map(|option| option.0)
}

fn symbolic_option(request: &CheckRequest) -> Option<Report> {
    let options =
        [("--depth", request.depth.is_some(), "prove"), ("--invariant", request.invariant.is_some(), "induct")];
    let (name, _, command) = options.into_iter().find(|option| option.1)?;
    let hint = format!("it is for `ravel {command}`, on a TLA+ spec");
    Some(Report::error("usage", format!("`{name}` does not apply to this check"), Some(hint)))
}

/// An option that would be ignored is refused, or the verdict might not mean what the caller thinks.
pub fn misplaced_option(request: &CheckRequest) -> Option<Report> {
    let for_specs = [
        ("simulate", request.simulation.is_some()),
        ("--config", request.config.is_some()),
        ("--constant", !request.constants.is_empty()),
        ("--library", !request.library.is_empty()),
        ("--no-deadlock", request.no_deadlock),
        ("--translate", request.translate),
        ("--seed", request.seed != 0),
        ("--allow-write", request.allow_write),
        ("--allow-exec", request.allow_exec),
        ("--max-states", request.max_states.is_some()),
        ("--coverage", request.coverage),
        ("--reduce", request.reduce),
        ("--unsound-symmetry", request.unsound_symmetry),
    ];
    let for_designs = [
        ("--property", request.property.is_some()),
        ("--solver", request.solver.is_some()),
        ("--trace-format vcd", request.export == Some(Export::Vcd)),
        ("--trace-format witness", request.export == Some(Export::Witness)),
    ];
    let (for_nets, for_several) = ([("--formula", request.formula.is_some())], [("--continue", request.keep_going)]);
    let (specs, designs) = ((&for_specs[..], "TLA+ specs"), (&for_designs[..], ".aag, .aig and .btor2 files"));
    let (nets, several) = ((&for_nets[..], ".pnml files"), (&for_several[..], "TLA+ specs and designs"));
    let (subject, foreign) = match DesignFormat::of(&request.spec) {
        Some(_) => ("a design", &[specs, nets][..]),
        None if is_net(&request.spec) => ("a net", &[specs, designs, several][..]),
        None => ("a TLA+ spec", &[designs, nets][..]),
    };
    let (name, others) =
        foreign.iter().find_map(|(options, others)| Some((options.iter().find(|it| it.1)?.0, others)))?;
    Some(Report::error("usage", format!("`{name}` does not apply to {subject}"), Some(format!("it is for {others}"))))
}
