use ravel_llm::{ErrorKind, Message, ModelFlags, REPLY_BYTES, Reply, Usage};
use serde_json::json;

use crate::mock::{Mock, answer, chat, open};

#[test]
fn a_chat_has_the_system_prompt_first_and_each_provider_its_limit() {
    for (model, limit) in [("openai:m:1", "max_completion_tokens"), ("ollama:m:1", "max_tokens")] {
        let mock = Mock::new(&[chat("Hi")]);
        let flags =
            ModelFlags { base_url: Some(format!("{}/v1/", mock.url)), max_tokens: Some(9), ..mock.flags(model) };
        let reply = mock.model(&flags).ask("S", &[Message::user("U"), Message::assistant("A"), Message::user("V")]);
        assert_eq!(reply, Ok(Reply { text: "Hi".into(), usage: Usage { input: 7, output: 3 } }));
        let request = &mock.requests()[0];
        assert!(request.head.starts_with("post /v1/chat/completions "));
        let turns = [("system", "S"), ("user", "U"), ("assistant", "A"), ("user", "V")];
        let messages = turns.map(|(role, content)| json!({ "role": role, "content": content }));
        assert_eq!(request.body, json!({ "model": "m:1", "messages": messages, limit: 9 }));
    }
}

#[test]
fn anthropic_gets_a_version_and_a_limit_and_its_reasoning_is_left_out() {
    let content = json!([
        { "type": "thinking", "thinking": "Hm" },
        { "type": "text", "text": "H" },
        { "type": "text", "text": "i" },
    ]);
    let usage = json!({ "input_tokens": 5, "output_tokens": 2 });
    let mock = Mock::new(&[answer(200, "", json!({ "content": content, "stop_reason": "end_turn", "usage": usage }))]);
    assert_eq!(mock.ask("anthropic:m"), Ok(Reply { text: "Hi".into(), usage: Usage { input: 5, output: 2 } }));
    let request = &mock.requests()[0];
    assert!(request.head.starts_with("post /v1/messages ") && request.head.contains("anthropic-version: 2023-06-01"));
    let messages = json!([{ "role": "user", "content": "Hello" }]);
    assert_eq!(request.body, json!({ "model": "m", "system": "Be brief.", "messages": messages, "max_tokens": 16000 }));
}

#[test]
fn what_is_no_whole_reply_is_an_error_and_is_not_asked_for_again() {
    let stopped =
        |reason| json!({ "choices": [{ "message": { "content": "Ha" }, "finish_reason": reason }] }).to_string();
    let ended = |reason| json!({ "content": [{ "type": "text", "text": "Ha" }], "stop_reason": reason }).to_string();
    let refusal = json!({ "choices": [{ "message": { "content": null, "refusal": "No" }, "finish_reason": "stop" }] });
    for (model, body, kind) in [
        ("openai:m", stopped("length"), ErrorKind::Truncated),
        ("openai:m", stopped("content_filter"), ErrorKind::Declined),
        ("openai:m", refusal.to_string(), ErrorKind::Declined),
        ("anthropic:m", ended("max_tokens"), ErrorKind::Truncated),
        ("anthropic:m", ended("model_context_window_exceeded"), ErrorKind::Truncated),
        ("anthropic:m", ended("refusal"), ErrorKind::Declined),
        ("anthropic:m", stopped("stop"), ErrorKind::Rejected),
        ("openai:m", "<html>".into(), ErrorKind::Rejected),
        ("openai:m", "[]".into(), ErrorKind::Rejected),
    ] {
        let mock = Mock::new(&[answer(200, "", &body)]);
        assert_eq!((mock.ask(model).unwrap_err().kind, mock.requests().len()), (kind, 1), "{body}");
    }
}

// Limit: A reply
#[test]
fn a_reply_has_a_limit() {
    let error = Mock::new(&[chat(&"a".repeat(REPLY_BYTES))]).ask("compatible:m").unwrap_err();
    assert!(error.message.ends_with("more than 8 MiB"), "{error}");
}

#[test]
fn a_server_lists_its_models() {
    let mock = Mock::new(&[answer(200, "", json!({ "data": [{ "id": "a" }, { "id": "b" }] }))]);
    assert_eq!(mock.model(&mock.flags("compatible:a")).offered().unwrap(), ["a", "b"]);
    assert!(mock.requests()[0].head.starts_with("get /models "));
}

#[test]
fn a_bad_choice_of_model_is_explained() {
    for (model, base_url, words) in [
        ("gpt", None, "names no model"),
        ("openai", None, "names no model"),
        ("compatible:m", None, "needs --base-url"),
        ("compatible:m", Some("127.0.0.1:1"), "http or https"),
        ("compatible:m", Some("ftp://127.0.0.1"), "http or https"),
        ("compatible:m", Some("http://me:hunter2@127.0.0.1"), "no user, password"),
        ("claude", Some("http://127.0.0.1"), "do not apply"),
        ("command:", None, "needs a command line"),
        ("command:a 'b", None, "closing quote"),
    ] {
        let error = open(&ModelFlags { base_url: base_url.map(String::from), ..ModelFlags::new(model) }).unwrap_err();
        assert!(error.kind == ErrorKind::Setup && error.message.contains(words), "{error}");
        assert!(!error.message.contains("hunter2"));
    }
}
