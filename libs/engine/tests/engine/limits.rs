//! Each stated limit, from just under and from over. A running show goes on past all of them.

use dramaturg_engine::{Bundle, Engine, Event, Rehearsal, Show, Value};
use dramaturg_script::limits::*;
use dramaturg_world::limits::*;

use crate::harness::{compiled, variable};

fn refusal(bundle: &Bundle) -> Option<String> {
    let report = Show::compile(bundle, &bundle.main).report;
    assert!(report.to_string().len() < 1 << 20);
    report.first_error()
}

/// A show of size `limit` loads, and larger ones are refused by naming the limit.
#[track_caller]
fn loads_up_to(limit: usize, far_over: usize, show: impl Fn(usize) -> Bundle) {
    assert_eq!(refusal(&show(limit)), None);
    for size in [limit + 1, far_over] {
        let refusal = refusal(&show(size)).expect("it loaded");
        assert!(refusal.contains("limit of"), "{refusal}");
    }
}

fn asl(statements: &str) -> String {
    format!(
        r#"<agent name="A">
             <var name="n" value="0"/><var name="t" value=""/><var name="l" value="[]"/><var name="ticks" value="0"/>
             <action signal="START"><asl>{statements}</asl></action>
             <reflex><result>ticks += 1</result></reflex>
           </agent>"#
    )
}

/// The engine after some ticks, and the exceptions that it reported.
fn run(xml: &str, ticks: usize) -> (Engine, Vec<String>) {
    let mut engine = Engine::new(compiled(xml), 0);
    let events: Vec<Event> = (0..ticks).flat_map(|_| engine.tick(&[]).events).collect();
    let errors = events
        .into_iter()
        .filter_map(|event| if let Event::Error { text, .. } = event { Some(text) } else { None });
    (engine, errors.collect())
}

/// Runs statements that raise one exception, with `reason` in it. Gives `n` as they left it.
#[track_caller]
fn raises(statements: &str, reason: &str) -> Value {
    let (engine, errors) = run(&asl(statements), 3);
    assert!(
        errors.len() == 1 && errors[0].starts_with("show.xml:3:") && errors[0].contains(reason),
        "{errors:?}"
    );
    assert_eq!(variable(&engine, "A", "ticks"), 3.0.into());
    variable(&engine, "A", "n")
}

fn number(n: usize) -> Value {
    Value::Number(n as f64)
}

#[test]
fn nesting() {
    let nested = |open: &'static str,
                  inside: &'static str,
                  close: &'static str,
                  before: &'static str| {
        move |n: usize| {
            Bundle::single(asl(&format!("{before}{}{inside}{}", open.repeat(n), close.repeat(n))))
        }
    };
    loads_up_to(MAX_NESTING - 1, 100_000, nested("(", "1", ")", "n = "));
    loads_up_to(MAX_NESTING - 1, 100_000, nested("- ", "n", "", "n = "));
    loads_up_to(MAX_NESTING - 1, 100_000, nested("%abs(", "n", ")", "n = "));
    loads_up_to(MAX_NESTING - 1, 100_000, nested("{@", "t", "}", "t = "));
    loads_up_to(MAX_NESTING - 1, 100_000, nested("if (n eq 0) {", "n = 1;", "}", ""));
    loads_up_to(MAX_EXPRESSION_HEIGHT, 100_000, nested("n + ", "n", "", "n = "));
    loads_up_to(MAX_EXPRESSION_HEIGHT, 100_000, nested("", "l", "[n]", "n = "));
    let deep = Show::compile(&Bundle::single("<case>".repeat(100_000)), "show.xml").report;
    assert!(deep.to_string().contains(&format!("limit of {MAX_XML_DEPTH}")), "{deep}");
}

#[test]
fn a_long_chain_of_else_if_is_not_nesting() {
    let arms: String =
        (1..2000).map(|i| format!("if (ticks + 1999 eq {i}) n = {i}; else ")).collect();
    assert_eq!(variable(&run(&asl(&format!("{arms} n = -1;")), 1).0, "A", "n"), number(1999));
}

