//! The subjects of the bus, as `proto/` lists them.

use dramaturg_bus::Subject;

/// The subjects of one show.
#[derive(Clone, Debug)]
pub struct Story(Subject);

impl Story {
    pub fn new(show: &str) -> Self {
        Story(Subject::ROOT.child("story").child(show))
    }

    /// Each link has a child of this, for what its client sends.
    pub fn up(&self) -> Subject {
        self.0.child("up")
    }

    /// Each link has a child of this, for what its client is sent.
    pub fn down(&self) -> Subject {
        self.0.child("down")
    }

    /// Those of all the agents if the group is empty.
    pub fn poses(&self, group: &str) -> Subject {
        let all = self.0.child("poses");
        if group.is_empty() { all } else { all.child(group) }
    }

    pub fn watch(&self) -> Subject {
        self.0.child("watch")
    }

    pub fn send(&self) -> Subject {
        self.0.child("send")
    }

    pub fn control(&self) -> Subject {
        self.0.child("control")
    }

    pub fn look(&self) -> Subject {
        self.0.child("look")
    }

    pub fn journal(&self) -> Subject {
        self.0.child("journal")
    }

    pub fn read_state(&self) -> Subject {
        self.0.child("read_state")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_one_token() {
        let subject = Story::new("Sea é.*>").send();
        assert_eq!(subject.as_str(), "dramaturg.v1.story.Sea%20%C3%A9%2E%2A%3E.send");
    }
}
