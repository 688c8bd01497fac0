//! Random programs, which machine code and columns must run just as the interpreter does.
//! `SEEDS=0..100000` tries more than the usual.

use fastrand::Rng;

use crate::harness::{Run, compiled, play_every_way, seeds};

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "a", "b", "a", "b", "c", "own", "0", "1", "2", "3", "7", "0.5", "(-1)", "(-2.5)", "INDEX", "TICK",
    "%random()", "Crowd1.own", "place.y", "%length(items)", "items[0]", "items[1]",
    "%length(word)", "(word[1] lt word ? 1 : 0)", "(word[0] eq '1' ? 2 : 3)",
];

/// Each is apt to raise an exception, or to take the less usual way through an instruction.
#[rustfmt::skip]
const HARD: &[&str] = &[
    "1e308", "(-1e-320)", "9007199254740991", "2251799813685247", "items[a]", "word", "leader.own",
    "{@Crowd{@a}.own}", "down(a)", "down(2000)", "maybe(b)",
];

struct Writer {
    rng: Rng,
    /// Functions are written with none, so that they do not call each other.
    has_calls: bool,
    locals: usize,
}

impl Writer {
    fn pick(&mut self, from: &[&str]) -> String {
        from[self.rng.usize(..from.len())].into()
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            let from = if self.rng.u8(..25) == 0 { HARD } else { NUMBERS };
            return self.pick(from);
        }
        let [a, b] = [(); 2].map(|()| {
            let depth = self.rng.u32(..depth);
            self.number(depth)
        });
        match self.rng.u8(..12) {
            0 => format!(
                "{}({a})",
                self.pick(&["%abs", "%floor", "%ceil", "%sqrt", "%round", "%sin"])
            ),
            1 => format!("{}({a}, {b})", self.pick(&["%min", "%max"])),
            2 => format!("({} ? {a} : {b})", self.test()),
            3 if self.has_calls => format!("work({a}, {b})"),
            _ => format!("({a} {} {b})", self.pick(&["+", "+", "-", "-", "*", "*", "/", "mod"])),
        }
    }

    fn test(&mut self) -> String {
        let (a, b) = (self.number(1), self.number(0));
        let test = format!("{a} {} {b}", self.pick(&["lt", "le", "gt", "ge", "eq", "ne"]));
        match self.rng.u8(..6) {
            0 => format!("({test} {} {})", self.pick(&["and", "or"]), self.test()),
            _ => test,
        }
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.rng.u8(1..5)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let (value, operator) = (self.number(2), self.pick(&["=", "=", "+=", "-=", "*="]));
        self.locals += 1;
        let local = format!("i{}", self.locals);
        match self.rng.u8(..if depth == 0 { 9 } else { 14 }) {
            0..=3 => {
                format!("{} {operator} {value};", self.pick(&["a", "b", "c", "own", "place.y"]))
            }
            4 => format!(
                "items[{}] {operator} {value};",
                self.pick(&["0", "1", "1", "%length(items) - 1"])
            ),
            5 => format!("items = %append(items, {value});"),
            6 => format!("word += {};", self.pick(&["'1'", "word[0]", "%floor(a)"])),
            7 => format!("var {local} = items; {local}[0] = {value}; c += items[0] - {local}[0];"),
            8 => format!("var {local} = {}; if ({local}) a++;", self.test()),
            9 | 10 => {
                let (test, yes, no) = (self.test(), self.block(depth - 1), self.block(depth - 1));
                format!("if ({test}) {{ {yes} }} else {{ {no} }}")
            }
            11 => {
                format!("for (var {local} in items) {{ b += {local}; {} }}", self.block(depth - 1))
            }
            _ => {
                let (turns, test) = (self.pick(&["3", "5", "20", "1e9"]), self.test());
                let (leave, body) = (self.pick(&["break", "continue"]), self.block(depth - 1));
                format!(
                    "for (var {local} = 0; {local} lt {turns}; {local}++) {{ if ({test}) {leave}; {body} }}"
                )
            }
        }
    }
}

fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), has_calls: false, locals: 0 };
    let locals = "var c = 5; var items = [4, 1, 2]; var word = '12';";
    let (work, result) = (writer.block(1), writer.number(2));
    writer.has_calls = true;
    let case = |writer: &mut Writer| {
        let (first, second) = (writer.block(2), writer.block(1));
        let keep = "kept = [a, b, c, word, items];";
        let wait = if writer.rng.u8(..4) == 0 { "%wait(0.01);" } else { "" };
        format!(
            "<case><asl>var a = INDEX; var b = 3; {locals} {first} {wait} {second} {keep}</asl></case>"
        )
    };
    let (one, other) = (case(&mut writer), case(&mut writer));
    let (count, budget) = (writer.pick(&["1", "20"]), writer.pick(&["1000", "1001", "3000"]));
    format!(
        "<show budget='{budget}'><agent name='Crowd' count='{count}'>
          <var name='own' value='2'/><var name='place' value='1 2 3'/><var name='kept' value='[]'/>
          <var name='leader' value='Crowd1'/><var name='next' value='1'/><var name='read' value='0'/>
          <function name='down' params='n'>return n le 0 ? 0 : 1 + down(n - 1);</function>
          <function name='maybe' params='n'>if (n gt 2) return n;</function>
          <function name='work' params='a, b'>{locals} {work} return {result};</function>
          <reflex>{one}{other}</reflex>
          <reflex><asl>
            read += {{@Crowd{{@next}}.own}} mod 7 + leader.place.y mod INDEX;
            next = (next * 3 + INDEX) mod ({count} + TICK mod 2) + 1;
          </asl></reflex>
        </agent></show>"
    )
}

