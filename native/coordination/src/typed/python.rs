//! Calls the functions of `tools_impl.py`, with a line of JSON each way.

use rmcp::model::CallToolResult;
use serde_json::{Map, Value as Json, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};

use crate::toolbox::wrap;

const RESULT_BYTES: u64 = 4 << 20;

/// It keeps the two pipes to itself, so that what a function prints or reads cannot be taken for a call or a result.
const LOADER: &str = r#"
import asyncio, inspect, json, os, sys, traceback
calls, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.path.insert(0, os.getcwd())
import tools_impl
for line in calls:
    name, args = json.loads(line)
    try:
        value = getattr(tools_impl, name)(**args)
        value = asyncio.run(value) if inspect.iscoroutine(value) else value
        answer = json.dumps({"status": "ok", "result": value}, allow_nan=False)
    except Exception as error:
        traceback.print_exc()
        answer = json.dumps({"message": f"{type(error).__name__}: {error}"})
    print(answer, file=results, flush=True)
"#;

/// Unbuffered, since the process is ended by a signal, and with no `__pycache__` left in the workspace.
pub fn arguments() -> Vec<String> {
    ["-B", "-u", "-c", LOADER].map(String::from).into()
}

pub struct Python {
    results: BufReader<ChildStdout>,
    calls: ChildStdin,
}

impl Python {
    pub fn new(results: ChildStdout, calls: ChildStdin) -> Python {
        Python { results: BufReader::new(results), calls }
    }

    /// The outer error is the process's, and the inner one is what the function raised.
    pub async fn call(
        &mut self,
        name: &str,
        args: Map<String, Json>,
    ) -> Result<Result<CallToolResult, String>, String> {
        let ended = || String::from("Python ended before it answered");
        self.calls.write_all(format!("{}\n", json!([name, args])).as_bytes()).await.map_err(|_| ended())?;
        let mut line = Vec::new();
        (&mut self.results).take(RESULT_BYTES).read_until(b'\n', &mut line).await.map_err(|_| ended())?;
        if !line.ends_with(b"\n") {
            return Err(if line.len() as u64 == RESULT_BYTES { "its result has over 4 MiB".into() } else { ended() });
        }
        let answer: Json = serde_json::from_slice(&line).map_err(|error| format!("its result is no JSON: {error}"))?;
        Ok(match answer["message"].as_str() {
            Some(raised) => Err(raised.into()),
            None => Ok(wrap(answer)),
        })
    }
}
