//! Visitors' acts: the signals that stand for them, and what becomes of each.

use dramaturg_mediation::{Act, Ruling};
use dramaturg_planning::model::ActionId;
use dramaturg_script::Value;
use dramaturg_script::program::SignalId;
use dramaturg_world::{Input, Message, Stage, View};
use serde::{Deserialize, Serialize};

use super::parts::Who;
use super::{Progress, Script};

/// With more acts than this waiting, the first is judged at once, as if its deadline had come.
const MAX_HELD: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Held {
    message: Message,
    since: u64,
}

impl Script {
    /// The signal by which a visitor takes an act.
    pub fn input(&self, act: Act) -> Option<Input> {
        let signal = self.signals[self.story.step(act).action.index()].act.as_deref()?.into();
        Some(Input::Signal {
            to: Some(self.rules.agent(act)?.into()),
            signal,
            args: self.arguments(act),
        })
    }

    /// What to say of arguments that are of use to neither an act nor its agent's action.
    fn surplus(&self, act: Act, message: &Message, view: View) -> Option<String> {
        let class = view.program.template(view.template(view.find(&message.to)?)).class;
        let signal = SignalId(view.program.signals.find(&message.signal)?);
        let actions = view.program.class(class).actions_for(signal);
        let params = actions.iter().map(|action| usize::from(action.params));
        let (taken, given) =
            (params.fold(self.arguments(act).len(), usize::max), message.args.len());
        (given > taken).then(|| {
            let (Message { signal, to, .. }, act) = (message, self.story.say_act(act));
            format!(
                "{signal} to {to} has too many arguments: {act} takes {taken} of its {given}, and \
                 the rest are ignored"
            )
        })
    }

    /// None unless the message is for some `<act>`. Then its act, unless it is one that can never be.
    fn act_of(&self, message: &Message) -> Option<Option<Act>> {
        let acts = self
            .signals
            .iter()
            .enumerate()
            .filter(|(_, it)| it.act.as_ref() == Some(&message.signal));
        let addressed = acts.filter_map(|(number, signals)| {
            let own = match signals.who.as_ref()? {
                Who::Agent(name) => (**name == *message.to).then_some(None)?,
                Who::Parameter(at) => Some((*at, self.object(&message.to)?)),
            };
            let count = self.story.model().actions[number].parameters.len() - own.iter().len();
            let named = |value: &Value| self.object(&value.to_string());
            let objects: Option<Vec<_>> =
                message.args.get(..count).and_then(|args| args.iter().map(named).collect());
            Some(objects.and_then(|mut objects| {
                own.inspect(|&(at, object)| objects.insert(at, object));
                self.story.act(ActionId::new(number), objects)
            }))
        });
        addressed.reduce(Option::or)
    }
}

impl Progress {
    /// Takes the acts out of a tick's signals, and puts back what comes of those that can be judged.
    pub(super) fn mediate(
        &mut self,
        messages: &mut Vec<Message>,
        from: usize,
        script: &Script,
        stage: &mut Stage,
    ) {
        let tick = stage.tick().0;
        if self.director.is_none() && self.begins_at.is_none() {
            return;
        }
        let acts = messages.extract_if(from.., |message| script.act_of(message).is_some());
        self.held.extend(acts.map(|message| Held { message, since: tick }));
        while let Some(Held { message, since }) = self.held.front() {
            let is_late = tick >= since + script.timeout || self.held.len() > MAX_HELD;
            let act = script.act_of(message);
            let ruling = match (act, &mut self.director) {
                (Some(Some(act)), Some(director)) => {
                    director.judge(act, (tick > *since, is_late), &script.story, &script.rules)
                }
                (Some(Some(_)), None) => is_late.then_some(Ruling::Ignore),
                (Some(None), _) => {
                    let words = format!(
                        "{} to {} names nothing that can be done",
                        message.signal, message.to
                    );
                    stage.note(stage.view().system(), "mediator", words);
                    Some(Ruling::Ignore)
                }
                // An edit has made it an ordinary signal.
                (None, _) => Some(Ruling::Allow),
            };
            let Some((ruling, Held { mut message, .. })) =
                ruling.and_then(|it| Some((it, self.held.pop_front()?)))
            else {
                return;
            };
            self.cause = message.source();
            if let Some(words) =
                act.flatten().and_then(|act| script.surplus(act, &message, stage.view()))
            {
                stage.note(stage.view().system(), "mediator", words);
            }
            if let (Ruling::Substitute(failure), Some(Some(act))) = (ruling, act) {
                let (signals, action) = (
                    &script.signals[script.story.step(act).action.index()],
                    script.story.step(failure).action,
                );
                let signal = signals
                    .failures
                    .iter()
                    .find(|(own, _)| *own == action)
                    .map(|(_, signal)| signal.clone());
                message = Message::from_engine(
                    message.to,
                    signal.unwrap_or_default(),
                    script.arguments(act),
                    self.cause,
                );
                message.reason =
                    Some(format!("the mediator made {} fail", script.story.say_act(act)).into());
            }
            messages.extend((ruling != Ruling::Ignore).then_some(message));
        }
    }
}
