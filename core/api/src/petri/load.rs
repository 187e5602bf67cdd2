//! Reading a net and its formulas. An `Err` is the report that says why they cannot be used.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Meter, Severity, Sources, Unread};
use ravel_petri_net::{Failure, Model, Property, Query, parse_formula, read_net, read_properties};
use ravel_report::places;
use ravel_report::{CheckRequest, LONGEST_LINE, Location, NetSize, Phase, Report, Stats, is_net};

use crate::spending::reason;

type Loaded<T> = Result<T, Box<Report>>;

pub fn net(request: &CheckRequest, meter: &Arc<Meter>) -> Loaded<Model> {
    if !is_net(&request.spec) {
        return Err(Box::new(Report::error("usage", format!("{} must end in .pnml", request.spec), None)));
    } else if let Some(report) = crate::check::misplaced_option(request) {
        return Err(Box::new(report));
    }
    let bytes = read(&request.spec, meter)?;
    parse(&request.spec, bytes, request, meter, |sources, file| read_net(sources, file, meter))
}

pub fn formula(text: &str, model: &Model, request: &CheckRequest, meter: &Meter) -> Loaded<Query> {
    parse("formula", text.into(), request, meter, |sources, file| parse_formula(sources, file, model))
}

pub fn properties(
    path: &str,
    linear: bool,
    model: &Model,
    request: &CheckRequest,
    meter: &Meter,
) -> Loaded<Vec<Property>> {
    parse(path, read(path, meter)?, request, meter, |sources, file| read_properties(sources, file, model, linear))
}

pub fn size(model: &Model) -> NetSize {
    NetSize {
        places: model.places.len() as u32,
        transitions: model.transitions.len() as u32,
        coloured: model.coloured,
        unfolded_places: model.net.places() as u32,
        unfolded_transitions: model.net.transitions.len() as u32,
    }
}

fn read(path: &str, meter: &Meter) -> Loaded<Vec<u8>> {
    Unread::check(meter.host().read(path), path, crate::most_bytes(path)).map_err(|unread| {
        let mut report = Report::error(unread.code, unread.message, None);
        report.diagnostics[0].phase = Phase::Syntax;
        Box::new(report)
    })
}

fn parse<T>(
    path: &str,
    bytes: Vec<u8>,
    request: &CheckRequest,
    meter: &Meter,
    parser: impl FnOnce(&Sources, FileId) -> Result<T, Failure>,
) -> Loaded<T> {
    let mut sources = Sources::default();
    let file = sources.add(path, &bytes);
    drop(bytes);
    let unknown = |why: String| Report::unknown(why, Stats { seconds: meter.seconds(), ..Stats::default() });
    let (report, diagnostic) = match parser(&sources, file) {
        Ok(parsed) => return Ok(parsed),
        Err(Failure::Stopped(stop)) => return Err(Box::new(unknown(reason(stop, request)))),
        Err(Failure::Invalid(error)) => (Report::error("", "", None), *error),
        Err(Failure::TooLarge(error)) => {
            (unknown(error.message.clone()), Diagnostic { severity: Severity::Warning, ..*error })
        }
    };
    let mut diagnostic = places::diagnostic(&sources, diagnostic);
    if let Some(Location { column, .. }) = diagnostic.location.as_ref().filter(|at| at.column as usize > LONGEST_LINE) {
        diagnostic.message += &format!(" (at column {column})");
    }
    Err(Box::new(Report { diagnostics: Vec::from([diagnostic]), ..report }))
}
