//! A server that gives prepared answers and keeps the requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ravel_llm::{Error, Message, Model, ModelFlags, Reply};
use serde_json::{Value, json};

pub const KEY: &str = "sk-test-Zq81mVx04TbLw97RkYc2";

/// In place of an answer: the connection stays open, and nothing is sent.
pub const SILENCE: &str = "silence";

#[derive(Clone)]
pub struct Request {
    /// In lower case.
    pub head: String,
    pub body: Value,
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    waits: Arc<Mutex<Vec<Duration>>>,
}

pub fn answer(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\nconnection: close\r\n\r\n{body}", body.len())
}

pub fn chat(text: &str) -> String {
    let choice = json!({ "message": { "role": "assistant", "content": text }, "finish_reason": "stop" });
    answer(200, "", json!({ "choices": [choice], "usage": { "prompt_tokens": 7, "completion_tokens": 3 } }))
}

/// Every provider has the same key.
pub fn open(flags: &ModelFlags) -> Result<Model, Error> {
    Model::open_in(flags, &|_| Some(KEY.into()))
}

impl Mock {
    pub fn new(answers: &[String]) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mock = Mock { url, requests: Arc::default(), waits: Arc::default() };
        let (requests, answers) = (mock.requests.clone(), answers.to_vec());
        std::thread::spawn(move || {
            // It listens for as long as the tests run, so that no other server gets its port.
            for (stream, answer) in listener.incoming().zip(answers.iter().cycle()) {
                let (mut stream, mut head) = (BufReader::new(stream.unwrap()), String::new());
                while stream.read_line(&mut head).is_ok_and(|length| length > 2) {}
                let head = head.to_lowercase();
                let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                let mut body = vec![0; length.unwrap_or(0)];
                let _ = stream.read_exact(&mut body);
                requests
                    .lock()
                    .unwrap()
                    .push(Request { head, body: serde_json::from_slice(&body).unwrap_or_default() });
                if answer == SILENCE {
                    let _ = stream.read(&mut [0]);
                } else {
                    let _ = stream.get_mut().write_all(answer.as_bytes());
                }
            }
        });
        mock
    }

    pub fn flags(&self, model: &str) -> ModelFlags {
        ModelFlags { base_url: Some(self.url.clone()), ..ModelFlags::new(model) }
    }

    /// A model that notes its waits, and does not sleep.
    pub fn model(&self, flags: &ModelFlags) -> Model {
        let waits = self.waits.clone();
        open(flags).unwrap().waiting_with(move |time, _| waits.lock().unwrap().push(time))
    }

    pub fn ask(&self, model: &str) -> Result<Reply, Error> {
        self.model(&self.flags(model)).ask("Be brief.", &[Message::user("Hello")])
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn waits(&self) -> Vec<f64> {
        self.waits.lock().unwrap().iter().map(Duration::as_secs_f64).collect()
    }
}
