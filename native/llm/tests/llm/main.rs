//! The adapters, against servers on loopback and scripts.

#[cfg(unix)]
mod commands;
mod keys;
mod mock;
mod replies;
mod retries;

use ravel_llm::{ErrorKind, Message, Model, ModelFlags};

/// Start `llama-server` with any chat model, and set `RAVEL_TEST_SERVER` to its address followed by `/v1`.
#[test]
#[ignore = "needs a model server"]
fn a_real_server_replies_and_says_when_it_cuts_off() {
    let mut flags = ModelFlags::new("compatible:any");
    flags.base_url = Some(std::env::var("RAVEL_TEST_SERVER").expect("RAVEL_TEST_SERVER is the server's base URL"));
    flags.max_tokens = Some(200);
    let question = [Message::user("What is the capital of France? Answer in one short sentence.")];
    let model = Model::open(&flags).unwrap();
    assert!(!model.offered().unwrap().is_empty());
    let reply = model.ask("You answer briefly.", &question).unwrap();
    println!("{reply:?}");
    assert!(!reply.text.is_empty() && reply.usage.input > 0 && reply.usage.output > 0);

    flags.max_tokens = Some(1);
    assert_eq!(Model::open(&flags).unwrap().ask("", &question).unwrap_err().kind, ErrorKind::Truncated);
}
