//! Petri nets, through the API that the shells use.

#![cfg(feature = "petri")]

mod examinations;
mod game;
mod verdicts;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Diagnostic, NetPosition, Report};
use ravel_api::{Check, MemoryHost};

const LOCKS: &str = include_str!("../../../../native/tests/nets/locks/model.pnml");
const TANK: &str = include_str!("../../../../native/tests/nets/tank/model.pnml");
const PAINT: &str = include_str!("../../../../native/tests/nets/paint.pnml");

const PATH: &str = "nets/model.pnml";

fn request() -> CheckRequest {
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = (PATH.into(), Some(1));
    request
}

fn host(net: &str) -> Arc<MemoryHost> {
    Arc::new(MemoryHost::new(&[(PATH, net)]))
}

fn check_with(net: &str, adjust: impl FnOnce(&mut CheckRequest)) -> Report {
    let mut request = request();
    adjust(&mut request);
    Check::new(request, host(net)).finish()
}

fn check(net: &str, formula: Option<&str>) -> Report {
    check_with(net, |request| request.formula = formula.map(String::from))
}

fn position(net: &str, firings: &[u32]) -> Result<NetPosition, Box<Report>> {
    ravel_api::net_position(&request(), firings, host(net))
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| &*diagnostic.code).collect()
}

/// A plain net with these elements, on one line.
fn pnml(elements: &str) -> String {
    let kind = "http://www.pnml.org/version-2009/grammar/ptnet";
    format!(r#"<pnml><net id="net" type="{kind}"><page id="page">{elements}</page></net></pnml>"#)
}

fn place(id: &str, tokens: u64) -> String {
    format!(r#"<place id="{id}"><initialMarking><text>{tokens}</text></initialMarking></place>"#)
}

/// A transition that moves one token.
fn step(id: &str, from: &str, to: &str) -> String {
    let arc =
        |source: &str, target: &str| format!(r#"<arc id="{source}-{target}" source="{source}" target="{target}"/>"#);
    format!(r#"<transition id="{id}"/>{}{}"#, arc(from, id), arc(id, to))
}
