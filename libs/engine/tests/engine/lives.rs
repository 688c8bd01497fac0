//! Random shows in which agents wait, change state, and are reset, destroyed, spawned and restarted.
//! Every way of running must agree. `SEEDS=0..5000` tries more than the usual.

use fastrand::Rng;

use crate::harness::{Run, compiled, play_every_way, seeds};

/// In each, `$w` stands for whom, `$a` for one agent, `$t` for a time and `$s` for a state. None
/// lets agents or signals multiply without end.
#[rustfmt::skip]
const STEPS: &[&str] = &[
    "%wait($t)", "%wait($t, key='k')", "%cancel('k')", "%become('$s')", "%become('$s')",
    "if (SENDER eq SYSTEM) %send('$w', 'PING', n, after=$t)", "%send('$a', 'PING', kept)",
    "%send('$w', 'PING', n, after=$t, key='k')", "%syscommand('reset $w')", "%syscommand('destroy $a')",
    "%syscommand('destroy {@SELF}')", "%syscommand('spawn Crab as Ann')",
    "if (%length(%members(Crab)) lt 3) %syscommand('spawn Crab')",
    "%syscommand('spawn Fish as Rock')", "if (TICK gt 12) %syscommand('restart')",
    "n = (n + 1) mod 4", "kept++", "note += n", "linearVelocity.x = n - 1", "location.x = 0",
    "%gfxcommand('show {@n}', keep='k', done='DONE')", "%request('tide', 'DONE')",
    "%log([n, kept, note, STATE, SENDER, %timeLeft('k')])", "%log([$a.n, $a.STATE, $a.note])",
    "%log([%near('*', 2), %members(Crab), %inRegion(SELF, pool)])", "%log(1 / n)",
];
const WHOM: &[&str] = &["{@SELF}", "Fish", "Crab", "Rock", "Ann", "*"];
const AGENTS: &[&str] = &["Fish1", "Rock", "Ann", "Crab1"];
const TIMES: &[&str] = &["0", "1", "2.5", "4", "7", "n", "n + 2", "Rock.n + 3", "%random(1, 6)"];

#[rustfmt::skip]
const BEHAVIOURS: &[(&str, &str)] = &[
    ("<trigger time='$t'>", "</trigger>"),
    ("<trigger time='3 + $t' repeat='y'>", "</trigger>"),
    ("<action signal='PING'><guard>TICK mod 3 eq 0</guard>", "</action>"),
    ("<action signal='START'><wait time='2'/>", "</action>"),
    ("<action signal='STOP'>", "</action>"),
    ("<action signal='LEAVE'>", "</action>"),
    ("<reflex edge='y'><guard>n eq 2</guard>", "</reflex>"),
];

fn pick<T: Copy>(rng: &mut Rng, from: &[T]) -> T {
    from[rng.usize(..from.len())]
}

fn steps(rng: &mut Rng) -> String {
    let steps: Vec<&str> = (0..rng.u8(1..4)).map(|_| pick(rng, STEPS)).collect();
    format!("<asl>{}</asl>", steps.join("; "))
}

fn behaviours(rng: &mut Rng) -> String {
    let one = |_| {
        let (open, close) = pick(rng, BEHAVIOURS);
        format!("{open}{}{close}\n", steps(rng))
    };
    (0..2).map(one).collect()
}

fn agent(rng: &mut Rng, attributes: &str) -> String {
    let states = ["one", "two"].map(|name| {
        let edge = pick(rng, &["enter", "exit"]);
        format!("<state name='{name}'><{edge}>{}</{edge}>\n{}</state>", steps(rng), behaviours(rng))
    });
    format!(
        "<agent {attributes}>
        <var name='n' value='1'/><var name='kept' value='0' persist='y'/><var name='note' value=''/>
        <action signal='DONE' params='how'><asl>%log(how);</asl></action>
        <trigger time='5'><asl>%log(SELF);</asl></trigger>
        {}{}</agent>\n",
        behaviours(rng),
        states.concat()
    )
}

fn show(rng: &mut Rng) -> String {
    let agents = ["name='Fish' count='2'", "name='Rock'", "name='Crab' template='y'"];
    let agents = agents.map(|attributes| agent(rng, attributes)).concat();
    let mut parts = agents.split('$');
    let first = parts.next().unwrap().to_owned();
    let agents = parts.fold(first, |text, part| {
        let choices = [WHOM, AGENTS, TIMES, &["one", "two"]]["wats".find(&part[..1]).unwrap()];
        text + pick(rng, choices) + &part[1..]
    });
    format!(
        "<show rate='1'><region name='pool' center='0 0 0' radius='1' margin='1'/>{agents}
        <agent name='SYSTEM'><init>
          <syscommand>spawn Crab</syscommand><syscommand>spawn Crab as Ann</syscommand>
          <syscommand>log cast</syscommand>
        </init></agent></show>"
    )
}

#[test]
fn every_way_of_running_agrees_on_random_lives() {
    for seed in seeds(0..25) {
        let script = show(&mut Rng::with_seed(seed));
        let run = Run { ticks: 24, seed, ..Run::default() };
        let printed = std::panic::catch_unwind(|| play_every_way(&compiled(&script), &run))
            .unwrap_or(Err("it panicked".into()))
            .unwrap_or_else(|reason| panic!("seed {seed}: {reason}\n{script}"));
        assert!(!printed.is_empty(), "seed {seed} did nothing\n{script}");
    }
}
