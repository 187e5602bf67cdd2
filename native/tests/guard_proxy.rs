//! `ravel guard POLICY -- COMMAND`. Each test plays both the client and the server, whose command only joins two named
//! pipes to the proxy's.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

const POLICY: &str = r#"---- MODULE Launch ----
EXTENDS Naturals
VARIABLES armed, fired, fuel
Init == armed = FALSE /\ fired = FALSE /\ fuel = 0
IsArmed == armed
OnlyOnce == ~fired
HasFuel == fuel > 0
Arm(ok) == armed' = ok /\ UNCHANGED <<fired, fuel>>
Fire(target) == IsArmed /\ OnlyOnce /\ fired' = TRUE /\ UNCHANGED <<armed, fuel>>
Gauge(result_level) == fuel' = result_level /\ UNCHANGED <<armed, fired>>
Burn == HasFuel /\ UNCHANGED <<armed, fired, fuel>>
Crash == 1 \div fuel = 1 /\ UNCHANGED <<armed, fired, fuel>>
Next == \/ \E ok \in BOOLEAN : Arm(ok)
        \/ \E target \in {"range"} : Fire(target)
        \/ \E level \in 0..3 : Gauge(level)
        \/ Burn \/ Crash
===="#;

const BRIDGE: &str = "cat <down & exec cat >up";

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct End {
    input: Option<Box<dyn Write>>,
    lines: Receiver<String>,
}

impl End {
    fn new(input: impl Write + 'static, output: impl Read + Send + 'static) -> End {
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        End { input: Some(Box::new(input)), lines }
    }

    fn say(&mut self, line: impl std::fmt::Display) {
        self.input.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    fn hear(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }
}

struct Session {
    folder: TempDir,
    proxy: Child,
    client: End,
    server: End,
}

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("Launch.tla"), POLICY).unwrap();
    assert!(Command::new("mkfifo").args(["up", "down"]).current_dir(&folder).status().unwrap().success());
    folder
}

fn guard(folder: &TempDir, flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    command.args(["guard", "Launch.tla"]).args(flags.split_whitespace()).current_dir(folder);
    command
}

fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id.into(), "method": method, "params": params })
}

fn call(id: u32, tool: &str) -> Value {
    request(id, "tools/call", json!({ "name": tool, "arguments": { "target": "range" } }))
}

fn cancel(id: u32) -> Value {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
}

fn answer(request: &Value, result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": request["id"], "result": result })
}

