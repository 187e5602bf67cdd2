use std::io::{Read, Write};
use std::net::TcpListener;

use ravel_llm::{ErrorKind, Message, Model, ModelFlags};
use serde_json::json;

use crate::mock::{KEY, Mock, answer, chat, open};

fn with_key(mock: &Mock, model: &str) -> Model {
    mock.model(&ModelFlags { send_key: true, ..mock.flags(model) })
}

#[test]
fn a_key_goes_to_another_server_only_on_request() {
    let key = KEY.to_lowercase();
    for (model, header) in [("openai:m", "authorization: bearer"), ("anthropic:m", "x-api-key:")] {
        let mock = Mock::new(&[answer(401, "", "")]);
        assert!(mock.ask(model).unwrap_err().message.contains("no key was sent; --send-key"));
        with_key(&mock, model).ask("", &[Message::user("Hello")]).unwrap_err();
        assert!(!mock.requests()[0].head.contains(&key));
        assert!(mock.requests()[1].head.contains(&format!("{header} {key}\r\n")));
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let other = Mock::new(&[chat("Hi")]);
    for status in [301, 302, 307, 308] {
        let mock = Mock::new(&[answer(status, &format!("location: {}/v1/messages\r\n", other.url), "")]);
        let error = with_key(&mock, "anthropic:m").ask("", &[Message::user("Hello")]).unwrap_err();
        assert!(error.kind == ErrorKind::Rejected && error.message.contains("redirect"), "{error}");
    }
    assert!(other.requests().is_empty());
}

#[test]
fn an_echo_of_the_key_is_hidden() {
    let escaped = format!(r#"{{"error":{{"message":"bad {}"}}}}"#, KEY.replace('-', "\\u002d"));
    let in_part = json!({ "error": { "message": format!("bad {}***{}", &KEY[..12], &KEY[KEY.len() - 9..]) } });
    let at_the_cut = format!("{} {KEY}", "x".repeat(493));
    for first in [answer(401, "", escaped), answer(401, "", in_part), answer(500, "", at_the_cut), answer(200, "", KEY)]
    {
        let mock = Mock::new(&[first]);
        let model = with_key(&mock, "openai:m");
        let shown = format!("{model:?} {:?}", model.ask("", &[Message::user("Hello")]).unwrap_err());
        assert!(shown.contains("[key]") && !shown.contains("sk-te") && !shown.contains("RkYc2"), "{shown}");
    }
}

#[test]
fn a_key_is_in_no_prompt_and_no_reply() {
    let mock = Mock::new(&[chat(&format!("é{KEY}é"))]);
    let reply = with_key(&mock, "openai:m").ask("", &[Message::user(format!("x = \"{KEY}\""))]).unwrap();
    assert_eq!(reply.text, "é[key]é");
    assert_eq!(mock.requests()[0].body["messages"][0]["content"], "x = \"[key]\"");
}

#[test]
fn a_placeholder_for_a_key_spoils_no_reply() {
    let mock = Mock::new(&[chat("x = none")]);
    let model = Model::open_in(&mock.flags("openai:m"), &|_| Some("none".into())).unwrap();
    assert_eq!(model.ask("", &[Message::user("Hello")]).unwrap().text, "x = none");
}

/// These only open a model, which sends nothing.
#[test]
fn a_key_that_is_missing_malformed_or_unprotected_is_refused() {
    let missing = Model::open_in(&ModelFlags::new("openrouter:m"), &|_| Some(" ".into())).unwrap_err();
    assert!(missing.message.starts_with("OPENROUTER_API_KEY is not set"));
    let malformed = Model::open_in(&ModelFlags::new("openai:m"), &|_| Some("secret\nvalue".into())).unwrap_err();
    assert!(malformed.kind == ErrorKind::Setup && !malformed.message.contains("secret"));
    let flags =
        ModelFlags { base_url: Some("http://models.invalid".into()), send_key: true, ..ModelFlags::new("openai:m") };
    assert!(open(&flags).unwrap_err().message.contains("only over https"));
}

#[test]
fn https_starts_a_handshake() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base_url = Some(format!("https://{}", listener.local_addr().unwrap()));
    let server = std::thread::spawn(move || {
        let (mut stream, mut record) = (listener.accept().unwrap().0, [0; 2]);
        stream.read_exact(&mut record).unwrap();
        stream.write_all(b"This is no TLS.").unwrap();
        record
    });
    let model = open(&ModelFlags { base_url, retries: 0, ..ModelFlags::new("compatible:m") }).unwrap();
    assert_eq!(model.ask("", &[Message::user("Hello")]).unwrap_err().kind, ErrorKind::Unavailable);
    assert_eq!(server.join().unwrap(), [0x16, 3]);
}