#[test]
fn chains_of_includes_and_of_likes() {
    let files = |n: usize, text: &dyn Fn(usize) -> String| {
        let mut bundle = Bundle::single(text(0));
        bundle.files.extend((1..=n).map(|i| (format!("{i}.xml"), text(i).into_bytes())));
        bundle
    };
    let include = |i: usize| format!("<include file='{i}.xml'/>");
    loads_up_to(MAX_CHAIN, 1000, |n| {
        files(n, &|i| if i < n { include(i + 1) } else { "<agent name='A'/>".into() })
    });
    loads_up_to(MAX_FILES - 1, MAX_FILES + 50, |n| {
        files(n, &|i| if i == 0 { (1..=n).map(include).collect() } else { String::new() })
    });
    let like = |i: usize| format!("<agent name='A{i}' like='A{}'/>", i - 1);
    loads_up_to(MAX_CHAIN, 20_000, |n| {
        Bundle::single((1..=n).map(like).collect::<String>() + "<agent name='A0'/>")
    });
    loads_up_to(MAX_CHAIN, 20_000, |n| {
        Bundle::single((1..=n).rev().map(like).collect::<String>() + "<agent name='A0'/>")
    });
}

#[test]
fn sizes_of_a_show() {
    loads_up_to(MAX_AGENTS, 1 << 40, |n| Bundle::single(format!("<agent name='A' count='{n}'/>")));
    loads_up_to(MAX_NAME_CHARS, 100_000, |n| {
        Bundle::single(format!("<agent name='{}'/>", "é".repeat(n)))
    });
    let agent = |n, part: fn(usize) -> String| {
        Bundle::single(format!("<agent name='A'>{}</agent>", (0..n).map(part).collect::<String>()))
    };
    loads_up_to(MAX_PARTS, MAX_PARTS + 100, |n| {
        agent(n, |i| format!("<var name='v{i}' value='1 2 3'/>\n"))
    });
    loads_up_to(MAX_PARTS, 70_000, |n| agent(n, |_| "<reflex/>\n".into()));
    loads_up_to(MAX_SLOTS, 70_000, |n| Bundle::single(asl(&"%log(t);\n".repeat(n))));
    let padded = |n: usize| Bundle::single(format!("<show/>{}", " ".repeat(n - "<show/>".len())));
    assert!(
        refusal(&padded(dramaturg_engine::MAX_FILE_BYTES + 1)).unwrap().contains("limit of 32 MiB")
    );
}

#[test]
fn an_endless_loop_ends_its_case() {
    let turns = number(DEFAULT_BUDGET as usize + 1);
    assert_eq!(raises("while (true) n++;", "budget"), turns);
    assert_eq!(raises("again: n++; goto again;", "budget"), turns);
    let (engine, errors) = run(&asl(&format!("while (n lt {DEFAULT_BUDGET}) n++;")), 1);
    assert_eq!((variable(&engine, "A", "n"), errors), (number(DEFAULT_BUDGET as usize), vec![]));
}

