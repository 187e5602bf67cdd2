//! Finding what was asked for in a model's reply, with its line ends as in a spec.

pub use ravel_llm::reply::{Parts, json};

pub fn parts(reply: &str) -> Parts {
    ravel_llm::reply::parts(&ravel_api::repair::clean(reply.as_bytes()))
}