#[test]
fn random_programs_run_the_same_in_machine_code_on_columns_and_in_the_interpreter() {
    let mut printed = String::new();
    for seed in seeds(0..40) {
        let (xml, run) = (program(seed), Run { ticks: 4, seed, ..Run::default() });
        let played = play_every_way(&compiled(&xml), &run);
        printed += &played.unwrap_or_else(|why| panic!("seed {seed}:\n{xml}\n{why}"));
    }
    for exception in ["budget", "not a finite number", "division by zero", "out of range"] {
        assert!(printed.contains(exception), "no program raised {exception}");
    }
}

/// Nothing but arithmetic on locals, of which there are more than a loop keeps in registers.
fn tight(rng: &mut Rng, depth: u32) -> String {
    let statement = |rng: &mut Rng| {
        let [d, a, b] = [(); 3].map(|()| rng.char('a'..='l'));
        let mut pick = |from: &[&'static str]| from[rng.usize(..from.len())];
        let (test, leave) = (pick(&["lt", "ge", "eq", "ne"]), pick(&["break", "continue"]));
        let term = pick(&["+ 1", "* 0.5", "* 1e30", "mod 7", "mod 2.5", "mod turn", "/ 3"]);
        match rng.u8(..if depth == 0 { 5 } else { 8 }) {
            0 => format!("{d} = {a};"),
            1 => format!("{d} = %min({a}, {b}) - {d};"),
            2..=4 => format!("{d} += {a} {term};"),
            5 => format!("if ({a} {test} {b} and turn mod 5 eq 4) {leave};"),
            _ => {
                let (yes, no) = (tight(rng, depth - 1), tight(rng, depth - 1));
                format!("if ({a} {test} {b}) {{ {yes} }} else {{ {no} }}")
            }
        }
    };
    (0..rng.u8(1..7)).map(|_| statement(rng) + "\n").collect()
}

#[test]
fn tight_loops_run_the_same_with_their_numbers_in_registers() {
    let mut printed = String::new();
    for seed in seeds(0..60) {
        let body = tight(&mut Rng::with_seed(seed), 2);
        let locals: String =
            ('a'..='l').zip(0..).map(|(it, n)| format!("var {it} = {n};")).collect();
        // A long one is compiled while it runs, and entered in the middle.
        let turns = [0, 9, 200, 25_000, 1 << 30][seed as usize % 5];
        let xml = format!(
            "<show budget='30000'><agent name='Worker'><reflex><asl>
               {locals} for (var turn = 1; turn le {turns}; turn++) {{ {body} }}
               %log('its numbers'); %log([a, b, c, d, e, f, g, h, i, j, k, l]);
             </asl></reflex></agent></show>"
        );
        let played = play_every_way(&compiled(&xml), &Run { ticks: 2, ..Run::default() });
        printed += &played.unwrap_or_else(|why| panic!("seed {seed}:\n{xml}\n{why}"));
    }
    for ending in ["its numbers", "budget", "not a finite number"] {
        assert!(printed.contains(ending), "no loop has printed {ending}");
    }
}

#[test]
fn only_code_that_takes_time_is_compiled() {
    let show = compiled(
        "<agent name='Worker'><var name='sum' value='0'/>
           <init><asl>for (var i = 0; i lt 10; i++) sum += i;</asl></init>
           <reflex><asl>for (var i = 0; i lt 15000; i++) sum += 1;</asl></reflex>
         </agent>",
    );
    let mut engine = dramaturg_engine::Engine::new(show, 0);
    let counts = [(); 3].map(|()| (engine.tick(&[]).events.len(), engine.routine_count()));
    assert_eq!(counts, [(0, 0), (0, 1), (0, 1)]);
    assert_eq!(crate::harness::variable(&engine, "Worker", "sum"), 45_045.0.into());
}

#[test]
fn a_budget_that_a_search_of_the_timers_uses_up_ends_in_the_same_place_every_way() {
    for budget in 9_000..9_045 {
        let show = compiled(&format!(
            "<show budget='{budget}'><agent name='Worker'>
               <var name='own' value='0'/><var name='turns' value='0'/>
               <init><asl>for (var i = 0; i lt 330; i++) %send(SELF, 'A', after=9);</asl></init>
               <action signal='START'><asl>
                 var l = [1];
                 while (true) {{ %cancel('k'); own = l[0]; turns++; }}
               </asl></action>
             </agent></show>"
        ));
        let printed = play_every_way(&show, &Run { ticks: 2, ..Run::default() }).unwrap();
        assert!(printed.contains("used up its budget"), "{printed}");
    }
}
