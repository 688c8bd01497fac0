//! Random reflexes for a crowd. Columns must agree with the interpreter, and typed instructions with
//! those for values of any type. `SEEDS=0..5000` tries more than the usual.

use fastrand::Rng;

use crate::harness::{Run, brief, compiled, play_every_way, seeds};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    Bool,
    Vector,
}

/// Each form has a letter after `$` for each operand: `n`, `b` or `v`.
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "($n + $n)", "($n - $n)", "($n * $n)", "($n / $n)", "($n mod $n)", "(- $n)", "($b ? $n : $n)",
    "%abs($n)", "%floor($n)", "%round($n)", "%sign($n)", "%sqrt($n)", "%sin($n)", "%atan2($n, $n)",
    "%min($n, $n)", "%max($n, $n, $n)", "%clamp($n, $n, $n)", "%lerp($n, $n, $n)", "%pow($n, 2)",
    "%random($n, $n)", "(%floor($n) ^ 5)", "%length($v)", "%dot($v, $v)", "%getDistance($v, Fish2)",
    "($v).x", "($v).z", "mix($n, $n)", "bump()", "down(2, $n)",
];
#[rustfmt::skip]
const BOOLS: &[&str] = &[
    "($n lt $n)", "($n le $n)", "($n gt $n)", "($n ge $n)", "($n eq $n)", "($n ne $n)", "($b and $b)",
    "($b or $b)", "(not $b)", "($b eq $b)", "($b ? $b : $b)", "($v eq $v)",
];
#[rustfmt::skip]
const VECTORS: &[&str] = &[
    "($v + $v)", "($v - $v)", "($v * $n)", "($n * $v)", "($v / $n)", "(- $v)", "%vec($n, $n, $n)",
    "%cross($v, $v)", "%normalize($v)", "%lerp($v, $v, $n)", "($b ? $v : $v)", "mix($v, $v)",
];

const FUNCTIONS: &str = "
    <function name='mix' params='p, q'>p = p - q; return p + q * 0.5;</function>
    <function name='bump'>b += 1; return b;</function>
    <function name='down' params='i, p'>if (i gt 0) return down(i - 1, p + i) - i; return p;</function>";

struct Writer {
    rng: Rng,
    /// Whether operands go through a list, which hides their types from the compiler.
    hides_types: bool,
    locals: Vec<(String, Type)>,
    names: usize,
}

impl Writer {
    fn pick(&mut self, from: &[&str]) -> String {
        from[self.rng.usize(..from.len())].into()
    }

    fn any_type(&mut self) -> Type {
        [Type::Number, Type::Number, Type::Bool, Type::Vector][self.rng.usize(..4)]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("l{}", self.names)
    }

    fn variable(&mut self, ty: Type) -> String {
        let locals: Vec<&String> =
            self.locals.iter().filter(|local| local.1 == ty).map(|local| &local.0).collect();
        match ty {
            _ if !locals.is_empty() && self.rng.bool() => self.rng.choice(locals).unwrap().clone(),
            Type::Number if self.rng.u8(..4) == 0 => {
                self.variable(Type::Vector) + &self.pick(&[".x", ".y", ".z"])
            }
            Type::Number => self.pick(&["a", "b"]),
            Type::Bool => self.pick(&["f", "g"]),
            Type::Vector => self.pick(&["v", "location", "linearVelocity"]),
        }
    }

