//! The WebAssembly module that has everything, hardware, proofs and explanations too. The package loads it when needed.

#![cfg(target_arch = "wasm32")]

mod authoring;

use ravel_api::report::{Report, Verdict, VerifyRequest};
use ravel_api::{Certified, Certify, Check, Induct, Prove};
use ravel_wasm::{begin, complete, finish};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../../src/worker/host.ts")]
extern "C" {
    /// Sends these bytes along with what `finish` is given next.
    fn enclose(bytes: &[u8]);
}

/// The twin of `WithFile` in `npm/src/protocol.ts`.
#[derive(Serialize)]
struct WithFile {
    report: Report,
    /// Why there is no file, if the report does not say.
    failure: Option<String>,
}

/// Finishes with a report, and any certificate.
#[wasm_bindgen]
pub async fn certify(request: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let mut certify = Certify::new(request, host.clone());
    let Certified { report, file } = complete(&mut certify, Certify::run, Certify::progress, &host).await?;
    finish_with(report, file.map(Ok))
}

/// Finishes with a report, and any certificate.
#[wasm_bindgen]
pub async fn prove(request: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let mut prove = Prove::new(request, host.clone());
    let Certified { report, file } = complete(&mut prove, Prove::run, Prove::progress, &host).await?;
    finish_with(report, file.map(Ok))
}

/// Finishes with the table of obligations.
#[wasm_bindgen]
pub async fn induct(request: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let mut induct = Induct::new(request, host.clone());
    finish(&serde_json::to_string(&complete(&mut induct, Induct::run, Induct::progress, &host).await?)?);
    Ok(())
}

/// Finishes with the types and the domains.
#[wasm_bindgen]
pub fn typecheck(request: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    finish(&serde_json::to_string(&ravel_api::typecheck(&request, host))?);
    Ok(())
}

/// Finishes with a report, and the witness circuit of a design that is safe.
#[wasm_bindgen]
pub async fn circuit(request: JsValue, binary: bool, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let mut check = Check::new(request, host.clone());
    check.keep_invariants();
    let report = complete(&mut check, Check::run, Check::progress, &host).await?;
    let file = (report.verdict == Verdict::Holds).then(|| check.witness_circuit(binary));
    finish_with(report, file)
}

/// Finishes with a verification. Only the limits of `limits` count.
#[wasm_bindgen]
pub fn verify(limits: JsValue, certificate: &[u8], against: Vec<String>, stack_bytes: usize) -> Result<(), JsError> {
    let (limits, host) = begin(limits, stack_bytes)?;
    let mut request = VerifyRequest::default();
    (request.workers, request.timeout, request.memory) = (limits.workers, limits.timeout, limits.memory);
    request.against = against;
    finish(&serde_json::to_string(&ravel_api::verify(certificate, &request, host))?);
    Ok(())
}

fn finish_with(report: Report, file: Option<Result<Vec<u8>, String>>) -> Result<(), JsError> {
    let failure = file.and_then(|file| file.map(|bytes| enclose(&bytes)).err());
    finish(&serde_json::to_string(&WithFile { report, failure })?);
    Ok(())
}
