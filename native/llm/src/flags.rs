//! The flags that choose a model.

use clap::Args;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Language model")]
pub struct ModelFlags {
    /// anthropic:NAME, openai:NAME, openrouter:NAME, ollama:NAME, compatible:NAME, claude[:NAME], codex[:NAME], or
    /// command:LINE
    #[arg(long, value_name = "PROVIDER:NAME")]
    pub model: Option<String>,

    /// Another server for the provider's API, such as http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL", requires = "model")]
    pub base_url: Option<String>,

    /// Send the provider's key to --base-url
    #[arg(long, requires = "base_url")]
    pub send_key: bool,

    /// The most tokens in one reply [default: the server's, or 16000 for anthropic]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_tokens: Option<u32>,

    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = TIMEOUT, value_parser = seconds)]
    pub model_timeout: f64,

    /// How often to repeat a request after an error that may pass
    #[arg(long, value_name = "N", default_value_t = RETRIES, value_parser = clap::value_parser!(u32).range(..=100))]
    pub retries: u32,
}

// Those of the providers' own SDKs.
const TIMEOUT: f64 = 600.0;
const RETRIES: u32 = 2;

pub(crate) const LONGEST_TIMEOUT: f64 = 86_400.0;

impl ModelFlags {
    /// As `--model` alone would give.
    pub fn new(model: &str) -> Self {
        Self {
            model: Some(model.into()),
            base_url: None,
            send_key: false,
            max_tokens: None,
            model_timeout: TIMEOUT,
            retries: RETRIES,
        }
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= LONGEST_TIMEOUT);
    seconds.ok_or("write a number of seconds above zero and up to 86400")
}
