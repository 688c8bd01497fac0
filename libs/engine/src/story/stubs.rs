//! Writes a show for a domain, in which each step only says that it is being done.

use std::collections::BTreeSet;
use std::fmt::Write;

use dramaturg_mediation::Brief;
use dramaturg_planning::model::{Action, Model};
use dramaturg_script::names::Form;
use dramaturg_source::{Bundle, Report};

use super::dialect::bare;

/// Each file's name and text. There is one for each agent, so a domain that has grown adds its own.
pub fn stubs(files: &Bundle) -> (Vec<(String, String)>, Report) {
    let (model, report) = Brief::read(files);
    let Some(model) = model else { return (Vec::new(), report) };
    let problem = files.files.keys().find(|path| **path != files.main).map_or("", String::as_str);
    let escaped =
        |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let mut story =
        format!("<story domain=\"{}\" problem=\"{}\">\n", escaped(&files.main), escaped(problem));
    story += "  <!-- Bind predicates with <fact>, and make what visitors can do an <act>. -->\n";

    let members = model.members();
    let mut agents: Vec<(String, Vec<(&Action, usize)>)> = Vec::new();
    for action in &model.actions {
        let performers = action.parameters.first().map(|first| &members[first.ty.index()]);
        let names = performers
            .map(|objects| objects.iter().map(|object| &model.objects[object.index()].name));
        let names = names
            .map(Vec::from_iter)
            .filter(|names| names.iter().all(|name| Form::Agent.refusal(name).is_none()));
        // An action with no first object that could be an agent is the narrator's.
        let (by, names, skipped) = match names {
            Some(names) => (bare(&action.parameters[0]), names.into_iter().cloned().collect(), 1),
            None => ("Narrator", vec!["Narrator".to_owned()], 0),
        };
        let _ = writeln!(
            story,
            "  <step action=\"{}\" by=\"{}\" signal=\"{}\"/>",
            escaped(&action.name),
            escaped(by),
            signal(action)
        );
        for name in names {
            let at = agents.iter().position(|(known, _)| *known == name).unwrap_or(agents.len());
            agents.resize_with(agents.len().max(at + 1), || (name.clone(), Vec::new()));
            agents[at].1.push((action, skipped));
        }
    }
    let file = |agent: &str| format!("agent-{}.xml", agent.to_lowercase());
    let includes: String =
        agents.iter().map(|(name, _)| format!("  <include file=\"{}\"/>\n", file(name))).collect();
    let show =
        format!("<show name=\"Story\">\n  <include file=\"story.xml\"/>\n{includes}</show>\n");
    let agents = agents.iter().map(|(name, actions)| (file(name), agent(name, actions, &model)));
    (
        [("show.xml".into(), show), ("story.xml".into(), story + "</story>\n")]
            .into_iter()
            .chain(agents)
            .collect(),
        report,
    )
}

fn identifier(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect()
}

fn signal(action: &Action) -> String {
    format!("DO_{}", identifier(&action.name).to_uppercase())
}

fn agent(name: &str, actions: &[(&Action, usize)], model: &Model) -> String {
    let mut text = format!("<agent name=\"{name}\">\n");
    let objects: BTreeSet<_> = model.objects.iter().map(|object| &*object.name).collect();
    for (action, skipped) in actions {
        let params = action.parameters[*skipped..].iter().map(|it| identifier(bare(it)));
        let is_free = |param: &str| Form::Word.refusal(param).is_none() && !objects.contains(param);
        let params: Vec<_> = params
            .map(|param| if is_free(&param) { param } else { format!("the_{param}") })
            .collect();
        let filled: String = params.iter().map(|param| format!(" {{@{param}}}")).collect();
        let params = if params.is_empty() {
            String::new()
        } else {
            format!(" params=\"{}\"", params.join(", "))
        };
        let _ = writeln!(
            text,
            "  <action signal=\"{}\"{params}>\n    <syscommand>log {}{filled}</syscommand>\n    \
             <wait time=\"1\" key=\"step\"/>\n    <finish/>\n  </action>",
            signal(action),
            identifier(&action.name),
        );
    }
    text + "  <action signal=\"INTERRUPTED\"><cancel key=\"step\"/></action>\n</agent>\n"
}