#[test]
fn a_crowd_shares_its_budget() {
    let crowd = asl("while (true) n++;").replace(r#"name="A""#, r#"name="A" count="100""#);
    let (engine, errors) = run(&format!("<show budget='1000'>{crowd}</show>"), 1);
    assert_eq!((variable(&engine, "A100", "n"), errors.len()), (number(251), 1));
}

#[test]
fn a_crowd_shares_its_room_and_its_effects() {
    let crowd = |statements: &str| {
        let only_one = asl(&format!("if (INDEX eq 1) while (true) {{ {statements} }}"));
        let (engine, errors) =
            run(&only_one.replace(r#"name="A""#, r#"name="A" count="10000""#), 1);
        assert!(errors.len() == 1 && errors[0].contains("at the limit of"), "{errors:?}");
        variable(&engine, "A1", "n")
    };
    assert_eq!(crowd("%send('A2', 'START'); n++;"), number(100));
    assert_eq!(crowd("l = %append(l, 0); n++;"), number(1600));
    assert_eq!(crowd("t += t + 'x'; n++;"), number(14));
}

#[test]
fn an_agent_has_five_budgets_in_a_tick() {
    let cases = "<case><asl>while (true) n++;</asl></case>".repeat(8);
    let show = format!(
        "<show budget='1000'><agent name='A'><var name='n' value='0'/><reflex>{cases}</reflex></agent></show>"
    );
    let (engine, errors) = run(&show, 2);
    assert_eq!(variable(&engine, "A", "n"), number(2 * (5 * 1001 + 3)));
    assert!(errors[7].contains("budget for the tick"), "{errors:?}");
}

#[test]
fn recursion() {
    let show = |depth| {
        format!(
            "<function name='f' params='k'>return k eq 1 ? 1 : f(k - 1) + 1;</function>{}",
            asl(&format!("n = f({depth});"))
        )
    };
    assert_eq!(variable(&run(&show(MAX_CALL_DEPTH), 1).0, "A", "n"), number(MAX_CALL_DEPTH));
    assert!(run(&show(MAX_CALL_DEPTH + 1), 1).1[0].contains("calls nest over the limit"));
}

#[test]
fn text_and_lists_that_double() {
    let (bytes, items) =
        (format!("limit of {MAX_TEXT_BYTES} bytes"), format!("limit of {MAX_LIST_ITEMS} items"));
    for double in [
        "t += t",
        "t = t + t",
        "t = '{@t}{@t}'",
        "t = %join([t, t], '')",
        "t = %replace(t, 'x', 'xx')",
        "t = %format('%s%s', t, t)",
    ] {
        assert_eq!(
            raises(&format!("t = 'x'; while (true) {{ {double}; n = %length(t); }}"), &bytes),
            number(MAX_TEXT_BYTES),
            "{double}"
        );
    }
    assert_eq!(
        raises("l = [0]; while (true) { l += l; n = %length(l); }", &items),
        number(1 << MAX_LIST_ITEMS.ilog2())
    );
    raises("while (true) l = [l, l];", &items);
    raises("l = [0, 0]; while (true) { l[0] = l; l[1] = l; }", &items);
    for deeper in ["l = [l]", "l = %append([], l)", "var m = [0]; m[0] = l; l = m"] {
        assert_eq!(
            raises(&format!("n = 1; while (true) {{ {deeper}; n++; }}"), "deep"),
            number(MAX_LIST_DEPTH),
            "{deeper}"
        );
    }
}

#[test]
fn growing_a_list_or_a_text_costs_what_is_added() {
    let grow = "for (var i = 0; i lt 100000; i++) { l = %append(l, i); l[i] += 1; t += 'x'; } n = l[99999] + %length(t);";
    let (engine, errors) = run(&asl(grow), 1);
    assert_eq!((variable(&engine, "A", "n"), errors), (number(200_000), vec![]));
}

#[test]
fn timers_keeps_and_requests() {
    assert_eq!(
        raises("while (true) { %send(SELF, 'START', after=60); n++; }", "waits and delayed"),
        number(MAX_TIMERS)
    );
    let keeps = |n| run(&asl(&format!("for (; n lt {n}; n++) %gfxcommand('x', keep=n);")), 1);
    assert_eq!((keeps(MAX_KEEPS).0.catch_up().len(), keeps(MAX_KEEPS).1.len()), (MAX_KEEPS, 0));
    assert!(keeps(MAX_KEEPS + 1).1[0].contains("kept commands"));
    let asking = "<agent name='A'><reflex><asl>for (var i = 0; i lt 50000; i++) %request('s', 'R', timeout=60);</asl></reflex><action signal='R'/></agent>";
    let (engine, errors) = run(asking, 3);
    assert_eq!(engine.open_requests().len(), MAX_OPEN_REQUESTS);
    assert!(errors.len() == 1 && errors[0].contains("unanswered requests"), "{errors:?}");
}

#[test]
fn runaway_spawning_stops_at_the_limit() {
    let show = "<agent name='Cell' count='1'><action signal='START'><syscommand>spawn Cell</syscommand><syscommand>spawn Cell</syscommand></action></agent>";
    let (engine, errors) = run(&format!("{show}{}", asl("")), 30);
    assert_eq!(engine.agents().count(), MAX_SPAWNED + 3);
    assert!(
        !errors.is_empty() && errors.iter().all(|error| error.contains("spawned agents")),
        "{errors:?}"
    );
    assert_eq!(variable(&engine, "A", "ticks"), number(30));
}

#[test]
fn a_storm_is_ended_and_other_signals_get_through() {
    let bystander = "<agent name='A'><var name='n' value='0'/><reflex><communique to='A' signal='BEAT'/></reflex><action signal='BEAT'><asl>n++;</asl></action></agent>";
    for (count, echo) in
        [(1, "%send(SELF, 'PING'); %send(SELF, 'PING');"), (200, "%send('*', 'PING');")]
    {
        let storm = format!(
            "<agent name='B' count='{count}'><action signal='START'><asl>{echo}</asl></action><action signal='PING'><asl>{echo}</asl></action></agent>"
        );
        let (mut engine, errors) = run(&format!("{bystander}{storm}"), 30);
        assert!(
            errors.len() == 1 && errors[0].contains("signal storm") && errors[0].contains("PING"),
            "{errors:?}"
        );
        assert_eq!(variable(&engine, "A", "n"), number(29));
        engine.observe_signals(true);
        assert_eq!(engine.tick(&[]).signals.len(), 1);
    }
}

#[test]
fn a_crowd_can_all_tell_one_agent_or_each_other() {
    let show = |count, to| {
        format!(
            "<agent name='B' count='{count}'><var name='n' value='0'/><action signal='START'><communique to='{to}' signal='HI'/></action><action signal='HI'><asl>n++;</asl></action></agent>"
        )
    };
    for (count, to, heard) in [(20_000, "B1", 20_000), (500, "B", 499)] {
        let (engine, errors) = run(&show(count, to), 2);
        assert_eq!((variable(&engine, "B1", "n"), errors), (number(heard), vec![]));
    }
}

#[test]
fn system_hears_of_a_hundred_exceptions_in_a_tick() {
    let show = "<agent name='B' count='500'><action signal='START'><asl>location.x = 1 / location.y;</asl></action></agent>
                <agent name='SYSTEM'><var name='n' value='0'/><action signal='ERROR'><asl>n++;</asl></action></agent>";
    assert_eq!(variable(&run(show, 3).0, "SYSTEM", "n"), number(MAX_ERROR_SIGNALS));
}

#[test]
fn motion_that_leaves_the_numbers_is_stopped() {
    let (engine, errors) = run(&asl("location.x = 1.79e308; linearVelocity.x = 1e308;"), 3);
    assert!(errors.len() == 1 && errors[0].contains("no longer finite"), "{errors:?}");
    assert_eq!(variable(&engine, "A", "location"), Value::Vector([f64::MAX, 0.0, 0.0]));
    assert_eq!(variable(&engine, "A", "linearVelocity"), Value::Vector([0.0; 3]));
}

#[test]
fn a_pile_of_bodies_in_one_place_is_reported_and_others_still_fall() {
    let show = "<agent name='B' count='2000'><body radius='50' mass='1'/></agent>
        <agent name='A'><var name='location' value='9000 0 0'/><body radius='50' mass='1'/></agent>";
    let (engine, errors) = run(show, 1);
    assert!(errors.len() == 1 && errors[0].contains("limit of 100000 overlapping"), "{errors:?}");
    assert!(variable(&engine, "A", "location").to_vector().unwrap()[1] < 0.0);
}

#[test]
fn sizes_of_contexts_and_laws() {
    let (when, then) = ("<when event='HIT' to='A'/>\n", "<then event='RING' to='A'/>\n");
    let show = |whens: usize, thens: usize, steps: &str| {
        format!(
            "<event name='HIT'/><context name='C'>{}{}</context><law name='l' on='C'>{steps}</law>
             <agent name='A'><action signal='RING'/></agent>",
            when.repeat(whens),
            then.repeat(thens)
        )
    };
    let delays = |n: usize| "<delay time='0'/>\n".repeat(n);
    let or_else = |n: usize| format!("{}<otherwise><delete/></otherwise>", delays(n - 2));
    loads_up_to(32, 2000, |n| Bundle::single(show(n, 1, &delays(1))));
    loads_up_to(1000, 2000, |n| Bundle::single(show(1, n - 1, &delays(1))));
    loads_up_to(200, 2000, |n| Bundle::single(show(1, 1, &delays(n))));
    loads_up_to(200, 2000, |n| Bundle::single(show(1, 1, &or_else(n))));
}

#[test]
fn sizes_of_parts() {
    let show = |uses: String, parts: Vec<String>| {
        let mut bundle = Bundle::single(format!("<agent name='A'>{uses}</agent>"));
        let file =
            |(at, part)| (format!("backlot/p{at}.xml"), format!("<part>{part}</part>").into());
        bundle.files.extend(parts.into_iter().enumerate().map(file));
        bundle
    };
    let using = |at: usize| format!("<use part='p{at}'/>\n");
    loads_up_to(MAX_PART_DEPTH, 500, |n| {
        show(using(0), (1..n).map(using).chain(["<reflex/>".into()]).collect())
    });
    let param = |at| format!("<param name='a{at}' type='number' default='1'/>\n");
    loads_up_to(62, 2000, |n| show(using(0), vec![(0..n).map(param).collect()]));
    loads_up_to(MAX_PARTS, 20_000, |n| show(using(0).repeat(n), vec!["<reflex/>".into()]));
}

#[test]
fn an_answer_must_fit_in_a_list() {
    let told = |places: usize| {
        let show = asl(&format!(
            "for (var i = 0; i lt {places}; i++) l = %append(l, %vec(i, 0, 0));
             %los('SEEN', to=l, from=l);"
        ));
        let seen = "<action signal='SEEN' params='how, why'><asl>t = how eq 'ok' ? how : why;</asl></action>";
        let mut rehearsal =
            Rehearsal::new(compiled(&show.replace("</agent>", &format!("{seen}</agent>"))), 0, 0);
        (0..3).for_each(|_| _ = rehearsal.tick());
        variable(&rehearsal.engine, "A", "t").to_string()
    };
    assert_eq!(told(440), "ok");
    assert_eq!(told(500), "the answer is over the limit of 1000000 items in a list");
}
