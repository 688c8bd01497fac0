//! Laws in a live show: its own causal engine, one on a real NATS server, and `why`.

use std::fs;

use dramaturg_testing::NatsServer;
use dramaturg_wire::v1;
use dramaturg_wire::v1::causal_service_client::CausalServiceClient;

use super::venue::{Venue, eventually};

/// Between them its laws take every kind of step, so all of `causal.proto` is used.
const GLASSES: &str = r#"<show name="Glasses">
  <causality timeout="30" surprise="1"/>
  <event name="HIT" params="by"/>
  <event name="BREAK" to="Glass" opposite="MEND"><guard>whole</guard></event>
  <context name="Smash">
    <role name="target" of="Glass"/>
    <when event="HIT" to="target" args="by"/>
    <then event="BREAK" to="target"/>
  </context>
  <law name="far" on="Smash">
    <choice>
      <option><exchange role="by"/></option>
      <otherwise><swap role="target" event="BREAK" within="350"/></otherwise>
    </choice>
    <delay time="0.1" event="BREAK"/><undo after="0.1"/>
  </law>
  <law name="odd" on="Smash">
    <move role="by" to="'Glass2'"/><swap role="by" with="target" event="HIT"/>
    <add event="RING" to="Glass5" args="by, 7"/><reorder events="RING HIT"/><delete event="MEND"/>
    <reverse/>
  </law>
  <agent name="Glass" count="5">
    <var name="whole" value="true"/>
    <init><asl>location.x = 100 * INDEX;</asl></init>
    <action signal="BREAK"><syscommand>log {@SELF} breaks</syscommand></action>
    <action signal="RING" params="by, n"><syscommand>log rings for {@by} {@n}</syscommand></action>
  </agent>
</show>"#;

const RULING: &str = "by far and odd, Smash(Glass1) gives \
                      BREAK to Glass4, HIT to Glass2 after 0.1 s, RING to Glass5 after 0.1 s";

#[tokio::test(flavor = "multi_thread")]
async fn a_live_show_rules_as_sim_does_and_its_journal_says_why() {
    let venue = Venue::new(GLASSES);
    let input = r#"{"tick":5,"to":"Glass1","signal":"HIT","args":["stone"]}"#;
    fs::write(venue.path("input"), input).unwrap();
    assert!(venue.succeed("sim . --ticks 30 --input input").contains(RULING));

    let show = venue.run("--json");
    assert!(show.send("Glass1 HIT stone").stdout.wait_for("rings for Glass4 7").contains(RULING));
    assert_eq!(show.stop().await, venue.succeed("replay journal"));

    for source in ["journal", ". --ticks 30 --input input"] {
        let told = venue.succeed(&format!("why {source} Glass4 BREAK"));
        assert!(told.contains("because of the laws far and odd, on Smash(Glass1)"), "{told}");
        venue.fail(&format!("why {source} Glass1 BREAK"), 1, RULING);
    }
    venue.fail("why . Glass4 BREAK", 2, "--ticks");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lab_has_ordinary_causality_until_a_causal_engine_comes() {
    let (broker, venue) = (NatsServer::start(), Venue::new(GLASSES));
    let bus = format!("--bus {}", broker.url());
    let show = venue.run(&bus);
    let printed = show.send("Glass1 HIT stone").stdout.wait_for("Glass1 breaks");
    assert!(printed.contains("ordinary causality applies"), "{printed}");

    let causal = venue.spawn(&format!("serve causal {bus}"), true);
    eventually(|| venue.succeed(&format!("services {bus}")).contains("causal"));
    eventually(|| show.send("Glass1 HIT stone").stdout.wait_for("").contains("Glass4 breaks"));

    let mut client = CausalServiceClient::new(causal.channel().await);
    let refusal = client.judge(v1::JudgeRequest { surprise: 2.0, ..Default::default() }).await;
    assert_eq!(refusal.unwrap_err().message(), "surprise is out of range");
}
