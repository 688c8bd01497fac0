//! Wavefront OBJ: vertices, faces and the names of objects. All else in it concerns looks.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;

use super::{Fault, polygon};
use crate::model::{MAX_TRIANGLES, Model, ModelError};
use crate::vector::{MAX_COORDINATE, Point, is_usable};

/// The most corners of one face. Cutting a concave face into triangles can take their square.
pub const MAX_CORNERS: usize = 10_000;

/// Faces that come before any name belong to the object `unnamed`.
pub(super) fn read(text: &str, unnamed: &str) -> Result<Model, Fault> {
    let mut reader = Reader { unnamed, name: unnamed.into(), ..Reader::default() };
    for (line, statement) in statements(text) {
        reader.statement(line, &statement).map_err(|cause| Fault::at(line, cause))?;
    }
    reader.finish()
}

/// Each statement with its first line's number. A backslash joins the next line to it.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = (1..).zip(lines.map(without_comment));
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let mut statement = Cow::from(first);
        while statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, line)| line));
        }
        Some((number, statement))
    })
}

/// A `#` inside a word is part of it, as in SketchUp's `Component#1`.
fn without_comment(line: &str) -> &str {
    let starts_word = |&at: &usize| at == 0 || line[..at].ends_with(char::is_whitespace);
    let comment = line.match_indices('#').map(|(at, _)| at).find(starts_word);
    line[..comment.unwrap_or(line.len())].trim()
}

struct Face {
    line: usize,
    corners: Range<usize>,
}

/// What a `g` statement means just now.
#[derive(Default, PartialEq)]
enum Groups {
    /// Many tools write no `o`, and a `g` for each object.
    #[default]
    AreObjects,
    /// There has been an `o`, and no face or group since.
    Undecided,
    /// The object began with a group, so its groups are its parts.
    AreParts,
}

#[derive(Default)]
struct Reader<'a> {
    unnamed: &'a str,
    name: String,
    groups: Groups,
    vertices: Vec<Point>,
    /// A face may name vertices that come later, so faces are cut up at the end.
    corners: Vec<u32>,
    faces: IndexMap<String, Vec<Face>>,
    triangles: usize,
}

impl Reader<'_> {
    fn statement(&mut self, line: usize, statement: &str) -> Result<(), String> {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let words = || rest.split('#').next().unwrap_or(rest).split_whitespace();
        match keyword {
            "v" | "V" => self.vertex(words())?,
            "f" | "F" | "fo" => self.face(line, words())?,
            "o" | "O" => {
                self.rename(rest);
                self.groups = Groups::Undecided;
            }
            "g" | "G" if self.groups == Groups::AreObjects => self.rename(rest),
            "g" | "G" => self.groups = Groups::AreParts,
            "surf" => return Err("curved surfaces are not read; export them as polygons".into()),
            _ => {}
        }
        Ok(())
    }

    fn rename(&mut self, name: &str) {
        self.name =
            Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(self.unnamed).into();
    }

    /// A weight or a colour may follow the coordinates.
    fn vertex<'w>(&mut self, mut words: impl Iterator<Item = &'w str>) -> Result<(), String> {
        let mut coordinate = || {
            let word = words.next().ok_or("a vertex needs three coordinates")?;
            match word.parse() {
                Ok(number) if is_usable(number) => Ok(number),
                Ok(number) if number.is_finite() => {
                    Err(format!("the coordinate {word} is over the limit of {MAX_COORDINATE:e}"))
                }
                _ => Err(format!("the coordinate {word} is not a finite number")),
            }
        };
        self.vertices.push([coordinate()?, coordinate()?, coordinate()?]);
        Ok(())
    }

    fn face<'w>(
        &mut self,
        line: usize,
        words: impl Iterator<Item = &'w str>,
    ) -> Result<(), String> {
        let first = self.corners.len();
        for word in words {
            self.corners.push(self.corner(word)?);
            if self.corners.len() - first > MAX_CORNERS {
                return Err(format!("the face is over the limit of {MAX_CORNERS} corners"));
            }
        }
        // Some tools write a loose edge as a face, which is then a triangle with no area.
        let &last = self.corners[first..].last().ok_or("the face has no corners")?;
        self.corners.resize(self.corners.len().max(first + 3), last);
        let face = Face { line, corners: first..self.corners.len() };
        self.triangles += face.corners.len() - 2;
        if self.triangles > MAX_TRIANGLES {
            return Err(ModelError::TooManyTriangles.to_string());
        }
        match self.faces.get_mut(&self.name) {
            Some(faces) => faces.push(face),
            None => _ = self.faces.insert(self.name.clone(), vec![face]),
        }
        if self.groups == Groups::Undecided {
            self.groups = Groups::AreObjects;
        }
        Ok(())
    }

    /// The vertex of `7`, `7/2`, `7//3` or `-1/-1/-1`, counted from 0.
    fn corner(&self, word: &str) -> Result<u32, String> {
        let written = word.split('/').next().unwrap_or(word);
        let count = self.vertices.len();
        match written.parse::<i32>() {
            Ok(0) => Err("vertices are counted from 1, so there is no vertex 0".into()),
            Ok(number @ 1..) => Ok(number.cast_unsigned() - 1),
            Ok(back) => (count as u32).checked_add_signed(back).ok_or_else(|| {
                format!("the face uses vertex {back}, but only {count} come before it")
            }),
            Err(_) => Err(format!("{word} is not the number of a vertex")),
        }
    }

    fn finish(self) -> Result<Model, Fault> {
        let mut model = Model::default();
        let count = self.vertices.len();
        for (name, faces) in self.faces {
            let mut triangles = Vec::with_capacity(faces.len());
            for Face { line, corners } in faces {
                let corners = &self.corners[corners];
                if let Some(index) = corners.iter().find(|&&index| index as usize >= count) {
                    let cause =
                        format!("the face uses vertex {}, but there are {count}", index + 1);
                    return Err(Fault::at(line, cause));
                }
                polygon::triangulate(corners, &self.vertices, &mut triangles);
            }
            model.add(&name, &self.vertices, &triangles).map_err(|error| error.to_string())?;
        }
        Ok(model)
    }
}