    fn expression(&mut self, ty: Type, depth: u8) -> String {
        let (leaves, forms): (&[&str], _) = match ty {
            Type::Number => (&["0", "1", "-2.5", "7", "INDEX", "TICK", "Fish3.a"], NUMBERS),
            Type::Bool => (&["true", "false", "(INDEX mod 3 eq 0)", "(STATE eq 'odd')"], BOOLS),
            Type::Vector => (&["%vec(1, 0, INDEX)", "Fish2.v"], VECTORS),
        };
        let form = match self.rng.u8(..3 + depth * 3) {
            0 => self.pick(leaves),
            1 | 2 => self.variable(ty),
            _ => self.pick(forms),
        };
        let mut parts = form.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let ty = [Type::Number, Type::Bool, Type::Vector]["nbv".find(&part[..1]).unwrap()];
            text += &(self.expression(ty, depth - 1) + &part[1..]);
        }
        if self.rng.bool() && self.hides_types { format!("[{text}][0]") } else { text }
    }

    fn assignment(&mut self, target: impl FnOnce(&mut Self, Type) -> String) -> String {
        let ty = self.any_type();
        let operator =
            if ty == Type::Bool { "=".into() } else { self.pick(&["=", "+=", "-=", "*="]) };
        let value = self.expression(if operator == "*=" { Type::Number } else { ty }, 2);
        format!("{} {operator} {value};", target(self, ty))
    }

    fn block(&mut self, depth: u8) -> String {
        let outer = self.locals.len();
        let statements: String = (0..self.rng.u8(1..4)).map(|_| self.statement(depth)).collect();
        self.locals.truncate(outer);
        format!("{{{statements}}}")
    }

    fn statement(&mut self, depth: u8) -> String {
        let (name, ty, condition) = (self.name(), self.any_type(), self.expression(Type::Bool, 1));
        let text = match self.rng.u8(..if depth == 0 { 8 } else { 14 }) {
            0..=4 => self.assignment(Self::variable),
            5 | 6 => {
                let text = format!("var {name} = {};", self.expression(ty, 2));
                self.locals.push((name, ty));
                text
            }
            7 => {
                let effect =
                    self.pick(&["%wait(0)", "%become('odd')", "%become('even')", "%log(a)"]);
                format!("if ({condition}) {effect};")
            }
            8 | 9 => format!("if ({condition}) {}", self.block(depth - 1)),
            10 | 11 => {
                format!("if ({condition}) {} else {}", self.block(depth - 1), self.block(depth - 1))
            }
            12 => format!("if ({condition}) goto {name}; {} {name}:", self.block(depth - 1)),
            _ => format!(
                "for (var {name} = 0; {name} lt INDEX mod 3; {name}++) {{ {} if ({condition}) break; }}",
                self.block(depth - 1)
            ),
        };
        text + "\n"
    }

    fn case(&mut self) -> String {
        let (otherwise, guard) = (self.pick(&["n", "n", "y"]), self.expression(Type::Bool, 1));
        let (asl, result) = (self.block(2), self.assignment(Self::variable));
        let mut steps = [format!("<asl>{asl}</asl>"), format!("<result>{result}</result>")];
        self.rng.shuffle(&mut steps);
        format!("<case else='{otherwise}'><guard>{guard}</guard>\n{}</case>\n", steps.concat())
    }

    fn reflex(&mut self) -> String {
        let cases: String = (0..self.rng.u8(1..3)).map(|_| self.case()).collect();
        format!("<reflex edge='{}'>{cases}</reflex>\n", self.pick(&["n", "n", "y"]))
    }

    fn show(&mut self) -> String {
        let [always, even, odd] = [(); 3].map(|()| self.reflex());
        format!(
            "{FUNCTIONS}
            <agent name='Fish' count='{}'>
              <var name='a' value='0'/><var name='b' value='2'/><var name='v' value='1 2 3'/>
              <var name='f' value='true'/><var name='g' value='false'/>
              <init><asl>a = INDEX mod 5; v.y = INDEX; g = INDEX mod 2 eq 0;</asl></init>
              <trigger time='4 * DT'><asl>%log(%json([a, b, f, g, v, location, STATE]));</asl></trigger>
              {always}<state name='even'>{even}</state><state name='odd'>{odd}</state>
            </agent>",
            self.pick(&["16", "20", "64", "70"])
        )
    }
}

#[test]
fn columns_and_types_change_no_result() {
    for seed in seeds(0..20) {
        let [typed, untyped] = [false, true].map(|hides_types| {
            let rng = Rng::with_seed(seed);
            let script = Writer { rng, hides_types, locals: Vec::new(), names: 0 }.show();
            let printed = play_every_way(&compiled(&script), &Run { ticks: 5, ..Run::default() })
                .unwrap_or_else(|reason| panic!("seed {seed}: {reason}\n{script}"));
            // An exception's column differs between the two texts, and so does its folding.
            let logs: Vec<String> =
                printed.lines().map(brief).filter(|line| line.contains(" log ")).collect();
            (logs, script)
        });
        assert!(typed.0.len() >= 16, "seed {seed}: each agent must log its variables");
        let difference = typed.0.iter().zip(&untyped.0).find(|(a, b)| a != b);
        assert!(typed.0 == untyped.0, "seed {seed}: {difference:?}\n{}\n{}", typed.1, untyped.1);
    }
}
