mod errors;
mod meaning;
mod places;
mod rewriting;
mod stored;
mod support;
