use std::time::Duration;

use dramaturg_bus::limits::{
    CHUNKED_REPLY_BYTES, MESSAGE_BYTES, NAME_BYTES, SUBSCRIPTION_MESSAGES,
};
use dramaturg_bus::{Bus, Error, Message, Pattern, Subject, Subscription, chunks};
use futures_util::{FutureExt, StreamExt};

use crate::{PATIENCE, patterned, subject};

on_both_buses!(
    wildcards_match_tokens,
    a_queue_group_shares_the_messages,
    a_name_cannot_act_as_a_wildcard,
    a_request_and_its_reply_carry_headers,
    a_request_to_nobody_fails_at_once,
    a_request_that_is_not_answered_times_out,
    a_request_can_gather_many_replies,
    a_full_subscription_drops_the_newest_and_holds_up_nobody,
    a_message_may_be_one_mebibyte_with_its_headers,
    names_that_would_break_the_protocol_are_refused,
    a_large_reply_travels_in_chunks,
    a_lost_chunk_is_noticed,
);

async fn listen(bus: &Bus, pattern: &str, queue_group: Option<&str>) -> Subscription {
    bus.subscribe(Pattern::parse(pattern).unwrap(), queue_group).await.unwrap()
}

async fn send(bus: &Bus, to: &str, text: impl ToString) {
    bus.publish(Message::new(subject(to), text.to_string())).await.unwrap();
}

/// Waits until all that `from` has published has reached the subscriptions of `to`.
async fn settle(from: &Bus, to: &Bus) {
    let mut marks = listen(to, "settle", None).await;
    send(from, "settle", "").await;
    marks.next().await.unwrap();
}

fn waiting(subscription: &mut Subscription) -> Vec<String> {
    let mut next = || tokio::task::coop::unconstrained(subscription.next()).now_or_never()?;
    std::iter::from_fn(|| String::from_utf8(next()?.payload.into()).ok()).collect()
}

async fn wildcards_match_tokens(a: Bus, b: Bus) {
    let mut exact = listen(&b, "x.y", None).await;
    let mut one = listen(&b, "x.*", None).await;
    let mut middle = listen(&b, "x.*.z", None).await;
    let mut rest = listen(&b, "x.>", None).await;
    for to in ["x", "x.y", "x.yy", "x.y.z", "X.y", "w.y"] {
        send(&a, to, to).await;
    }
    settle(&a, &b).await;
    assert_eq!(waiting(&mut exact), ["x.y"]);
    assert_eq!(waiting(&mut one), ["x.y", "x.yy"]);
    assert_eq!(waiting(&mut middle), ["x.y.z"]);
    assert_eq!(waiting(&mut rest), ["x.y", "x.yy", "x.y.z"]);
}

async fn a_queue_group_shares_the_messages(a: Bus, b: Bus) {
    let mut first = listen(&b, "work.ray", Some("apes")).await;
    let mut second = listen(&b, "work.*", Some("apes")).await;
    let mut other_group = listen(&b, "work.ray", Some("audit")).await;
    let mut onlooker = listen(&b, "work.ray", None).await;
    let all: Vec<_> = (100..300).map(|number| number.to_string()).collect();
    for text in &all {
        send(&a, "work.ray", text).await;
    }
    settle(&a, &b).await;
    let shares = [waiting(&mut first), waiting(&mut second)];
    assert!(shares.iter().all(|share| !share.is_empty()));
    let mut shared = shares.concat();
    shared.sort();
    assert_eq!(shared, all);
    assert_eq!(waiting(&mut other_group), all);
    assert_eq!(waiting(&mut onlooker), all);
}

async fn a_name_cannot_act_as_a_wildcard(a: Bus, b: Bus) {
    let mut star = b.subscribe(Subject::ROOT.child("*").into(), None).await.unwrap();
    let mut any = b.subscribe(Subject::ROOT.any(), None).await.unwrap();
    for name in ["Dr. No\r\n", "*"] {
        a.publish(Message::new(Subject::ROOT.child(name), name)).await.unwrap();
        assert_eq!(any.next().await.unwrap().subject.names().next_back().unwrap(), name);
    }
    assert_eq!(star.next().await.unwrap().payload, "*");
}

async fn a_request_and_its_reply_carry_headers(a: Bus, b: Bus) {
    const TRACE: &str = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01";
    let mut requests = listen(&b, "echo", None).await;
    let mut request = Message::new(subject("echo"), "ping");
    request.headers.insert("traceparent", TRACE).unwrap();
    request.headers.insert("tracestate", " venue=Łódź: hall 2 ").unwrap();
    let (reply, ()) = tokio::join!(a.request(request, PATIENCE), async {
        let request = requests.next().await.unwrap();
        assert_eq!(request.payload, "ping");
        let reply = Message { headers: request.headers.clone(), ..request.reply("").unwrap() };
        b.publish(reply).await.unwrap();
    });
    let reply = reply.unwrap();
    assert_eq!(reply.payload, "");
    assert_eq!(reply.headers.get("traceparent"), Some(TRACE));
    assert_eq!(reply.headers.get("tracestate"), Some("venue=Łódź: hall 2"));
    assert_eq!(reply.headers.iter().count(), 2);
}

async fn a_request_to_nobody_fails_at_once(a: Bus, b: Bus) {
    let request = Message::new(subject("gone"), "");
    drop(listen(&b, "gone", None).await);
    // Unsubscribing takes a moment to reach a broker.
    let ask = async || a.request(request.clone(), Duration::from_millis(50)).await;
    crate::until(async || ask().await == Err(Error::NoResponders)).await;
    let mut replies = a.request_many(request).await.unwrap();
    assert_eq!(replies.next().await, Some(Err(Error::NoResponders)));
}

