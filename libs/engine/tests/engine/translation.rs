//! Tables of lines, as spreadsheets save them; and the media that `check` misses.

use dramaturg_engine::{Bundle, Compiled, Report, Show};

use crate::harness::{Run, brief, play_once, seeds};

fn compile(table: &[u8]) -> Compiled {
    let mut bundle = Bundle::single(
        r#"<lines file="lines.csv"/>
           <agent name="A"><init><asl>%log(%tr('a', 'de')); %log(%tr('b', 'de', 3));</asl></init></agent>"#,
    );
    bundle.files.insert("lines.csv".into(), table.into());
    Show::compile(&bundle, "show.xml")
}

fn listed(report: &Report) -> Vec<String> {
    let lines = report.diagnostics.iter().map(|it| {
        format!("{} {}: {}", report.sources.locate(it.span), it.severity.name(), it.message)
    });
    lines.collect()
}

#[test]
fn every_way_of_saving_reads_the_same() {
    let table = |by: char| {
        let rows = "key~en~de\na~x~\"Grüße, \"\"Ada\"\";\tbis\nbald\"\nb~{1} euros~{1} € – „gut“\n";
        rows.replace('~', &by.to_string())
    };
    let windows = |text: &str| {
        let byte = |c| match c {
            '€' => 0x80,
            '„' => 0x84,
            '“' => 0x93,
            '–' => 0x96,
            c => c as u8,
        };
        text.chars().map(byte).collect::<Vec<u8>>()
    };
    for by in [',', ';', '\t'] {
        let plain = table(by);
        let crlf = plain.replace('\n', "\r\n");
        let marked = format!("\u{feff}{crlf}");
        let padded = format!("sep={by}\nOur lines{by}{by}\n\n{plain}{by}{by}\nAct two{by}{by}\n\n");
        for saved in [
            plain.trim_end().into(),
            plain.replace('\n', "\r").into(),
            plain.replace("key", "\"KEY\" ").replace("de\n", " German (DE)\n").into(),
            padded.into(),
            windows(&crlf),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
        ] {
            let Compiled { show, report } = compile(&saved);
            assert_eq!(report.to_string(), "");
            let printed = play_once(&show.unwrap(), &Run { ticks: 1, ..Run::default() });
            let lines: Vec<_> = printed.lines().map(brief).collect();
            assert_eq!(lines, ["0 A log Grüße, \"Ada\";\tbis\\nbald", "0 A log 3 € – „gut“"]);
        }
    }
}

#[test]
fn what_is_wrong_with_a_table_is_shown_in_its_place() {
    let cyrillic = b"key,en,ru\na,x,\xcf\xf0\xe8\xe2\xe5\xf2\nb,y,z";
    for (table, said) in [
        (&b"key,en,de,de-CH,fr\na,x,y,,z\nb,,y,,"[..], "3:1 warning: b has no text in en, fr"),
        (
            b"key,en,de\na,x,y\nb,{1},z",
            "3:7 warning: the text in en has {1}, and the one in de does not",
        ),
        (b"key,en\na,{who}\nb,x", "2:3 warning: nothing fills {who}"),
        (b"key,en\na,#NAME?\nb,x", "2:3 warning: a spreadsheet took this text for a formula"),
        (
            b"key,en,Deutsch\na,x,y\nb,x,y",
            "1:8 warning: Deutsch is no language's tag, so it is not read",
        ),
        (b"key,en\na,Hello, you\nb,x", "2:10 error: this cell is under no heading"),
        (b"key,en\na,x\nb,\"Hello\nc,x", "3:3 error: this quote is never closed"),
        (b"key,en\na,\"Hello\nb,\"x\"", "2:3 error: this cell goes on after its quote is closed"),
        (b"key,en\na,x\nb,x\na,y", "4:1 error: there is already a line named a"),
        (b"key,en\na,x\nb,x\n,y", "4:2 error: this line has no key"),
        (b"key,en,de\na,{1,y\nb,x,y", "2:3 error: a { here is never closed with }"),
        (b"key,en,EN\na,x,y\nb,x,y", "1:8 error: there are two columns for en"),
        (b"a,x\nb,y", "1:1 error: this table has no headings"),
        (cyrillic, "2:8 error: this file is not UTF-8, and does not read well as Windows-1252"),
    ] {
        let mut all = listed(&compile(table).report);
        all.retain(|it| !it.ends_with("this table was not read to its end"));
        assert_eq!(all, [format!("lines.csv:{said}")]);
    }
}

