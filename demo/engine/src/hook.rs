//! Answers the editor's prompt hook with what the engine remembers.

const BUDGET: usize = 1000;

pub struct Event {
    pub lane: Option<String>,
    pub text: String,
}

pub fn recall(facts: &[String]) -> Event {
    Event {
        lane: Some("hook_memory".to_string()),
        text: facts.join("\n").chars().take(BUDGET).collect(),
    }
}
