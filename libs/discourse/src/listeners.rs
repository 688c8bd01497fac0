//! Who is told a line, in which language, and by which clients.

use std::collections::{BTreeMap, BTreeSet};

use dramaturg_script::program::{AgentId, CodeId, TemplateId};
use dramaturg_script::{Context, Text, Value};
use dramaturg_world::{Fault, FaultCode, Stage, View};

use crate::floor::{EVERYWHERE, Medium, Part};
use crate::limits::MAX_SAID_CHARS;
use crate::lines::{Blanks, Lines};
use crate::table::items;

/// What `subtitles` or `speech` says for none. A visitor who has been given no tablet yet must not
/// have their lines shown to everyone.
const OFF: [&str; 2] = ["off", ""];

/// For each `<listener>`: its language, and the clients for its subtitles and its speech.
#[derive(Default)]
pub(crate) struct Listeners(BTreeMap<TemplateId, [Option<CodeId>; 3]>);

/// What is to be said.
pub(crate) struct Saying<'a> {
    pub speaker: AgentId,
    pub words: Words<'a>,
    /// Agents and groups; all listeners if there are none.
    pub to: Option<&'a Value>,
}

pub(crate) enum Words<'a> {
    /// As the script wrote them, for everyone.
    Text(&'a str),
    Line {
        key: &'a str,
        values: &'a [Value],
        parts: Vec<(&'a str, Text)>,
    },
}

impl Listeners {
    pub fn read(context: &mut Context) -> Self {
        let listeners = context.in_agents("listener").into_iter().map(|(template, element)| {
            let code = |name| element.get(name).map(|written| context.template(template, written));
            (template, ["language", "subtitles", "speech"].map(code))
        });
        Listeners(listeners.collect())
    }

    /// None stands for the audience of a show that declares no listener.
    fn audience(&self, to: Option<&Value>, view: View) -> Result<Vec<Option<AgentId>>, Fault> {
        let listens = |agent: &AgentId| self.0.contains_key(&view.template(*agent));
        let Some(to) = to else {
            let all = view.living().iter().copied().filter(listens).map(Some);
            return Ok(if self.0.is_empty() { vec![None] } else { all.collect() });
        };
        let mut audience = Vec::new();
        for name in items(to) {
            let name: Text = name.to_string().into();
            match view.members(&name) {
                Some(group) => audience.extend(group.into_iter().filter(listens).map(Some)),
                None => audience.push(Some(
                    view.find(&name)
                        .filter(listens)
                        .ok_or_else(|| Fault::unknown("agent with a <listener>", &name))?,
                )),
            }
        }
        Ok(audience)
    }

    /// A subtitle for each screen, and a speech for each room. Where listeners share one, it is
    /// that of the first of them.
    pub fn parts(
        &self,
        saying: &Saying,
        lines: &Lines,
        stage: &mut Stage,
    ) -> Result<Vec<Part>, Fault> {
        let (mut parts, mut served) = (Vec::new(), BTreeSet::new());
        for listener in self.audience(saying.to, stage.view())? {
            let codes = listener.map_or([None; 3], |it| self.0[&stage.view().template(it)]);
            let [language, screen, room] = codes.map(|code| {
                Some(stage.evaluate(listener?, code?).map(|it| it.to_string()).unwrap_or_default())
            });
            let outlets = [(Medium::Subtitle, screen), (Medium::Speech, room)]
                .map(|(medium, to)| (medium, Text::from(to.as_deref().unwrap_or(EVERYWHERE))));
            let outlets: Vec<_> = outlets
                .into_iter()
                .filter(|it| !OFF.contains(&&*it.1) && served.insert(it.clone()))
                .collect();
            if outlets.is_empty() {
                continue;
            }
            let wanted = language.as_deref().unwrap_or(lines.fallback());
            let (text, language, label) = saying.wording(listener, wanted, lines, stage.view())?;
            parts.extend(outlets.into_iter().map(|(medium, to)| {
                let note = match medium {
                    Medium::Subtitle => label.clone(),
                    Medium::Speech => Some(language.clone()),
                };
                Part { medium, to, text: text.clone(), note }
            }));
        }
        Ok(parts)
    }
}

impl Saying<'_> {
    /// The text, its language, and the speaker's name if the table has one.
    fn wording(
        &self,
        listener: Option<AgentId>,
        language: &str,
        lines: &Lines,
        view: View,
    ) -> Result<(Text, Text, Option<Text>), Fault> {
        let speaker = view.name(self.speaker);
        let mut named = vec![("speaker", speaker.clone())];
        named.extend(listener.map(|listener| ("listener", view.name(listener).clone())));
        let label = lines.tell(speaker, language, Blanks { numbered: &[], named: &named, view });
        let (text, language) = match &self.words {
            Words::Text(text) => {
                (text.split_whitespace().collect::<Vec<_>>().join(" "), lines.fallback())
            }
            Words::Line { key, values, parts } => {
                let named = [&parts[..], &named[..]].concat();
                lines.tell(key, language, Blanks { numbered: values, named: &named, view })?
            }
        };
        if text.chars().count() > MAX_SAID_CHARS {
            let message = format!("what is said is over the limit of {MAX_SAID_CHARS} characters");
            return Err(Fault::new(FaultCode::Limit, message));
        }
        Ok((text.into(), language.into(), label.ok().map(|(label, _)| label.into())))
    }
}