#[test]
fn a_damaged_table_never_panics() {
    let table = "key;en;de\na;\"x\n\"\"é\";{#1}\nb;{1|y|z};{{\n".as_bytes();
    let marks = b"\";,\t\n{}|#\0\xff\xc3";
    for seed in seeds(0..400) {
        let (mut dice, mut damaged) = (fastrand::Rng::with_seed(seed), table.to_vec());
        for _ in 0..dice.u8(1..4) {
            damaged[dice.usize(..table.len())] = marks[dice.usize(..marks.len())];
        }
        let Compiled { show, report } = compile(&damaged);
        assert_eq!(show.is_none(), report.to_string().contains("error"), "seed {seed}");
        show.inspect(|show| _ = play_once(show, &Run { ticks: 1, ..Run::default() }));
    }
}

#[test]
fn missing_media_are_listed() {
    let mut bundle = Bundle::single(
        r#"<agent name="A"><init>
<gfxcommand>A set character fish</gfxcommand>
<gfxcommand>A set character models/rover.glb</gfxcommand>
<gfxcommand>hud panel Hi "{@SELF}" image there.png</gfxcommand>
<gfxcommand>hud video intro.mp4</gfxcommand>
<audcommand>A play ping.wav volume 50%</audcommand>
<gfxcommand>A set character person</gfxcommand>
<gfxcommand>hud image {@SELF}.png</gfxcommand>
<gfxcommand>hud image off</gfxcommand>
</init></agent>"#,
    );
    bundle.files.insert("there.png".into(), Vec::new());
    let missing = |bundle: &Bundle| {
        let Compiled { show, mut report } = Show::compile(bundle, "show.xml");
        let exists = |path: &str| bundle.files.contains_key(path);
        report.diagnostics = show.unwrap().missing_media(bundle, &exists);
        let lines = listed(&report).into_iter();
        lines
            .map(|it| it.replace(" is not in the show's folder or its asset table", ""))
            .collect::<Vec<_>>()
    };
    let files = [
        "show.xml:3:2 warning: the model models/rover.glb",
        "show.xml:5:2 warning: the video intro.mp4",
    ];
    assert_eq!(missing(&bundle), files);

    bundle
        .files
        .insert("assets.json".into(), r#"{"fish": {"file": "fish.glb"}, "crate": "box"}"#.into());
    let fish =
        "show.xml:2:2 warning: assets.json gives fish.glb for fish, and there is no such file";
    assert_eq!(
        missing(&bundle),
        [fish, files[0], files[1], "show.xml:6:2 warning: the sound ping.wav"]
    );
}

#[test]
fn check_refuses_what_is_too_long_to_say() {
    let report = |step: &str, chars: usize| {
        let text = "é".repeat(chars);
        let step = step.replace("TEXT", &text);
        let mut bundle = Bundle::single(format!(
            "<lines file='lines.csv'/><agent name='A'><action signal='START'>{step}</action></agent>"
        ));
        bundle.files.insert("lines.csv".into(), format!("key,en,de\nlong,Short,{text}\n").into());
        Show::compile(&bundle, "show.xml").report.to_string()
    };
    for step in
        ["<say>\n  TEXT\n</say>", "<asl>%say(text='TEXT{@SELF}');</asl>", "<say line='long'/>"]
    {
        assert_eq!(report(step, 4000), "", "{step}");
        assert!(report(step, 4001).contains("over the limit of 4000 characters"), "{step}");
    }
    assert_eq!(report("<asl>%log(%tr('long'));</asl>", 4001), "");
}
