//! The grammar as an XML Schema, version 1.0, which is the one that editors read.

use std::collections::HashSet;
use std::io;

use dramaturg_script::vocabulary::Rule;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::grammar::{Grammar, inside};

type Out = Writer<Vec<u8>>;

fn leaf(out: &mut Out, name: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
    out.create_element(name).with_attributes(attributes.iter().copied()).write_empty().map(drop)
}

fn branch(
    out: &mut Out,
    name: &str,
    attributes: &[(&str, &str)],
    content: impl FnOnce(&mut Out) -> io::Result<()>,
) -> io::Result<()> {
    let element = out.create_element(name).with_attributes(attributes.iter().copied());
    element.write_inner_content(content).map(drop)
}

/// The rules of one kind of file.
struct Kind<'g>(&'g str, &'g [Rule]);

impl Kind<'_> {
    /// Elements of one name can have different rules in different places.
    fn type_of(&self, rule: &Rule) -> String {
        let alike = self.1.iter().filter(|other| other.name == rule.name);
        match alike.take_while(|other| !std::ptr::eq(*other, rule)).count() {
            0 => format!("{}.{}", self.0, rule.name),
            earlier => format!("{}.{}.{}", self.0, rule.name, earlier + 1),
        }
    }

    fn write_element(&self, rule: &Rule, out: &mut Out) -> io::Result<()> {
        branch(out, "xs:element", &[("name", rule.name), ("type", &self.type_of(rule))], |out| {
            branch(out, "xs:annotation", &[], |out| {
                let doc = out.create_element("xs:documentation");
                doc.write_text_content(BytesText::new(rule.doc)).map(drop)
            })
        })
    }

    fn write_type(&self, rule: &Rule, out: &mut Out) -> io::Result<()> {
        let attributes = |out: &mut Out| {
            rule.attributes.iter().try_for_each(|&(name, is_required)| {
                let usage = if is_required { "required" } else { "optional" };
                leaf(out, "xs:attribute", &[("name", name), ("type", "xs:string"), ("use", usage)])
            })
        };
        let (name, children) = (self.type_of(rule), inside(rule.name, self.1));
        if children.is_empty() && !rule.is_open {
            let base = if rule.holds_text { "xs:string" } else { "blank" };
            return branch(out, "xs:complexType", &[("name", &name)], |out| {
                branch(out, "xs:simpleContent", &[], |out| {
                    branch(out, "xs:extension", &[("base", base)], attributes)
                })
            });
        }
        let (mixed, unchecked) = (rule.holds_text.to_string(), [("processContents", "skip")]);
        branch(out, "xs:complexType", &[("name", &name), ("mixed", &mixed)], |out| {
            branch(out, "xs:choice", &[("minOccurs", "0"), ("maxOccurs", "unbounded")], |out| {
                match rule.is_open {
                    true => leaf(out, "xs:any", &unchecked),
                    false => children.iter().try_for_each(|child| self.write_element(child, out)),
                }
            })?;
            attributes(out)?;
            if rule.is_open { leaf(out, "xs:anyAttribute", &unchecked) } else { Ok(()) }
        })
    }
}

impl Grammar {
    /// One schema for shows, parts, tests and venues.
    pub fn schema(&self) -> String {
        let mut out = Writer::new_with_indent(Vec::new(), ' ', 2);
        self.write_schema(&mut out).expect("memory takes any write");
        String::from_utf8_lossy(&out.into_inner()).into_owned() + "\n"
    }

    fn write_schema(&self, out: &mut Out) -> io::Result<()> {
        out.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        branch(out, "xs:schema", &[("xmlns:xs", "http://www.w3.org/2001/XMLSchema")], |out| {
            let mut roots = HashSet::new();
            for (name, rules) in &self.kinds {
                let kind = Kind(name, rules);
                for rule in inside("", rules).into_iter().filter(|rule| roots.insert(rule.name)) {
                    kind.write_element(rule, out)?;
                }
                rules.iter().try_for_each(|rule| kind.write_type(rule, out))?;
            }
            branch(out, "xs:simpleType", &[("name", "blank")], |out| {
                branch(out, "xs:restriction", &[("base", "xs:string")], |out| {
                    leaf(out, "xs:pattern", &[("value", r"\s*")])
                })
            })
        })
    }
}