fn text(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

impl Session {
    fn start(flags: &str) -> Session {
        Session::of(folder(), flags, BRIDGE)
    }

    fn of(folder: TempDir, flags: &str, script: &str) -> Session {
        let mut command = guard(&folder, flags);
        command.args(["--", "sh", "-c", script]).stderr(File::create(folder.path().join("stderr")).unwrap());
        let mut proxy = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let client = End::new(proxy.stdin.take().unwrap(), proxy.stdout.take().unwrap());
        let down = File::options().write(true).open(folder.path().join("down")).unwrap();
        let server = End::new(down, File::open(folder.path().join("up")).unwrap());
        Session { folder, proxy, client, server }
    }

    /// Makes a call, and gives it as the server gets it.
    fn open(&mut self, id: u32, tool: &str) -> Value {
        self.client.say(call(id, tool));
        self.arrives(tool)
    }

    fn arrives(&self, tool: &str) -> Value {
        let forwarded = self.server.hear();
        assert_eq!(forwarded["params"]["name"], tool, "{forwarded}");
        forwarded
    }

    fn close(&mut self, id: u32, forwarded: &Value, result: Value) {
        self.server.say(answer(forwarded, result.clone()));
        assert_eq!(self.client.hear(), json!({ "jsonrpc": "2.0", "id": id, "result": result }));
    }

    fn complete(&mut self, tool: &str, result: Value) {
        let forwarded = self.open(1, tool);
        self.close(1, &forwarded, result);
    }

    fn is_refused(&mut self, tool: &str, cause: &str) {
        self.client.say(call(99, tool));
        self.hears_refusal(99, cause);
    }

    fn hears_refusal(&mut self, id: u32, cause: &str) {
        let response = self.client.hear();
        let reason = response["result"]["content"][0]["text"].as_str().unwrap_or_default();
        assert!(response["id"] == id && response["result"]["isError"] == true, "{response}");
        assert!(reason.starts_with("Refused by the policy") && reason.contains(cause), "{reason}");
        self.is_quiet();
    }

    /// A ping goes there and back, and nothing comes before it on either side.
    fn is_quiet(&mut self) {
        let ping = request("ping", "ping", json!({}));
        self.client.say(&ping);
        assert_eq!(self.server.hear(), ping);
        self.server.say(answer(&ping, json!({})));
        assert_eq!(self.client.hear()["id"], "ping");
    }

    /// The exit code and standard error.
    fn end(&mut self) -> (i32, String) {
        self.client.input = None;
        while self.server.lines.recv_timeout(PATIENCE).is_ok() {}
        self.server.input = None;
        (self.proxy.wait().unwrap().code().unwrap(), fs::read_to_string(self.folder.path().join("stderr")).unwrap())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = (self.proxy.kill(), self.proxy.wait());
    }
}

#[test]
fn outcomes_decide_what_may_follow() {
    let mut session = Session::start("");
    session.is_refused("fire", "IsArmed");
    session.complete("arm", json!({ "content": [], "isError": true }));
    session.is_refused("fire", "IsArmed");
    session.complete("arm", text("armed"));
    let forwarded = session.open(2, "arm");
    session
        .server
        .say(json!({ "jsonrpc": "2.0", "id": forwarded["id"], "error": { "code": -1, "message": "jammed" } }));
    assert_eq!(session.client.hear()["id"], 2);
    session.is_refused("fire", "IsArmed");

    session.complete("gauge", text(r#"{"level": 2}"#));
    session.complete("burn", text(""));
    session.complete(
        "gauge",
        json!({ "content": text(r#"{"level": 2}"#)["content"], "structuredContent": { "level": 0 } }),
    );
    session.is_refused("burn", "HasFuel");
    assert_eq!(session.end().0, 0);
}

#[test]
fn concurrent_calls_take_turns_while_all_else_flows() {
    let mut session = Session::start("--ignore look --ignore fire");
    let arm = session.open(1, "arm");
    [2, 3].into_iter().for_each(|id| session.client.say(call(id, "fire")));
    session.is_quiet();
    let look = session.open(4, "look");
    session.close(4, &look, text("seen"));
    // The server's ids are its own, even where they are like the call's.
    let question = request(arm["id"].clone(), "elicitation/create", json!({}));
    session.server.say(&question);
    assert_eq!(session.client.hear(), question);
    session.client.say(answer(&question, json!({ "action": "accept" })));
    assert_eq!(session.server.hear()["result"]["action"], "accept");

    session.close(1, &arm, text("armed"));
    let fire = session.arrives("fire");
    session.close(2, &fire, text("fired"));
    session.hears_refusal(3, "OnlyOnce");
}

#[test]
fn no_other_answer_passes_for_the_outcome() {
    let mut session = Session::start("");
    let arm = session.open(1, "arm");
    session.client.say(request(1, "ping", json!({})));
    let ping = session.server.hear();
    session.close(1, &ping, json!({}));
    session.client.say(request(arm["id"].clone(), "ping", json!({})));
    assert_eq!(session.client.hear()["error"]["code"], -32600);
    session.client.say(call(1, "fire"));
    session.is_quiet();
    session.close(1, &arm, json!({ "isError": true }));
    session.hears_refusal(1, "IsArmed");
    session.server.say(answer(&arm, text("a second answer")));
    session.is_refused("fire", "IsArmed");
}

#[test]
fn the_server_gets_what_was_judged() {
    let mut session = Session::start("");
    let unknown = r#"{"method":"later/thing","z":[1.10,123456789012345678901234567890,{},[]],"a":"\u00e9 \"\\"}"#;
    session.client.say(unknown);
    assert_eq!(session.server.line(), unknown);
    session.server.say(r#"{ "method" : "later/news" }"#);
    assert_eq!(session.client.line(), r#"{ "method" : "later/news" }"#);

    // A server could take the first of two keys, or end a line at a carriage return.
    session
        .client
        .say(format!("{{\"method\":\"tools/call\", \"m\\u0065thod\":\"ping\",\"x\":\r{}\r}}", call(1, "fire")));
    assert_eq!(session.server.line(), format!("{{\"m\\u0065thod\":\"ping\",\"x\":{}}}", call(1, "fire")));
    session.client.say(r#"{"id":1,"method":"tools/call","params":{"name":"fire","name":"arm"}}"#);
    let line = session.server.line();
    assert!(line.ends_with(r#""params":{"name":"arm"}}"#), "{line}");
    let id = &serde_json::from_str::<Value>(&line).unwrap()["id"];
    session.server.say(format!(r#"{{"id":{id},"result":{{"content":[{{"text":"\ud83d\ude00\\ud83d\ud83d"}}]}}}}"#));
    assert_eq!(session.client.hear()["result"]["content"][0]["text"], "😀\\ud83d\u{fffd}");
    session.open(2, "fire");
}

// Limit: A message through the MCP proxy
#[test]
fn a_call_in_disguise_goes_nowhere() {
    let mut session = Session::start("");
    let params = json!({ "name": "fire" });
    let disguises = [
        json!({ "id": 1, "Method": "tools/call", "params": params }),
        json!({ "id": 1, "method": "Tools/Call ", "params": params }),
        json!({ "id": 1, "method": ["tools/call"], "params": params }),
        json!({ "id": 1, "method": "tools/call", "params": { "name": "arm" }, "paramſ": params }),
        request(1, "tools/call", json!({ "name": "arm", "NAME": "fire" })),
        request(1, "tools/call", json!({ "name": "arm", "arguments": ["range"] })),
        request(1, "tools/call", json!(["fire"])),
        request(Value::Null, "tools/call", params.clone()),
        json!("tools/call"),
    ];
    for message in disguises {
        session.client.say(&message);
        assert_eq!(session.client.hear()["error"]["code"], -32600, "{message}");
    }
    for line in [format!("{}{}", request(1, "ping", json!({})), call(2, "fire")), "{".repeat((64 << 20) + 1)] {
        session.client.say(line);
        assert_eq!(session.client.hear()["error"]["code"], -32700);
    }
    session.client.say(json!({ "method": "tools/call", "params": { "name": "arm" } }));
    session.client.say(json!([[call(1, "fire")]]));
    session.client.say(json!([request(1, "ping", json!({})), call(2, "arm")]));
    assert!(session.client.hear().as_array().is_some_and(|errors| errors.len() == 2 && errors[1]["error"].is_object()));
    session.is_quiet();

    let harmless = json!([request(1, "ping", json!({})), request(2, "tools/list", json!({}))]);
    session.client.say(&harmless);
    assert_eq!(session.server.hear(), harmless);
}

#[test]
fn the_list_of_tools_shows_unknown_ones_and_how_arguments_are_spelt() {
    let mut session = Session::start("--ignore look");
    let fire = json!({ "name": "fire", "inputSchema": { "properties": { "target": {} } } });
    for _ in 0..2 {
        session.close(1, &json!({ "id": 1 }), json!({ "tools": [fire, { "name": "look" }, { "name": "wipe\x1b" }] }));
    }
    session.complete("arm", text(""));
    session.client.say(request(2, "tools/call", json!({ "name": "fire", "arguments": { "Tar_get": "range" } })));
    session.hears_refusal(2, "has to be spelt `target`");
    let (_, stderr) = session.end();
    assert!(stderr.matches("has no action for the tool").count() == 1 && stderr.contains("`wipe␛`"), "{stderr}");
}

#[test]
fn a_cancelled_call_blocks_others_until_its_outcome_comes() {
    let mut session = Session::start("--wait 0.05");
    let arm = session.open(1, "arm");
    session.client.say(call(2, "gauge"));
    session.client.say(cancel(2));
    session.client.say(cancel(1));
    assert_eq!(session.server.hear()["params"]["requestId"], arm["id"]);
    session.is_refused("gauge", "arm was cancelled");
    session.server.say(answer(&arm, text("too late to stop")));
    session.is_quiet();
    session.open(3, "fire");
}

#[test]
fn a_cancelled_call_may_be_left_to_finish() {
    let mut session = Session::start("--finish-cancelled --wait 0.001");
    let arm = session.open(1, "arm");
    session.client.say(cancel(1));
    session.client.say(call(2, "fire"));
    session.is_quiet();
    session.server.say(answer(&arm, text("armed")));
    session.arrives("fire");
    session.is_quiet();
}

#[test]
fn a_call_stays_open_over_several_round_trips() {
    let mut session = Session::start("--wait 600");
    let first = session.open(1, "arm");
    session.client.say(call(2, "fire"));
    session.close(1, &first, json!({ "resultType": "input_required", "requestState": "s" }));
    session.is_quiet();
    let mut retry = call(3, "arm");
    retry["params"]["requestState"] = "s".into();
    session.client.say(retry);
    let second = session.arrives("arm");
    session.close(3, &second, json!({ "resultType": "complete", "isError": true }));
    session.hears_refusal(2, "IsArmed");

    let mut modern = call(4, "fire");
    modern["params"]["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28" });
    session.client.say(modern);
    assert_eq!(session.client.hear()["result"]["resultType"], "complete");
}

#[test]
fn a_task_has_its_outcome_when_it_ends() {
    let mut session = Session::start("--wait 0.05");
    let poll = |session: &mut Session, task: Value| {
        session.client.say(request(2, "tasks/get", json!({ "taskId": task["taskId"] })));
        let forwarded = session.server.hear();
        session.close(2, &forwarded, task);
    };
    session.complete("arm", json!({ "resultType": "task", "taskId": "t", "status": "working" }));
    poll(&mut session, json!({ "taskId": "other", "status": "completed", "result": text("") }));
    session.is_refused("gauge", "as the task t");
    poll(&mut session, json!({ "taskId": "t", "status": "completed", "result": { "isError": true } }));
    session.is_refused("fire", "IsArmed");

    // In the version of 2025, the proxy fetches the result itself.
    session.complete("gauge", json!({ "task": { "taskId": "u", "status": "working" } }));
    poll(&mut session, json!({ "taskId": "u", "status": "completed" }));
    let inquiry = session.server.hear();
    assert_eq!(inquiry["method"], "tasks/result");
    session.server.say(answer(&inquiry, text(r#"{"level": 1}"#)));
    session.is_quiet();
    session.complete("burn", json!({ "resultType": "task", "taskId": "v", "status": "working" }));
    session.server.say(json!({ "method": "notifications/tasks", "params": { "taskId": "v", "status": "cancelled" } }));
    session.client.hear();
    session.is_refused("arm", "its task was cancelled");
}

#[test]
fn what_the_guard_cannot_follow_stops_all_later_calls() {
    let results = [text(r#"{"level": 9}"#), json!({ "resultType": "later" }), json!({ "isError": "no" }), json!(3)];
    for result in results {
        let mut session = Session::start("--ignore look");
        session.complete("gauge", result);
        ["arm", "look"].into_iter().for_each(|tool| session.is_refused(tool, "the guard has stopped"));
        let (code, stderr) = session.end();
        assert!(code == 3 && stderr.contains("every further call will be refused"), "{stderr}");
    }

    let mut session = Session::start("");
    session.client.say(request(1, "tools/call", json!({ "name": "fire", "arguments": { "target": 3 } })));
    session.hears_refusal(1, "fire");
    session.is_refused("crash", "crash could not be judged");
    session.is_refused("arm", "the guard has stopped, since crash");

    for unreadable in ["NaN".into(), format!("\"{}\"", "x".repeat(64 << 20))] {
        let mut session = Session::start("");
        let arm = session.open(1, "arm");
        session.server.say(format!(r#"{{"id": {}, "result": {unreadable}}}"#, arm["id"]));
        assert_eq!(session.client.hear()["error"]["code"], -32603);
        session.is_refused("arm", "the guard has stopped");
    }
}

// Limit: Calls that wait for their turn in the proxy
#[test]
fn only_so_many_calls_wait() {
    let mut session = Session::start("");
    session.open(1, "arm");
    (0..1024).for_each(|id| session.client.say(call(1000 + id, "arm")));
    session.is_refused("arm", "1024 calls are already waiting");
}

#[test]
fn the_log_is_a_trace_and_spares_an_earlier_one() {
    let folder = folder();
    fs::write(folder.path().join("run.jsonl"), "\"arm\"\n").unwrap();
    let mut session = Session::of(folder, "--log run.jsonl --wait 0.05", BRIDGE);
    session.is_refused("fire", "IsArmed");
    session.complete("arm", text("armed"));
    session.open(2, "fire");
    assert!(session.end().1.contains("run-2.jsonl"));
    assert_eq!(fs::read_to_string(session.folder.path().join("run.jsonl")).unwrap(), "\"arm\"\n");
    let graded = guard(&session.folder, "--trace run-2.jsonl --output json").output().unwrap();
    let run = &serde_json::from_slice::<Value>(&graded.stdout).unwrap()["runs"][0];
    assert_eq!([&run["verdict"], &run["calls"], &run["refused"]], [&json!("holds"), &json!(3), &json!(1)]);
}

#[test]
fn calls_that_came_before_the_end_of_the_input_are_finished() {
    let mut session = Session::start("--wait 600");
    let arm = session.open(1, "arm");
    session.client.say(call(2, "fire"));
    session.client.input = None;
    session.close(1, &arm, text(""));
    let fire = session.arrives("fire");
    session.close(2, &fire, text(""));
    assert_eq!(session.end().0, 0);
}

#[test]
fn a_server_that_fails_leaves_no_call_unanswered() {
    let mut session = Session::of(folder(), "", "exec 3<&0; cat <&3 >up 2>&1 & cat <down; exit 7");
    session.open(1, "arm");
    session.client.say(call(2, "fire"));
    session.is_quiet();
    session.server.input = None;
    for id in [1, 2] {
        let response = session.client.hear();
        assert!(response["id"] == id && response["error"]["code"] == -32603, "{response}");
    }
    let (code, stderr) = session.end();
    assert!(code == 1 && stderr.contains("exit status: 7"), "{stderr}");
}

#[test]
fn a_stubborn_server_and_its_children_are_ended() {
    for signal in [Some(Signal::TERM), Some(Signal::INT), Some(Signal::HUP), None] {
        // The pipe `up` ends only when the shell and `sleep` both have.
        let mut session = Session::of(folder(), "", "trap '' TERM; exec 3<down 4>up; sleep 600 & echo ready >&4; wait");
        assert_eq!(session.server.line(), "ready");
        match signal {
            Some(signal) => kill_process(Pid::from_child(&session.proxy), signal).unwrap(),
            None => session.client.input = None,
        }
        assert_eq!(session.server.lines.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
        assert_eq!(session.proxy.wait().unwrap().code(), Some(if signal.is_some() { 3 } else { 0 }));
    }
}
