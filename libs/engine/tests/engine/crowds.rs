//! Random crowds that write to each other, read each other, die and are born. Their actions must
//! run on columns, and their communiques travel in brief, just as one at a time and spelled out.
//! `SEEDS=0..100000` tries more than the usual.

use fastrand::Rng;

use crate::harness::{Run, compiled, play_every_way, seeds};

#[rustfmt::skip]
const WHOM: &[&str] = &[
    "{@next}", "{@next}", "{@next}", "Bee{@at}", "Bee{@at}", "{@SELF}", "{@SENDER}", "Bee3", "Queen",
    "{@long}", "Bee{= INDEX + 60}", "Drone{@at}",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "n", "n", "n + 1", "n * 0.5", "2", "INDEX", "own mod 5", "%floor(%random() * 4)", "next.own",
    "{@Bee{@at}.own}", "{@Bee{@at}.INDEX}", "%getDistance(SELF, next)", "SENDER.location.y", "long.own",
    "1 / (INDEX - 7)", "(n gt 3 ? n : own)", "(n eq 2 ? 1 : 0)", "Queen.own", "Bee3.own",
];

const OTHERS: &[&str] = &["SELF", "next", "'3'", "'word'", "[n]", "location", "true"];

struct Writer(Rng);

impl Writer {
    fn pick(&mut self, from: &[&'static str]) -> &'static str {
        from[self.0.usize(..from.len())]
    }

    fn arg(&mut self) -> &'static str {
        let from = if self.0.u8(..8) == 0 { OTHERS } else { NUMBERS };
        self.pick(from)
    }

    fn communique(&mut self) -> String {
        let (signal, count) = [("A", 1), ("A", 1), ("B", 2), ("C", 3)][self.0.usize(..4)];
        let count = if self.0.u8(..20) == 0 { self.0.usize(..4) } else { count };
        let args: Vec<_> = (0..count).map(|_| self.arg()).collect();
        let (to, args) = (self.pick(WHOM), args.join(", "));
        let after = if self.0.u8(..12) == 0 { "after='0.02'" } else { "" };
        format!("<communique to='{to}' signal='{signal}' args=\"{args}\" {after}/>")
    }

    fn step(&mut self) -> String {
        let (a, b) = (self.pick(NUMBERS), self.pick(NUMBERS));
        match self.0.u8(..20) {
            0..=5 => self.communique(),
            6..=8 => format!("<asl>own = (own * 3 + {a}) mod 1000;</asl>"),
            9 | 10 => format!("<result>own += {a}</result>"),
            11 => format!("<asl>if ({a} lt {b}) own++; else location.y = {b};</asl>"),
            12 => "<asl>at = (at * 7 + TICK) mod 72 + 1;</asl>".into(),
            13 => "<asl>next = SENDER;</asl>".into(),
            14 => format!("<asl>if (INDEX mod 9 eq 0) %log([{a}, SENDER, n]);</asl>"),
            15 => format!("<become state='{}'/>", self.pick(&["calm", "cross"])),
            16 => "<asl>for (var i = 0; i lt 340 + INDEX * 9; i++) own = i;</asl>".into(),
            17 => "<wait time='0.02'/>".into(),
            18 => "<asl>if (INDEX mod 11 eq TICK) %syscommand('destroy {@next}');</asl>".into(),
            _ => "<asl>if (INDEX mod 11 eq TICK) %syscommand('spawn Bee');</asl>".into(),
        }
    }

    fn action(&mut self, signal: &str, params: &str) -> String {
        let cases = (0..self.0.u8(1..3)).map(|_| {
            let guard = match self.0.u8(..3) {
                0 => format!("<guard>{} lt {}</guard>", self.pick(NUMBERS), self.pick(NUMBERS)),
                _ => String::new(),
            };
            let steps: String = (0..self.0.u8(1..4)).map(|_| self.step()).collect();
            format!("<case>{guard}{steps}</case>\n")
        });
        format!(
            "<action signal='{signal}' params='{params}'>{}</action>",
            cases.collect::<String>()
        )
    }
}

fn program(seed: u64) -> String {
    let mut writer = Writer(Rng::with_seed(seed));
    let [a, calm, b, c] = [("A", "n"), ("A", "n"), ("B", "m, n"), ("C", "n, m, o")]
        .map(|(signal, params)| writer.action(signal, params));
    let trigger =
        writer.pick(&["", "<trigger time='own / 9000'><result>at = 5</result></trigger>"]);
    let budget = writer.pick(&["1000", "1010", "3000"]);
    format!(
        "<show budget='{budget}'>
          <agent name='Bee' count='70'>
            <var name='own' value='2'/><var name='at' value='1'/><var name='next' value='Bee1'/>
            <var name='long' value='TheKeeperOfTheHives'/><var name='Drone2' value='4'/>
            <init><asl>at = INDEX * 11 mod 70 + 1; next = 'Bee{{@at}}'; location.y = INDEX;</asl></init>
            <state name='calm'>{calm}</state><state name='cross'/>
            {a}{b}{c}{trigger}
            <reflex><guard>TICK mod 3 eq 1</guard><communique to='{{@next}}' signal='A' args='at'/></reflex>
          </agent>
          <agent name='Drone' count='72'>
            <var name='own' value='1'/>
            <action signal='A' params='n'><result>own += n</result></action>
          </agent>
          <agent name='TheKeeperOfTheHives'><var name='own' value='5'/></agent>
          <agent name='Queen'>
            <var name='own' value='3'/>
            <action signal='START'><communique to='Bee' signal='B' args='1, 2'/></action>
            <action signal='A' params='n'><asl>own = (own * 3 + n) mod 1000;</asl></action>
          </agent>
        </show>"
    )
}

#[test]
fn random_crowds_do_the_same_together_as_one_at_a_time() {
    let mut printed = String::new();
    for seed in seeds(0..30) {
        let (xml, run) = (program(seed), Run { ticks: 6, seed, ..Run::default() });
        let played = play_every_way(&compiled(&xml), &run);
        printed += &played.unwrap_or_else(|why| panic!("seed {seed}:\n{xml}\n{why}"));
    }
    for exception in ["budget", "came with", "division by zero", "no agent named"] {
        assert!(printed.contains(exception), "no crowd raised {exception}");
    }
}

#[test]
fn what_a_crowd_has_sent_counts_against_the_rest_of_its_case() {
    let show = compiled(
        "<show budget='1000'><agent name='Bee' count='25'><var name='turns' value='0'/>
           <reflex>
             <communique to='{@SELF}' signal='A'/><communique to='Bee1' signal='A'/>
             <asl>while (true) turns++;</asl>
           </reflex>
           <action signal='A'/>
         </agent></show>",
    );
    let mut engine = dramaturg_engine::Engine::new(show, 0);
    engine.tick(&[]);
    assert_eq!(crate::harness::variable(&engine, "Bee9", "turns"), 961.0.into());
}
