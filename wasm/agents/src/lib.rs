//! The WebAssembly module for guards and coordination protocols. It has no threads, and loads when it is needed.

#![cfg(target_arch = "wasm32")]

mod guard;

use ravel_api::agents::{Protocol, VerifyProtocol};
use ravel_api::report::ProtocolOptions;
use ravel_api::{Host, ReadError};
use ravel_wasm::{begin, complete, finish};
use wasm_bindgen::prelude::*;

/// Finishes with the report on the protocol in the folder that is the request's `spec`. Only its limits count besides.
#[wasm_bindgen(js_name = verifyProtocol)]
pub async fn verify_protocol(request: JsValue, allow_endless: bool, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let mut options = ProtocolOptions::default();
    (options.workers, options.timeout, options.memory) = (Some(1), request.timeout, request.memory);
    options.allow_endless = allow_endless;
    let report = match Protocol::load(&spec_folder(request.spec, &*host), &*host) {
        Ok(protocol) => {
            let mut verify = VerifyProtocol::new(protocol, options, host.clone());
            complete(&mut verify, VerifyProtocol::run, VerifyProtocol::progress, &host).await?
        }
        Err(report) => *report,
    };
    finish(&serde_json::to_string(&report)?);
    Ok(())
}

/// A workspace has its protocol in `spec`, unless it is flat.
fn spec_folder(workspace: String, host: &dyn Host) -> String {
    let within = if workspace.is_empty() { String::new() } else { format!("{}/", workspace.trim_end_matches('/')) };
    let has = |path: &str| host.read(&format!("{within}{path}")) != Err(ReadError::NotFound);
    if !has("ir.json") && has("spec/ir.json") { format!("{within}spec") } else { workspace }
}
