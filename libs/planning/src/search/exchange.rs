//! Where those who ask a question meet its answers, whichever comes first.

use super::meter::bytes_of;
use super::store::{Chain, Chains, Tuples};

pub(super) struct Exchange<Asker, Answer> {
    pub questions: Tuples,
    /// For each question, its askers and its answers.
    lists: Vec<(Chain, Chain)>,
    askers: Chains<Asker>,
    answers: Chains<Answer>,
}

impl<Asker: Copy, Answer: Copy> Exchange<Asker, Answer> {
    pub(super) fn new() -> Self {
        let (askers, answers) = (Chains::default(), Chains::default());
        Self { questions: Tuples::default(), lists: Vec::new(), askers, answers }
    }

    /// The question's id, and whether it is new.
    pub(super) fn open(&mut self, question: &[u32]) -> (u32, bool) {
        let found = self.questions.insert(question);
        self.lists.resize(self.questions.len(), Default::default());
        found
    }

    /// Adds an asker, and gives the answers so far, the newest first.
    pub(super) fn wait(&mut self, question: u32, asker: Asker) -> impl Iterator<Item = Answer> {
        let (askers, answers) = &mut self.lists[question as usize];
        *askers = self.askers.push(*askers, asker);
        self.answers.iter(*answers)
    }

    /// Adds an answer, and gives the askers so far, the newest first.
    pub(super) fn answer(&mut self, question: u32, answer: Answer) -> impl Iterator<Item = Asker> {
        let (askers, answers) = &mut self.lists[question as usize];
        *answers = self.answers.push(*answers, answer);
        self.askers.iter(*askers)
    }

    pub(super) fn is_answered(&self, question: u32) -> bool {
        self.lists[question as usize].1 != Chain::default()
    }

    pub(super) fn bytes(&self) -> usize {
        self.questions.bytes() + bytes_of(&self.lists) + self.askers.bytes() + self.answers.bytes()
    }
}
