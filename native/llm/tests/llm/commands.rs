use ravel_llm::{Error, ErrorKind, Message, ModelFlags};

use crate::mock::{KEY, open};

fn ask(line: &str, prompt: &str) -> Result<String, Error> {
    open(&ModelFlags::new(&format!("command:{line}")))?.ask("S", &[Message::user(prompt)]).map(|reply| reply.text)
}

#[test]
fn the_prompt_is_standard_input_however_long() {
    let prompt = "∈".repeat(100_000);
    assert_eq!(ask("cat", &prompt), Ok(format!("S\n\n{prompt}\n")));
    assert_eq!(ask("echo unread", &prompt), Ok("unread\n".into()));
}

#[test]
fn turns_are_marked() {
    let turns = [Message::user("U"), Message::assistant("A"), Message::user("V")];
    let reply = open(&ModelFlags::new("command:cat")).unwrap().ask("", &turns).unwrap();
    assert_eq!(reply.text, "[user]\nU\n\n[you]\nA\n\n[user]\nV\n");
}

#[test]
fn no_shell_reads_the_line() {
    assert_eq!(ask("echo '$HOME  *' ; $(id)", ""), Ok("$HOME  * ; $(id)\n".into()));
}

#[test]
fn a_failure_is_told_without_the_key() {
    let error = ask(&format!("sh -c 'echo half; echo bad {KEY} >&2; exit 7'"), "").unwrap_err();
    assert_eq!(error.message, "`sh` failed (exit status: 7): bad [key]");
    assert_eq!(ask("./no-such-program", "").unwrap_err().kind, ErrorKind::Setup);
    assert!(ask("yes", "").unwrap_err().message.ends_with("more than 8 MiB"));
}

#[test]
fn the_label_has_no_arguments() {
    assert_eq!(open(&ModelFlags::new("command:ask --token abc")).unwrap().label(), "command:ask");
}

#[test]
fn a_command_is_ended_at_the_time_limit() {
    let model = open(&ModelFlags { model_timeout: 0.05, ..ModelFlags::new("command:sleep 1000") }).unwrap();
    assert!(model.ask("", &[Message::user("")]).unwrap_err().message.ends_with("the time limit was reached"));
}