async fn a_request_that_is_not_answered_times_out(a: Bus, b: Bus) {
    let _deaf = listen(&b, "deaf", None).await;
    let reply = a.request(Message::new(subject("deaf"), ""), Duration::from_millis(20)).await;
    assert_eq!(reply, Err(Error::Timeout));
}

async fn a_request_can_gather_many_replies(a: Bus, b: Bus) {
    let responders = [listen(&b, "who", None).await, listen(&b, "who", None).await];
    let replies = a.request_many(Message::new(subject("who"), "")).await.unwrap();
    for (mut requests, name) in responders.into_iter().zip(["one", "two"]) {
        b.publish(requests.next().await.unwrap().reply(name).unwrap()).await.unwrap();
    }
    let names: Vec<_> = replies.take(2).map(|reply| reply.unwrap().payload).collect().await;
    assert_eq!(names, ["one", "two"]);
}

async fn a_full_subscription_drops_the_newest_and_holds_up_nobody(a: Bus, b: Bus) {
    let mut slow = listen(&b, "flood", None).await;
    let mut quick = listen(&b, "flood", None).await;
    let all: Vec<_> = (0..SUBSCRIPTION_MESSAGES + 100).map(|number| number.to_string()).collect();
    for batch in all.chunks(512) {
        for text in batch {
            send(&a, "flood", text).await;
        }
        settle(&a, &b).await;
        assert_eq!(waiting(&mut quick), batch);
    }
    assert_eq!(waiting(&mut slow), all[..SUBSCRIPTION_MESSAGES]);
    send(&a, "flood", "later").await;
    assert_eq!(slow.next().await.unwrap().payload, "later");
}

async fn a_message_may_be_one_mebibyte_with_its_headers(a: Bus, b: Bus) {
    let mut large = listen(&b, "large", None).await;
    let too_large =
        Error::TooLarge { what: "a message", size: MESSAGE_BYTES + 1, limit: MESSAGE_BYTES };
    for headers in ["", "NATS/1.0\r\nk: v\r\n\r\n"] {
        let message = |size: usize| {
            let mut message = Message::new(subject("large"), patterned(size - headers.len()));
            if !headers.is_empty() {
                message.headers.insert("k", "v").unwrap();
            }
            message
        };
        assert_eq!(a.publish(message(MESSAGE_BYTES + 1)).await, Err(too_large.clone()));
        assert_eq!(a.request(message(MESSAGE_BYTES + 1), PATIENCE).await, Err(too_large.clone()));
        a.publish(message(MESSAGE_BYTES)).await.unwrap();
        assert!(large.next().await == Some(message(MESSAGE_BYTES)));
    }
}

async fn names_that_would_break_the_protocol_are_refused(a: Bus, b: Bus) {
    let (longest, too_long) = ("x".repeat(NAME_BYTES), subject(&"x".repeat(NAME_BYTES + 1)));
    let refused = a.publish(Message::new(too_long.clone(), "")).await;
    assert!(matches!(refused, Err(Error::TooLarge { what: "a subject", .. })));
    assert!(matches!(a.subscribe(too_long.into(), None).await, Err(Error::TooLarge { .. })));
    let refused = a.subscribe(subject("x").into(), Some("two words")).await;
    assert!(matches!(refused, Err(Error::Invalid { what: "queue group", .. })));

    let mut message = Message::new(subject(&longest), "");
    for (name, value) in [("", "v"), ("a:b", "v"), ("k", "v\r\nother: v")] {
        assert!(matches!(message.headers.insert(name, value), Err(Error::Invalid { .. })));
    }
    message.reply_to = Some(subject(&longest));
    let mut subscription = listen(&b, &longest, Some(&longest)).await;
    a.publish(message.clone()).await.unwrap();
    assert_eq!(subscription.next().await, Some(message));
}

async fn a_large_reply_travels_in_chunks(a: Bus, b: Bus) {
    let mut requests = listen(&b, "state", None).await;
    let largest = patterned(CHUNKED_REPLY_BYTES + 1);
    for size in [0, 10, MESSAGE_BYTES, CHUNKED_REPLY_BYTES] {
        let asked = chunks::request(&a, Message::new(subject("state"), ""), PATIENCE);
        let (reply, ()) = tokio::join!(asked, async {
            let request = requests.next().await.unwrap();
            let refused = chunks::reply(&b, request.reply(largest.clone()).unwrap()).await;
            assert!(matches!(refused, Err(Error::TooLarge { what: "a reply", .. })));
            let mut reply = request.reply(largest.slice(..size)).unwrap();
            reply.headers.insert("k", "v").unwrap();
            chunks::reply(&b, reply).await.unwrap();
        });
        let reply = reply.unwrap();
        assert!(reply.payload == largest[..size], "{size} bytes");
        assert_eq!(reply.headers.get("k"), Some("v"));
    }
}

async fn a_lost_chunk_is_noticed(a: Bus, b: Bus) {
    let mut requests = listen(&b, "state", None).await;
    for places in [["1/3", "3/3"], ["2/3", "3/3"]] {
        let asked = chunks::request(&a, Message::new(subject("state"), ""), PATIENCE);
        let (reply, ()) = tokio::join!(asked, async {
            let request = requests.next().await.unwrap();
            for place in places {
                let mut chunk = request.reply("part").unwrap();
                chunk.headers.insert("Dramaturg-Chunk", place).unwrap();
                b.publish(chunk).await.unwrap();
            }
        });
        assert_eq!(reply, Err(Error::ChunkLost));
    }
}
