//! An envisionment as text, and as a graph.

use std::fmt;

use super::{Envisionment, Situation};

impl Situation {
    /// What is so and what goes on, as lines.
    fn lines(&self) -> Vec<String> {
        let facts =
            if self.facts.is_empty() { "at all times".into() } else { self.facts.join(", ") };
        let lists = [("active", &self.active), ("changes", &self.changes)];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let mut lines = vec![facts];
        lines.extend(lists.map(|(label, items)| format!("{label}: {}", items.join(", "))));
        lines.extend(self.changes.is_empty().then(|| "at rest".into()));
        lines.extend(self.is_momentary.then(|| "for a moment only".into()));
        lines
    }
}

impl fmt::Display for Envisionment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (at, part) in self.parts.iter().enumerate() {
            let (gap, agents) = (if at == 0 { "" } else { "\n" }, part.agents.join(", "));
            match (part.states.len(), part.is_complete) {
                (0, _) => writeln!(f, "{gap}{agents}: too large to envision")?,
                (1, true) => writeln!(f, "{gap}{agents}: 1 state")?,
                (count, true) => writeln!(f, "{gap}{agents}: {count} states")?,
                (count, false) => writeln!(f, "{gap}{agents}: the first {count} of more states")?,
            }
            writeln!(f, "potential: {}", part.potential.join(", "))?;
            for (state, number) in part.states.iter().zip(1..) {
                writeln!(f, "{number}. {}", state.lines().join("\n   "))?;
                for next in &state.next {
                    writeln!(f, "   -> {} when {}", next.to, next.when.join(" and "))?;
                }
            }
        }
        Ok(())
    }
}

impl Envisionment {
    /// In Graphviz's DOT. The present has a double border, and a momentary state a dashed one.
    pub fn graph(&self) -> String {
        // No name has a quote in it, but a process's can have a backslash.
        let label = |lines: &[String]| {
            let escaped = lines.iter().map(|line| line.replace('\\', "\\\\"));
            format!("label=\"{}\\l\"", escaped.collect::<Vec<_>>().join("\\l"))
        };
        let mut graph = String::from("digraph envisionment {\n  node [shape=box];\n");
        for (at, part) in self.parts.iter().enumerate() {
            graph +=
                &format!("  subgraph cluster_{at} {{\n    {};\n", label(&[part.agents.join(", ")]));
            for (state, number) in part.states.iter().zip(1..) {
                let borders = if number == 1 { ", peripheries=2" } else { "" };
                let style = if state.is_momentary { ", style=dashed" } else { "" };
                graph +=
                    &format!("    s{at}_{number} [{}{borders}{style}];\n", label(&state.lines()));
                for next in &state.next {
                    graph += &format!(
                        "    s{at}_{number} -> s{at}_{} [{}];\n",
                        next.to,
                        label(&next.when)
                    );
                }
            }
            graph += "  }\n";
        }
        graph + "}\n"
    }
}
